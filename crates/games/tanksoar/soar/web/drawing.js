// Tanks, their missiles, beams and explosions, and what lies on the ground.

import { TURN, disc, tile } from "../shapes.js";
import { ink } from "../surface.js";

/** @import { Pen } from "../shapes.js" */

/** @type {(pen: Pen, points: number[][]) => void} */
function polygon(pen, points) {
  for (const [x, y] of points) pen.lineTo(x, y);
}

/** @type {typeof import("../game/drawing.js").outline} */
export function outline(pen, { facing, tags = [] }) {
  if (tags.includes("unturned")) return disc(pen, 0.42);
  if (tags.includes("shielded")) {
    disc(pen, 0.66);
    pen.stroke();
    pen.beginPath();
  }
  pen.save();
  pen.rotate((facing * TURN) / 4);
  for (const y of [-0.46, 0.24]) pen.roundRect(-0.44, y, 0.8, 0.22, 0.08);
  pen.globalAlpha *= 0.6;
  pen.fill();
  pen.beginPath();
  pen.roundRect(-0.36, -0.29, 0.64, 0.58, 0.12);
  pen.roundRect(0.2, -0.08, 0.38, 0.16, 0.03);
  pen.restore();
}

/** @type {typeof import("../game/drawing.js").shapes} */
export const shapes = {
  bolt: (pen) =>
    polygon(pen, [
      [0.14, -0.42],
      [-0.28, 0.08],
      [-0.04, 0.08],
      [-0.14, 0.42],
      [0.28, -0.08],
      [0.04, -0.08],
    ]),
  plus(pen) {
    pen.roundRect(-0.34, -0.11, 0.68, 0.22, 0.04);
    pen.roundRect(-0.11, -0.34, 0.22, 0.68, 0.04);
  },
  pack(pen) {
    for (const x of [-0.31, -0.08, 0.15]) pen.roundRect(x, -0.3, 0.16, 0.6, [0.08, 0.08, 0, 0]);
  },
};

/** @type {NonNullable<typeof import("../game/drawing.js").drawEffect>} */
export function drawEffect(pen, { shape, color, from, to }, time) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.hypot(dx, dy);
  pen.rotate(Math.atan2(dy, dx));
  pen.fillStyle = pen.strokeStyle = ink(color);
  if (shape === "missile") {
    pen.translate(length * time, 0);
    drawMissile(pen);
  } else if (shape === "beam") {
    pen.globalAlpha = time ** 4;
    drawBeam(pen, length);
  } else {
    drawExplosion(pen, Math.max(0, 2 * time - 1));
  }
}

/** @type {(pen: Pen) => void} */
function drawMissile(pen) {
  const half = [
    [0.2, 0.09],
    [-0.16, 0.09],
    [-0.32, 0.2],
    [-0.26, 0],
  ];
  polygon(pen, [[0.38, 0], ...half, ...half.map(([x, y]) => [x, -y]).reverse()]);
  pen.fill();
}

/**
 * A wave in each cell that the beam reaches.
 * @type {(pen: Pen, length: number) => void}
 */
function drawBeam(pen, length) {
  pen.globalAlpha *= 0.5;
  pen.lineWidth = 0.06;
  for (let cell = 1; cell <= length; cell++) {
    pen.beginPath();
    pen.arc(cell - 0.85, 0, 0.6, -0.6, 0.6);
    pen.stroke();
  }
}

/** @type {(pen: Pen, size: number) => void} */
function drawExplosion(pen, size) {
  pen.scale(size, size);
  const spikes = Array.from({ length: 16 }, (_, i) => {
    const [angle, reach] = [(i * TURN) / 16, i % 2 ? 0.36 : 0.72];
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  });
  polygon(pen, spikes);
  pen.fill();
  pen.beginPath();
  tile(pen, 0.42, 0.21);
  pen.fillStyle = ink("lit");
  pen.fill();
}
