// The agent's rules: how often each has fired, what it has learnt, and its source.

import { hasBreakpoint, setBreakpoint } from "./breakpoints.js";
import { howLearnt } from "./chunk.js";
import { byId, element, refill } from "./dom.js";

/** @import { Pane } from "./inspector.js" */
/** @import { Lab } from "./lab.js" */
/** @import { RuleRow, Rules } from "./page.js" */

/** @type {Record<string, string>} */
const NONE = {
  all: "It has no rules.",
  "never-fired": "Every rule has fired since it was loaded, or since the last init-soar.",
  learning: "No rule has a value to learn.",
  chunks: "It has no chunks. `chunk always` turns chunking on.",
};

/** @type {(lab: Lab, update: () => void) => Pane<Rules> & {choose: (rule: string) => void}} */
export function rulesPane(lab, update) {
  const filter = byId("rule-filter", HTMLSelectElement);
  const search = byId("rule-search", HTMLInputElement);
  const list = byId("rules");
  /** @type {?string} */
  let chosen = null;
  /** @type {(rule: ?string) => void} */
  const choose = (rule) => {
    chosen = rule;
    update();
  };
  filter.onchange = search.oninput = update;
  // Not only a click, since a run may replace the row between the press and the release.
  list.onpointerdown = list.onclick = ({ target }) => {
    const row = target instanceof Element && target.closest("button");
    if (row) choose(row.value);
  };

  return {
    choose,
    query: () => ({ only: filter.value, search: search.value, rule: chosen }),
    show({ rows, more, source }) {
      const hasValues = rows.some(({ value }) => value !== null);
      const none = search.value.trim() ? "No such rule has that in its name." : NONE[filter.value];
      refill(list, [rows, more, none], () => [
        rows.length === 0
          ? element("p", { className: "hint" }, none)
          : element(
              "div",
              {},
              element("span", {}, "Rule"),
              hasValues && number("Value"),
              number("Fired"),
            ),
        ...rows.map((row) => item(row, hasValues)),
        rows.length > 0 &&
          element("p", { className: "hint" }, "Firings count from the last load or init-soar."),
        more > 0 && element("p", { className: "hint" }, `There are ${more} more. Search by name.`),
      ]);
      for (const row of list.querySelectorAll("button"))
        row.ariaPressed = String(row.value === chosen);

      const isOn = !!source && hasBreakpoint(lab, { rule: source.name });
      refill(byId("source"), [source, isOn], () => {
        if (!source) return [];
        const onclick = () => setBreakpoint(lab, { rule: source.name }, !isOn);
        const header = element(
          "header",
          {},
          element("small", {}, source.location ?? "Not from a file"),
          element("button", { onclick }, isOn ? "Clear breakpoint" : "Break on it"),
          element("button", { onclick: () => choose(null) }, "Close"),
        );
        const record = () =>
          lab.send("execute", { name: lab.player?.name, line: "explain all on" });
        const learnt = source.learning ? howLearnt(source.learning, choose, record) : [];
        return [header, element("pre", {}, source.text), ...learnt];
      });
    },
  };
}

/** @type {(text: string) => HTMLElement} */
const number = (text) => element("span", { className: "number" }, text);

/** @type {(row: RuleRow, hasValues: boolean) => HTMLElement} */
function item({ name, isChunk, firings, value }, hasValues) {
  const note = isChunk ? "chunk" : firings === null && "template";
  return element(
    "button",
    { value: name, title: name, className: firings === 0 ? "unfired" : "" },
    element("span", {}, name),
    note && element("small", {}, note),
    hasValues && number(value?.toFixed(3) ?? ""),
    number(String(firings ?? "")),
  );
}
