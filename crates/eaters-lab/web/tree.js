// The rows of a memory, which open and close under the pointer and the keyboard.

import { byId, element, refill } from "./dom.js";

/** @import { Point } from "./motion.js" */
/** @import { Row } from "./page.js" */

/**
 * @typedef {object} Listener
 * @property {(row: Row) => void} toggle Opens or closes a branch.
 * @property {(row: Row) => void} explain Says why an element is there.
 * @property {(cell: ?Point) => void} light Lights the cell of the board that is pointed at.
 */

export class TreeView {
  #tree = byId("memory");
  #listener;
  /** @type {Row[]} */
  #rows = [];
  /** The path of the row that the keyboard is on. */
  #current = "";
  /** The path of the row that the pointer is on. */
  #pointed = "";

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    const tree = this.#tree;
    tree.onpointermove = tree.onpointerleave = (event) => {
      this.#pointed = this.#rowOf(event)?.path ?? "";
      this.#mark();
    };
    // This is not a click, since a run may replace the row between the press and the release.
    tree.onpointerdown = (event) => this.#press(event);
    tree.onfocus = tree.onblur = () => this.#mark();
    tree.onkeydown = (event) => this.#handleKey(event);
  }

  /** @type {(rows: Row[], note: string | false) => void} */
  show(rows, note) {
    this.#rows = rows;
    refill(this.#tree, [rows, note], () => [
      ...rows.map(item),
      note && element("p", { className: "hint" }, note),
    ]);
    this.#mark();
  }

  /** @returns {number} The index of the row that the keyboard is on, or -1. */
  get #index() {
    return this.#rows.findIndex(({ path }) => path === this.#current);
  }

  /** @type {(event: Event) => Row | undefined} */
  #rowOf({ target }) {
    const items = [...this.#tree.children];
    return this.#rows[items.findIndex((item) => target instanceof Node && item.contains(target))];
  }

  /** @type {(event: PointerEvent) => void} */
  #press(event) {
    const row = this.#rowOf(event);
    if (!row || event.button !== 0) return;
    this.#current = row.path;
    if (event.target instanceof Element && event.target.matches(".why"))
      this.#listener.explain(row);
    else this.#activate(row);
  }

  /** @type {(row: Row) => void} */
  #activate(row) {
    if (row.branch) this.#listener.toggle(row);
    else this.#listener.explain(row);
  }

  /** @type {(event: KeyboardEvent) => void} */
  #handleKey(event) {
    const index = this.#index;
    const row = this.#rows[index];
    if (event.key === "?" && row) {
      event.preventDefault();
      return this.#listener.explain(row);
    }
    const next = destination(this.#rows, index, event.key);
    if (next === undefined) return;
    event.preventDefault();
    if (!this.#rows[next]) return;
    if (next === index) this.#activate(row);
    this.#current = this.#rows[next].path;
    this.#pointed = "";
    this.#tree.children[next].scrollIntoView({ block: "nearest" });
    this.#mark();
  }

  /**
   * Marks the row that the keyboard is on, and lights the cell that a row stands for.
   * @returns {void}
   */
  #mark() {
    const tree = this.#tree;
    const lit = this.#pointed || (document.activeElement === tree ? this.#current : "");
    this.#listener.light(this.#rows.find(({ path }) => path === lit)?.cell ?? null);
    for (const [index, { path }] of this.#rows.entries())
      tree.children[index].ariaSelected = String(path === this.#current);
    tree.setAttribute("aria-activedescendant", `wme-${this.#index}`);
  }
}

/**
 * The index of the row that a key leads to. A key that stays on its row opens, closes or explains it.
 * @type {(rows: Row[], index: number, key: string) => number | undefined}
 */
function destination(rows, index, key) {
  const row = rows[index];
  const parent = rows.findLastIndex((other, place) => place < index && other.depth < row.depth);
  return {
    ArrowDown: index + 1,
    ArrowUp: index - 1,
    ArrowRight: row?.branch === "closed" ? index : index + 1,
    ArrowLeft: row?.branch === "open" ? index : parent,
    Enter: index,
    Home: 0,
    End: rows.length - 1,
  }[key];
}

/** @type {(row: Row, index: number) => HTMLElement} */
function item(
  { path, depth, attribute, value, timetag, acceptable, branch, hint, changed },
  index,
) {
  const made = element(
    "div",
    {
      id: `wme-${index}`,
      role: "treeitem",
      className: branch ?? "",
      title: path.slice(1) + (timetag === null ? "" : `, timetag ${timetag}`),
      ariaLevel: String(depth),
      ariaExpanded: branch && branch !== "cycle" ? String(branch === "open") : null,
    },
    attribute && `^${attribute} `,
    element(
      changed ? "mark" : "span",
      { className: branch ? "id" : "constant" },
      value,
      acceptable && " +",
    ),
    (hint || branch === "cycle") && element("small", {}, ` ${hint ?? "(see above)"}`),
    timetag !== null && element("span", { className: "why", title: "Why is this here? (?)" }),
  );
  made.style.setProperty("--depth", String(depth));
  return made;
}
