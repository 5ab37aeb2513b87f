// Working memory as a tree.

import { byId, element, refill } from "./dom.js";
import { extras } from "./game/lab.js";

/** @import { Pane } from "./inspector.js" */
/** @import { Lab } from "./lab.js" */
/** @import { Row, Tree } from "./page.js" */

const OPEN_AT_FIRST = [".io", ".io.input-link", ".io.output-link", ...(extras.openBranches ?? [])];

/** @type {(lab: Lab, update: () => void) => Pane<Tree>} */
export function memoryPane(lab, update) {
  const [tree, root] = [byId("memory"), byId("root", HTMLInputElement)];
  const open = new Set(OPEN_AT_FIRST);
  /** @type {Row[]} */
  let rows = [];
  /** The paths of the rows that the keyboard and the pointer are on. */
  let [current, pointed] = ["", ""];

  const point = () => {
    const path = pointed || (document.activeElement === tree ? current : "");
    lab.light(rows.find((row) => row.path === path)?.cell ?? null);
    rows.forEach((row, i) => (tree.children[i].ariaSelected = String(row.path === current)));
    tree.setAttribute(
      "aria-activedescendant",
      `wme-${rows.findIndex((row) => row.path === current)}`,
    );
  };
  /** @type {(row: Row) => void} */
  const toggle = ({ path, branch }) => {
    if (branch === "closed") open.add(path);
    else open.delete(path);
    update();
  };
  /** @type {(event: Event) => Row | undefined} */
  const rowOf = ({ target }) =>
    rows[[...tree.children].findIndex((row) => row.contains(/** @type {Node} */ (target)))];

  tree.onpointermove = tree.onpointerleave = (event) => {
    pointed = rowOf(event)?.path ?? "";
    point();
  };
  // Not a click, since a run may replace the row between the press and the release.
  tree.onpointerdown = (event) => {
    const row = rowOf(event);
    if (!row || event.button !== 0) return;
    current = row.path;
    toggle(row);
  };
  tree.onfocus = tree.onblur = point;
  tree.onkeydown = (event) => {
    const index = rows.findIndex((row) => row.path === current);
    const row = rows[index];
    const above = rows.findLastIndex((it, i) => i < index && it.depth < row.depth);
    const next = {
      ArrowDown: index + 1,
      ArrowUp: index - 1,
      ArrowRight: row?.branch === "closed" ? index : index + 1,
      ArrowLeft: row?.branch === "open" ? index : above,
      Enter: index,
      Home: 0,
      End: rows.length - 1,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    if (!rows[next]) return;
    if (next === index) toggle(row);
    [current, pointed] = [rows[next].path, ""];
    tree.children[next].scrollIntoView({ block: "nearest" });
    point();
  };
  root.oninput = update;
  for (const button of byId("pane-memory").querySelectorAll("button")) {
    button.onclick = () => {
      root.value = button.dataset.root ?? "";
      update();
    };
  }

  return {
    query: () => ({ root: root.value, open: [...open] }),
    show(answer) {
      rows = answer.rows;
      const note = answer.truncated
        ? "There is more: close a branch, or start lower."
        : rows.length === 0 && "It is empty.";
      refill(tree, answer, () => [
        ...rows.map(item),
        note && element("p", { className: "hint" }, note),
      ]);
      point();
    },
  };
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
      title: `${path.slice(1)}, timetag ${timetag}`,
      ariaLevel: String(depth),
      ariaExpanded: branch && branch !== "cycle" ? String(branch === "open") : null,
    },
    `^${attribute} `,
    element(
      changed ? "mark" : "span",
      { className: branch ? "id" : "constant" },
      value,
      acceptable && " +",
    ),
    (hint || branch === "cycle") && element("small", {}, ` ${hint ?? "(see above)"}`),
  );
  made.style.setProperty("--depth", String(depth));
  return made;
}
