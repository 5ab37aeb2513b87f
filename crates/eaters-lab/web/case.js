// The case of a scenario that the lab was opened on, and which of its expectations are met so far.

import { restart } from "./alerts.js";
import { byId, element, refill } from "./dom.js";

/** @import { Lab } from "./lab.js" */
/** @import { Expected } from "./page.js" */

/** @type {(lab: Lab) => void} */
export function mountCase(lab) {
  lab.onChange(() => {
    const shown = lab.view.case;
    byId("case").hidden = !shown;
    if (!shown) return;
    const { name, map, seed, expected } = shown;
    const hasStrayed = lab.view.map !== map || lab.view.seed !== seed;
    const goBack = () => lab.send("reset", { map, seed });
    const met = expected.filter(({ isMet }) => isMet).length;
    const when = lab.view.ending ? "at the end" : "so far";
    const tally = expected.length > 0 ? `${met} of ${expected.length} met ${when}` : "";
    const title = "Load the agent and the fixtures again, and start from the first turn";
    refill(byId("case"), [shown, tally, hasStrayed], () => [
      element(
        "div",
        { className: "strip" },
        element("h2", {}, `Case: ${name}`),
        element("span", { id: "tally", className: "hint", role: "status" }, tally),
        ...(hasStrayed
          ? [
              element("b", { className: "error" }, "This game has another map or seed."),
              element("button", { onclick: goBack }, "Back to the case's game"),
            ]
          : []),
        element(
          "button",
          { title, onclick: () => restart(lab, true, "Start afresh") },
          "Start afresh",
        ),
      ),
      element("ul", { tabIndex: 0, ariaLabel: "Expectations" }, ...expected.map(row)),
    ]);
  });
}

/** @type {(expected: Expected) => HTMLElement} */
function row({ isMet, wanted, actual }) {
  return element(
    "li",
    { className: isMet ? "met" : "unmet", title: actual },
    element("b", {}, isMet ? "✓ met " : "✗ not met "),
    wanted,
    element("span", { className: "hint" }, ` (now: ${actual.split("\n")[0]})`),
  );
}
