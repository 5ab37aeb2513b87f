// What is wrong with the chosen player's rules or its play.

import { byId, element, refill } from "./dom.js";

/** @import { Lab } from "./lab.js" */
/** @import { Note } from "./page.js" */

/** @type {(lab: Lab) => void} */
export function showFindings(lab) {
  const findings = lab.condition?.findings ?? [];
  const hint = findings.length === 0 && "Nothing looks wrong in its rules or its play.";
  byId("tab-findings").dataset.count = String(findings.length || "");
  refill(byId("findings"), [findings, hint], () => [
    hint && element("p", { className: "hint" }, hint),
    ...findings.map((finding) => article(lab, finding)),
  ]);
}

/** @type {(lab: Lab, finding: Note) => HTMLElement} */
function article(lab, { turn, message }) {
  const go =
    turn !== null && element("button", { onclick: () => lab.seek(turn) }, `Go to turn ${turn}`);
  return element("article", {}, element("pre", { className: "finding" }, message), go);
}
