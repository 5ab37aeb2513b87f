// Working memory, semantic memory or an episode, as a tree.

import { byId, element, refill } from "./dom.js";
import { extras } from "./game/lab.js";
import { explanation } from "./why.js";

/** @import { Pane } from "./inspector.js" */
/** @import { Lab } from "./lab.js" */
/** @import { Row, Tree } from "./page.js" */

const OPEN_AT_FIRST = [".io", ".io.input-link", ".io.output-link", ...(extras.openBranches ?? [])];

/** @type {(lab: Lab, update: () => void, showRule: (rule: string) => void) => Pane<Tree>} */
export function memoryPane(lab, update, showRule) {
  const [tree, root] = [byId("memory"), byId("root", HTMLInputElement)];
  const episode = byId("episode", HTMLInputElement);
  const open = new Set(OPEN_AT_FIRST);
  /** @type {Row[]} */
  let rows = [];
  /** The paths of the rows that the keyboard and the pointer are on. */
  let [current, pointed] = ["", ""];
  /** @type {?number} The timetag of the element to explain. */
  let why = null;
  /** @type {?number} Unless it is the latest. */
  let episodeNumber = null;

  /** @type {(timetag: ?number) => void} */
  const explain = (timetag) => {
    why = timetag;
    update();
  };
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
    const isAsking =
      !row.branch || (event.target instanceof Element && event.target.matches(".why"));
    if (isAsking) explain(row.timetag);
    else toggle(row);
  };
  tree.onfocus = tree.onblur = point;
  tree.onkeydown = (event) => {
    const index = rows.findIndex((row) => row.path === current);
    const row = rows[index];
    if (event.key === "?" && row) {
      event.preventDefault();
      return explain(row.timetag);
    }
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
    if (next === index && row.branch) toggle(row);
    else if (next === index) explain(row.timetag);
    [current, pointed] = [rows[next].path, ""];
    tree.children[next].scrollIntoView({ block: "nearest" });
    point();
  };
  root.oninput = () => {
    episodeNumber = null;
    explain(null);
  };
  episode.oninput = () => {
    const isEarlier = episode.valueAsNumber < Number(episode.max);
    episodeNumber = isEarlier ? Math.max(1, Math.floor(episode.valueAsNumber)) : null;
    update();
  };
  for (const button of byId("roots").querySelectorAll("button")) {
    button.onclick = () => {
      root.value = button.dataset.root ?? "";
      root.dispatchEvent(new Event("input"));
    };
  }

  /** @type {(answer: Tree, note: string | false) => void} */
  const show = (answer, note) => {
    rows = answer.rows;
    refill(tree, [rows, note], () => [
      ...rows.map(item),
      note && element("p", { className: "hint" }, note),
    ]);
    refill(byId("why"), answer.why, () =>
      answer.why ? explanation(answer.why, explain, showRule) : [],
    );
    byId("changed").hidden = !rows.some(({ timetag }) => timetag !== null);
    byId("episodes").hidden = !answer.episode;
    const [number, latest] = answer.episode ?? [];
    episode.max = String(latest);
    if (document.activeElement !== episode) episode.value = String(number ?? "");
    byId("episode-last").textContent = `of ${latest}`;
    point();
  };
  return {
    query: () => ({ root: root.value, open: [...open], episode: episodeNumber, why }),
    show(answer) {
      const more = "There is more: close a branch, or start lower.";
      show(answer, answer.truncated ? more : answer.rows.length === 0 && "It is empty.");
    },
    clear: () => show({ rows: [], truncated: false, episode: null, why: null }, false),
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
