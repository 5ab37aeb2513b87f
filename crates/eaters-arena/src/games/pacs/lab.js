// What the tracker makes of the chosen player's input, drawn under the truth.

import { Board } from "../board.js";
import { byId, element, refill } from "../dom.js";
import { disc, drawMark, tile } from "../shapes.js";
import { animationOf } from "../stage.js";
import { ink } from "../surface.js";

/** @import { Picture } from "./belief.js" */
/** @import { Showing } from "../board.js" */
/** @import { Lab } from "../lab.js" */

/** @type {import("../game/lab.js").Extras} */
export const extras = { mount };

/** @type {(lab: Lab) => void} */
function mount(lab) {
  const canvas = element("canvas", { id: "belief", role: "img", ariaLabel: "Its belief" });
  const [heading, suspects] = [
    element("h2", { id: "believer" }),
    element("div", { id: "suspects" }),
  ];
  byId("board-frame").after(
    element("div", { className: "strip" }, heading, suspects),
    element("div", { className: "frame" }, canvas),
  );
  const board = new Board(canvas);
  lab.onChange(() => {
    const { stage, scene } = lab.view;
    const belief = /** @type {?Picture} */ (lab.view.belief);
    if (!belief) return;
    const { seat } = lab;
    /** @type {(id: number) => string} */
    const markOf = (id) => scene.pieces.filter((it) => it.seat !== seat)[id]?.mark ?? "?";
    // The belief has its own pellets, and knows more than what is in sight.
    const bare = { ...stage, looks: { "#": stage.looks["#"], "*": stage.looks["*"] } };
    const overlay = painter(belief, markOf);
    board.show(bare, scene, { milliseconds: animationOf(lab), fog: seat, overlay });

    heading.textContent = `What ${lab.role?.name} can work out`;
    refill(suspects, [seat, belief.enemies], () =>
      belief.enemies.map(({ id, seen, cells, kinds, cooldowns }) => {
        const types = kinds.map(([kind, percent]) => `${kind} ${percent}%`).join(", ");
        const where = seen ? "seen" : `${cells.length} cell${cells.length === 1 ? "" : "s"}`;
        const title = `${types}; cooldown ${cooldowns.join(", ")}`;
        return element("span", { title }, element("b", {}, markOf(id)), ` ${where}`);
      }),
    );
  });
}

/**
 * A pellet that is certain is a dot, and one in doubt a ring that is as full as it is likely. A
 * cell where an enemy may be is red by the chance, and bears the mark of the likeliest.
 * @type {(belief: Picture, markOf: (id: number) => string) => Showing["overlay"]}
 */
function painter({ pellets, enemies }, markOf) {
  const hidden = enemies.filter(({ seen }) => !seen);
  const spots = hidden.flatMap(({ id, cells }) =>
    cells.map(([x, y, percent]) => ({ id, x, y, percent })),
  );
  spots.sort((a, b) => a.percent - b.percent);
  const likeliest = new Map(spots.map((spot) => [`${spot.x},${spot.y}`, spot]));
  return (pen, at) => {
    pen.fillStyle = pen.strokeStyle = ink("pellet");
    pen.lineWidth = 0.05;
    for (const [x, y, percent] of pellets) {
      at([x, y], () => {
        disc(pen, 0.16);
        pen.stroke();
        pen.beginPath();
        disc(pen, 0.16 * Math.sqrt(percent / 100));
        pen.fill();
      });
    }
    for (const { id, x, y, percent } of likeliest.values()) {
      at([x, y], () => {
        tile(pen, 0.94, 0.15);
        pen.fillStyle = ink("red");
        pen.globalAlpha = 0.25 + (0.6 * percent) / 100;
        pen.fill();
        pen.globalAlpha = 1;
        pen.fillStyle = ink("text");
        if (percent >= 10) drawMark(pen, markOf(id), 0.7);
      });
    }
  };
}
