// Eaters in the lab: the map editor, saving a position, a human's keys and a new eater's colour.

import { labelled } from "../dialog.js";
import { byId, element } from "../dom.js";
import { editMap } from "./editor.js";
import { saveTest } from "./save-test.js";

const COLORS = ["red", "blue", "yellow", "green", "purple", "black", "orange"];
/** @type {Record<string, string | undefined>} */
const WAYS = { ArrowUp: "n", ArrowRight: "e", ArrowDown: "s", ArrowLeft: "w" };

/** @type {import("../game/lab.js").Extras} */
export const extras = {
  mount(lab) {
    const edit = element("button", { id: "edit-map", ariaLabel: "Edit map" }, "Edit…");
    const save = element("button", { id: "save-test" }, "Save position as a test…");
    edit.onclick = () => lab.attempt(() => editMap(lab));
    save.onclick = () => saveTest(lab);
    byId("maps").append(edit);
    byId("key").after(save);
    lab.onChange(() => ([edit.disabled, save.disabled] = [!lab.isLive, !lab.role]));
  },

  openBranches: [".io.input-link.my-location", ".eater", ".my-location", ".move"],

  keys: {
    help: [
      ["Arrows", "Move your eater; with Shift it jumps, and with Alt it does not eat"],
      [". and O", "Your eater stands still, or opens a box"],
    ],
    actionOf({ key, shiftKey, altKey }) {
      const way = WAYS[key];
      if (!way) return [".", "o"].includes(key) && key;
      return (shiftKey ? way.toUpperCase() : way) + (altKey ? "d" : "");
    },
  },

  entrantForm(lab) {
    const free = COLORS.filter((it) => lab.view.scene.players.every(({ color }) => color !== it));
    const color = element("select", {}, ...free.map((it) => new Option(it)));
    const name = element("input", { placeholder: "its colour", maxLength: 100 });
    const fields = [labelled("Colour", color), labelled("Name", name)];
    return {
      title: "New eater",
      fields: element("div", { className: "pair" }, ...fields),
      read: () => ({
        name: name.value.trim() || color.value,
        entrant: { color: color.value, name: name.value.trim() || null },
      }),
    };
  },
};
