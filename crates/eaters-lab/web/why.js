// Why an element is in working memory.

import { element } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Firing, Why } from "./page.js" */

/**
 * @param {Why} why
 * @param {(timetag: ?number) => void} explain Turns to another element, or to none.
 * @param {(rule: string) => void} showRule
 * @returns {Child[]}
 */
export function explanation({ element: wme, reason, firings }, explain, showRule) {
  const close = element("button", { className: "close", onclick: () => explain(null) }, "Close");
  return [
    element("header", {}, element("b", {}, "Why is this here?"), close),
    wme && element("div", {}, wme),
    element("p", { className: "hint" }, reason),
    ...firings.map((support) => firing(support, explain, showRule)),
  ];
}

/** @type {(firing: Firing, explain: (timetag: number) => void, showRule: (rule: string) => void) => HTMLElement} */
function firing({ rule, location, preference, isPersistent, matched }, explain, showRule) {
  const isJustification = !location && /^justif/.test(rule);
  const notes = [
    isJustification && "A justification: it stands for the work of a substate.",
    isPersistent
      ? "O-support: it stays until it is removed."
      : "I-support: it lasts while the rule matches.",
    "The rule matched:",
  ];
  const items = matched.map(({ timetag, text }) =>
    timetag === null
      ? element(
          "li",
          {},
          text,
          element(
            "small",
            {},
            text
              ? " is the rule's condition now; what it matched is no longer known"
              : "an element that is no longer known",
          ),
        )
      : element(
          "li",
          {},
          element("button", { className: "link", onclick: () => explain(timetag) }, text),
        ),
  );
  return element(
    "article",
    {},
    preference && element("b", {}, `${preference} `),
    isJustification
      ? rule
      : element("button", { className: "link", onclick: () => showRule(rule) }, rule),
    location && element("small", {}, ` ${location}`),
    element("p", { className: "hint" }, notes.filter(Boolean).join(" ")),
    element("ul", {}, ...items),
  );
}
