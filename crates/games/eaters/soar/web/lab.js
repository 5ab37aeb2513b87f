// Eaters in the lab: the map editor, saving a position, a human's keys and a new eater's colour.

import { mountMapTools } from "../editor.js";
import { colorAndName } from "../entrant.js";

/** @type {Record<string, string | undefined>} */
const WAYS = { ArrowUp: "n", ArrowRight: "e", ArrowDown: "s", ArrowLeft: "w" };

/** @type {import("../game/lab.js").Extras} */
export const extras = {
  mount: (lab) => mountMapTools(lab, { brushes: "#.@nbdDmp12ri", maxSide: 1024 }),

  openBranches: [".io.input-link.my-location", ".eater", ".my-location", ".move"],

  keys: {
    help: [
      ["Arrows", "Move your eater; with Shift it jumps, and with Alt it does not eat"],
      [". and O", "Your eater stands still, or opens a box"],
    ],
    actionOf({ key, shiftKey, altKey }) {
      const way = WAYS[key];
      if (!way) return [".", "o", "O"].includes(key) && key.toLowerCase();
      return (shiftKey ? way.toUpperCase() : way) + (altKey ? "d" : "");
    },
  },

  entrantForm: (lab) => colorAndName(lab, "New eater"),
};
