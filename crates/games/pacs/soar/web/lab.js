// What the tracker makes of the chosen player's input, drawn under the truth.

import { Board } from "../board.js";
import { byId, element, refill } from "../dom.js";
import { disc, drawMark, tile } from "../shapes.js";
import { animationOf } from "../board-pane.js";
import { Surface, ink } from "../surface.js";

/** @import { Picture, Suspect } from "./belief.js" */
/** @import { Showing } from "../board.js" */
/** @import { Lab } from "../lab.js" */
/** @import { Point } from "../motion.js" */
/** @import { Pen } from "../shapes.js" */

/** @type {import("../game/lab.js").Extras} */
export const extras = { mount };

/** @type {(lab: Lab) => void} */
function mount(lab) {
  const canvas = element("canvas", { id: "belief", role: "img", ariaLabel: "Its belief" });
  const [heading, suspects] = [
    element("h2", { id: "believer" }),
    element("div", { id: "suspects", className: "key" }),
  ];
  const truthKey = /** @type {HTMLElement} */ (byId("key").parentElement);
  truthKey.after(
    heading,
    element("div", { className: "frame" }, canvas),
    element("div", { id: "belief-notes" }, beliefKey(), suspects),
  );
  const board = new Board(canvas);
  const beliefOf = () => /** @type {?Picture} */ (lab.view.belief);
  canvas.onpointermove = (event) => {
    const belief = beliefOf();
    if (belief) canvas.title = chancesAt(belief, board.cellAt(event));
  };
  lab.onChange(() => {
    const { layout, frame } = lab.view;
    const belief = beliefOf();
    if (!belief) return;
    const { seat, enemies } = belief;
    // The belief has its own pellets, and knows more than what is in sight.
    const bare = { ...layout, looks: { "#": layout.looks["#"], "*": layout.looks["*"] } };
    const overlay = painter(belief);
    board.show(bare, frame, { milliseconds: animationOf(lab), fog: seat, overlay });
    heading.textContent = `What ${frame.players[seat].name} can work out`;
    refill(suspects, enemies, () => enemies.map(whereabouts));
  });
}

/** @returns {HTMLElement} */
function beliefKey() {
  /** @type {(label: string, zoom: number, draw: (pen: Pen) => void) => HTMLElement} */
  const entry = (label, zoom, draw) => {
    const canvas = element("canvas", { className: "swatch" });
    new Surface(canvas, (pen, side) => {
      pen.setTransform(zoom * side, 0, 0, zoom * side, side / 2, side / 2);
      draw(pen);
    });
    return element("span", {}, canvas, label);
  };
  return element(
    "div",
    { id: "belief-key", className: "key", title: "Point at a cell for its chances" },
    entry("sure pellet", 1.7, (pen) => drawPellet(pen, 100)),
    entry("possible pellet, fuller if likelier", 1.7, (pen) => drawPellet(pen, 40)),
    entry("an enemy may be here", 0.9, (pen) => drawHideout(pen, 50)),
  );
}

/** @type {(enemy: Suspect) => HTMLElement} */
function whereabouts({ id, seen, cells, kinds, cooldowns }) {
  const types = kinds.map(([kind, percent]) => `${kind} ${percent}%`).join(", ");
  const hidden = cells.length === 1 ? "in a known cell" : `in 1 of ${cells.length} cells`;
  const title = `${types}; cooldown ${cooldowns.join(" or ")}`;
  return element(
    "span",
    { title },
    element("b", {}, `enemy ${id}`),
    ` ${seen ? "in sight" : hidden}`,
  );
}

/** @type {(belief: Picture, cell: Point) => string} */
function chancesAt({ pellets, enemies }, [column, row]) {
  /** @type {(name: string, spots: number[][]) => string[]} */
  const chance = (name, spots) =>
    spots.filter(([x, y]) => x === column && y === row).map((spot) => `${name} ${spot[2]}%`);
  const hiding = enemies.flatMap(({ id, cells }) => chance(`enemy ${id}`, cells));
  return [`(${column}, ${row})`, ...chance("pellet", pellets), ...hiding].join(", ");
}

/**
 * One that is certain is a dot. One in doubt has a ring, which even the likeliest does not fill.
 * @type {(pen: Pen, percent: number) => void}
 */
function drawPellet(pen, percent) {
  pen.fillStyle = pen.strokeStyle = ink("pellet");
  disc(pen, 0.14 * Math.sqrt(percent / 100));
  pen.fill();
  if (percent === 100) return;
  pen.beginPath();
  disc(pen, 0.26);
  pen.lineWidth = 0.045;
  pen.stroke();
}

/**
 * A cell where a hidden enemy may be is red by the chance, and has a frame if that is certain.
 * @type {(pen: Pen, percent: number) => void}
 */
function drawHideout(pen, percent) {
  tile(pen, 0.94, 0.15);
  pen.fillStyle = ink("red");
  pen.globalAlpha = 0.25 + (0.6 * percent) / 100;
  pen.fill();
  pen.globalAlpha = 1;
  pen.fillStyle = pen.strokeStyle = ink("text");
  pen.lineWidth = 0.08;
  if (percent === 100) pen.stroke();
}

/**
 * A cell where several enemies may be bears the number of the likeliest.
 * @type {(belief: Picture) => Showing["overlay"]}
 */
function painter({ pellets, enemies }) {
  const hidden = enemies.filter(({ seen }) => !seen);
  const spots = hidden.flatMap(({ id, cells }) =>
    cells.map(([x, y, percent]) => ({ id, x, y, percent })),
  );
  spots.sort((a, b) => a.percent - b.percent);
  const likeliest = new Map(spots.map((spot) => [`${spot.x},${spot.y}`, spot]));
  return (pen, at) => {
    for (const [x, y, percent] of pellets) at([x, y], () => drawPellet(pen, percent));
    for (const { id, x, y, percent } of likeliest.values()) {
      at([x, y], () => {
        drawHideout(pen, percent);
        if (percent >= 10) drawMark(pen, String(id), 0.7);
      });
    }
  };
}
