// The goal stack with its operators, and a rule's matches.

import { byId, element, refill } from "./dom.js";

/** @import { Pane } from "./inspector.js" */
/** @import { Matches, Operators, Proposal } from "./page.js" */

/** @type {(update: () => void) => Pane<Operators>} */
export function operatorsPane(update) {
  const stack = byId("goals");
  /** @type {?string} */
  let chosen = null;
  return {
    query: () => ({ state: chosen }),
    show({ goals, state, proposals, more, impasse }) {
      refill(stack, goals, () =>
        goals.map((goal, depth) => {
          const onclick = () => {
            chosen = goal.state;
            update();
          };
          const why = element("small", {}, ` ${goal.impasse ?? "top state"}`);
          const button = element(
            "button",
            { onclick },
            element("span", { className: "id" }, goal.state),
            why,
            goal.operator && `  ${goal.operator}`,
          );
          button.style.setProperty("--depth", String(Math.min(depth, 6)));
          return button;
        }),
      );
      for (const [depth, goal] of goals.entries())
        stack.children[depth].ariaPressed = String(goal.state === state);
      refill(byId("proposals"), [state, proposals, impasse], () => [
        proposals.length === 0 &&
          element("p", { className: "hint" }, `No operator is proposed in ${state}.`),
        ...proposals.map(proposal),
        more > 0 && element("p", { className: "hint" }, `There are ${more} more.`),
        impasse && element("pre", { className: "finding" }, impasse),
      ]);
    },
  };
}

/** @type {(proposal: Proposal) => HTMLElement} */
function proposal({ operator, selected, probability, preferences }) {
  const notes = [
    selected && "selected",
    probability !== null && `${Math.round(100 * probability)}%`,
  ];
  return element(
    "article",
    { className: selected ? "selected" : "" },
    element("small", { className: "aside" }, notes.filter(Boolean).join(", ")),
    element("div", {}, operator),
    ...preferences.map(([preference, rule]) =>
      element(
        "div",
        { className: "preference" },
        element("b", {}, preference),
        element("small", {}, ` ${rule}`),
      ),
    ),
  );
}

/** @type {(update: () => void) => Pane<Matches>} */
export function matchesPane(update) {
  const select = byId("rule", HTMLSelectElement);
  select.onchange = update;
  return {
    query: () => ({ rule: select.value }),
    show({ rules, ...matches }) {
      const { rule, location, conditions, firstFailing, complete } = matches;
      refill(select, rules, () =>
        rules.map((name) => new Option(name, name, false, name === rule)),
      );
      refill(byId("matches"), matches, () => [
        ...conditions.map(([condition, count], i) => {
          const fate =
            firstFailing === null || i < firstFailing
              ? ""
              : i > firstFailing
                ? "unreached"
                : "failing";
          const tally = { "": String(count), failing: "✗", unreached: "" }[fate];
          return element(
            "div",
            { className: `condition ${fate}` },
            element("b", {}, tally),
            element("span", {}, condition),
          );
        }),
        element(
          "p",
          { className: "hint" },
          `${complete} complete match${complete === 1 ? "" : "es"}. ${location ?? ""}`,
        ),
      ]);
    },
  };
}
