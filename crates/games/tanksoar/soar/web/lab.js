// TankSoar in the lab: the chosen tank's senses, the map editor, and a human's keys.

import { byId, element } from "../dom.js";
import { mountMapTools } from "../editor.js";
import { colorAndName } from "../entrant.js";
import { mountSenses, sensesOf } from "./senses.js";

/** @import { Lab } from "../lab.js" */

/** @type {Record<string, string | undefined>} */
const DRIVING = { ArrowUp: "forward", ArrowDown: "backward", f: "fire", ".": "wait" };
/** @type {Record<string, string | undefined>} */
const SIDES = { ArrowLeft: "left", ArrowRight: "right" };
const MAX_POWER = 14;

/** @type {import("../game/lab.js").Extras} */
export const extras = {
  mount(lab) {
    document.head.append(element("link", { rel: "stylesheet", href: "game/lab.css" }));
    mountMapTools(lab, { brushes: "#.ehm@^>v<", maxSide: 256 });
    byId("seats").append(mountSenses(lab));
  },

  openBranches: [".io.input-link.blocked", ".blocked", ".move", ".rotate"],

  keys: {
    help: [
      ["↑ and ↓", "Drive your tank forward or back"],
      ["← and →", "Turn it; with Shift it slides that way"],
      ["F", "Fire; Alt with an arrow fires as well"],
      ["H", "Switch its shields on or off"],
      ["+ and -", "Make its radar reach further or less far; at 0 it is off"],
      [".", "Wait"],
    ],
    actionOf({ key, shiftKey, altKey }, lab) {
      const side = SIDES[key] && (shiftKey ? SIDES[key] : `rotate-${SIDES[key]}`);
      const action = side ?? DRIVING[key] ?? DRIVING[key.toLowerCase()] ?? switchOf(key, lab);
      return action && altKey && key.startsWith("Arrow") ? `${action} fire` : action;
    },
  },

  entrantForm: (lab) => colorAndName(lab, "New tank"),
};

/**
 * These keys go by the chosen tank's switches, so they work only while that is a human's.
 * @type {(key: string, lab: Lab) => string | undefined}
 */
function switchOf(key, lab) {
  const controls = lab.condition?.kind === "human" && sensesOf(lab)?.controls;
  if (!controls) return undefined;
  if (key.toLowerCase() === "h") return controls.shields ? "shields-off" : "shields-on";
  const change = { "+": 2, "=": 2, "-": -2 }[key];
  if (!change) return undefined;
  const power = Math.max(0, Math.min(MAX_POWER, controls.power + change));
  return `power-${power} radar-${power ? "on" : "off"}`;
}
