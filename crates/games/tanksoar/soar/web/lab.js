// TankSoar in the lab: the chosen tank's senses, the map editor, and a human's keys.

import { byId, element } from "../dom.js";
import { mountMapTools } from "../editor.js";
import { colorAndName } from "../entrant.js";
import { mountSenses } from "./senses.js";

/** @type {Record<string, string | undefined>} */
const DRIVING = { ArrowUp: "forward", ArrowDown: "backward", f: "fire", ".": "wait" };
/** @type {Record<string, string | undefined>} */
const SIDES = { ArrowLeft: "left", ArrowRight: "right" };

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
    actionOf({ key, shiftKey, altKey }) {
      const side = SIDES[key] && (shiftKey ? SIDES[key] : `rotate-${SIDES[key]}`);
      const action = side ?? DRIVING[key] ?? DRIVING[key.toLowerCase()];
      return action && altKey && key.startsWith("Arrow") ? `${action} fire` : action;
    },
    switches: {
      h: "shields",
      H: "shields",
      "+": "more-radar",
      "=": "more-radar",
      "-": "less-radar",
    },
  },

  entrantForm: (lab) => colorAndName(lab, "New tank"),
};
