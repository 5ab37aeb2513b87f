// How a new player may start, in a game where each has a colour and a name.

import { labelled } from "./dialog.js";
import { element } from "./dom.js";

const COLORS = ["red", "blue", "yellow", "green", "purple", "black", "orange"];

/** @type {(lab: import("./lab.js").Lab, title: string) => import("./game/lab.js").EntrantForm} */
export function colorAndName(lab, title) {
  const taken = lab.view.frame.players.map(({ color }) => color);
  const free = COLORS.filter((color) => !taken.includes(color));
  const color = element("select", {}, ...free.map((color) => new Option(color)));
  const name = element("input", { placeholder: "its colour", maxLength: 100 });
  const fields = [labelled("Colour", color), labelled("Name", name)];
  return {
    title,
    fields: element("div", { className: "pair" }, ...fields),
    read: () => ({
      name: name.value.trim() || color.value,
      entrant: { color: color.value, name: name.value.trim() || null },
    }),
  };
}
