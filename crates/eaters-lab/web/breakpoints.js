// The chosen agent's breakpoints.

import { call } from "./api.js";
import { byId, element, refill } from "./dom.js";

/** @import { Pane } from "./inspector.js" */
/** @import { Lab } from "./lab.js" */

/** @typedef {Record<string, string>} Breakpoint Its one key is its kind. */

const IMPASSES = [
  "state no-change",
  "operator no-change",
  "operator tie",
  "operator conflict",
  "operator constraint-failure",
];

/** @type {Record<string, {label: string, hint: string, any?: string, say: (text: string) => string}>} */
const KINDS = {
  rule: { label: "A rule fires", hint: "its name", say: (rule) => `${rule} fires` },
  operator: {
    label: "An operator is selected",
    hint: "any, or its name",
    any: "any operator",
    say: (operator) => `${operator} is selected`,
  },
  impasse: {
    label: "An impasse arises",
    hint: "any, or its type",
    any: "any impasse",
    say: (impasse) => `${impasse} arises`,
  },
  condition: {
    label: "A condition matches",
    hint: "(state <s> ^done yes)",
    say: (condition) => `${condition} comes to match`,
  },
};

/** @type {(lab: Lab, at: Breakpoint) => boolean} */
export const hasBreakpoint = (lab, at) =>
  !!lab.seated?.breakpoints.some((other) => JSON.stringify(other) === JSON.stringify(at));

/**
 * It leaves the timeline where it is, since a breakpoint is often set on the way to going back.
 * @type {(lab: Lab, at: Breakpoint, on: boolean) => Promise<void>}
 */
export const setBreakpoint = (lab, at, on) =>
  lab.attempt(() => call("break", { name: lab.player?.name, at, on }));

/** @type {(lab: Lab, update: () => void) => Pane<string[]>} */
export function breakpointsPane(lab, update) {
  const kind = byId("break-kind", HTMLSelectElement);
  const text = byId("break-text", HTMLInputElement);
  kind.append(...Object.entries(KINDS).map(([name, { label }]) => new Option(label, name)));
  kind.onchange = () => {
    Object.assign(text, {
      value: "",
      placeholder: KINDS[kind.value].hint,
      required: !KINDS[kind.value].any,
    });
    update();
  };
  Object.assign(text, { placeholder: KINDS.rule.hint, required: true });
  byId("break").onsubmit = async (event) => {
    event.preventDefault();
    const wanted = text.value.trim();
    await setBreakpoint(lab, { [kind.value]: wanted }, true);
    if (!lab.refusal && text.value.trim() === wanted) text.value = "";
  };

  return {
    isTimeless: true,
    query: () => ({}),
    show(rules) {
      const choices = { rule: rules, impasse: IMPASSES }[kind.value] ?? [];
      refill(byId("break-choices"), choices, () => choices.map((choice) => new Option(choice)));
      const rows = (lab.seated?.breakpoints ?? []).map((at) => {
        const [[name, which]] = Object.entries(at);
        const isUnknown =
          name === "rule"
            ? !rules.includes(which)
            : name === "impasse" && !IMPASSES.some((impasse) => impasse.includes(which));
        return {
          at,
          says: KINDS[name].say(which || (KINDS[name].any ?? "")),
          note: isUnknown && ` There is no such ${name}.`,
        };
      });
      const hint = "A breakpoint stops any run at the end of the phase in which it happens.";
      refill(byId("breakpoints"), rows, () => [
        rows.length === 0 && element("p", { className: "hint" }, hint),
        ...rows.map(({ at, says, note }) =>
          element(
            "article",
            {},
            element("span", {}, says, note && element("span", { className: "trouble" }, note)),
            element("button", { onclick: () => setBreakpoint(lab, at, false) }, "Remove"),
          ),
        ),
      ]);
    },
  };
}
