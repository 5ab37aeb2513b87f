// What is wrong with the chosen player's rules or its play.

import { byId, element, refill } from "./dom.js";

/** @import { Lab } from "./lab.js" */
/** @import { Note } from "./page.js" */

/** @type {(lab: Lab) => void} */
export function showFindings(lab) {
  const findings = lab.condition?.findings ?? [];
  const hint = findings.length === 0 && whyNone(lab);
  byId("tab-findings").dataset.count = String(findings.length || "");
  refill(byId("findings"), [findings, hint], () => [
    hint && element("p", { className: "hint" }, hint),
    ...findings.map((finding) => article(lab, finding)),
  ]);
}

/**
 * What it means that there are no findings. Only the rules of a live Soar agent have been checked.
 * @type {(lab: Lab) => string}
 */
function whyNone({ view, player, condition, isPast, pastRefusal }) {
  if (view.replay) return "A replay has no findings: it keeps only what the players did.";
  if (view.host && (view.running || !condition))
    return "An agent is examined whenever it is there and stands still.";
  if (player && !condition && isPast)
    return pastRefusal ?? `Playing the game again as far as turn ${view.frame.turn}…`;
  if (condition?.kind === "opponent") return "The lab does not check a case's opponents.";
  if (condition?.kind !== "soar") return "Only a Soar agent has rules to check.";
  if (condition.loadError) return "Its files did not load, so they have not been checked.";
  if (view.death && !isPast) return "Nothing had looked wrong before Soar stopped.";
  return "Nothing looks wrong in its rules or its play.";
}

/** @type {(lab: Lab, finding: Note) => HTMLElement} */
function article(lab, { turn, message }) {
  const go =
    turn !== null && element("button", { onclick: () => lab.seek(turn) }, `Go to turn ${turn}`);
  return element("article", {}, element("pre", { className: "finding" }, message), go);
}
