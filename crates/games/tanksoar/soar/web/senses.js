// The chosen tank's gauges, four-way sensors and radar picture.

import { Board } from "../board.js";
import { element, refill } from "../dom.js";

/** @import { Lab } from "../lab.js" */
/** @import { Point } from "../motion.js" */
/** @import { BoardLayout } from "../frame.js" */

/**
 * @typedef {object} Senses As `lab.rs` gives them.
 * @property {string[]} facts
 * @property {[string, number, number][]} gauges Each name, value and usual most.
 * @property {[string, string[]][]} sensors Each name, and the sides on which it senses something.
 * @property {{cells: string, tanks: {color: string, mark: string, at: Point}[]}} radar
 */

const SIDES = ["forward", "left", "right", "backward"];
const UNSEEN = { shape: "fog", color: "fog", label: null };

/** @type {(lab: Lab) => ?Senses} */
const sensesOf = (lab) => /** @type {?Senses} */ (lab.view.belief);

/** @type {(lab: Lab) => HTMLElement} */
export function mountSenses(lab) {
  const facts = element("div", { id: "facts" });
  const gauges = element("div", { id: "gauges" });
  const sensors = element("div", { id: "sensors" });
  const canvas = element("canvas", { id: "radar", role: "img", ariaLabel: "Its radar picture" });
  const radar = new Board(canvas);
  const picture = element("figure", {}, canvas, element("figcaption", {}, "radar, ahead →"));
  const panel = element("div", { id: "senses" }, gauges, sensors, facts, picture);
  lab.onChange(() => {
    const senses = sensesOf(lab);
    panel.style.visibility = senses ? "" : "hidden";
    if (!senses) return;
    refill(facts, [lab.player?.name, senses.facts], () => [
      element("b", { className: "name", title: lab.player?.name }, lab.player?.name),
      ...senses.facts.map((fact) => element("span", {}, fact)),
    ]);
    refill(gauges, senses.gauges, () => senses.gauges.flatMap(gauge));
    refill(sensors, senses.sensors, () => senses.sensors.map(fourWay));
    showRadar(radar, lab.view.layout, senses.radar);
  });
  return panel;
}

/** @type {(gauge: [string, number, number]) => HTMLElement[]} */
const gauge = ([name, value, max]) => [
  element("span", {}, name),
  element("meter", { max, value, ariaLabel: name }),
  element("b", { id: `gauge-${name}` }, String(value)),
];

/** @type {(sensor: [string, string[]]) => HTMLElement} */
function fourWay([name, sides]) {
  const lamps = SIDES.map((side) =>
    element("i", { className: sides.includes(side) ? `${side} on` : side }),
  );
  const title = `${name}: ${sides.join(", ") || "nothing"}`;
  const diagram = element("div", { role: "img", ariaLabel: title, title }, ...lamps);
  return element("figure", {}, diagram, element("figcaption", {}, name));
}

/** @type {(board: Board, layout: BoardLayout, radar: Senses["radar"]) => void} */
function showRadar(board, layout, { cells, tanks }) {
  const looks = { ...layout.looks, "?": UNSEEN };
  const players = tanks.map((tank) => ({ ...tank, name: "", label: "", score: 0, did: "" }));
  const pieces = tanks.map(({ mark, at }, seat) => ({
    seat,
    mark,
    path: [at],
    facing: 0,
    // The radar does not tell which way another tank faces.
    tags: seat > 0 ? ["unturned"] : [],
  }));
  const frame = { turn: 0, cells, players, pieces, counts: [] };
  board.show({ ...layout, looks, width: cells.length / 3, height: 3 }, frame);
}
