// How things look. Everything is drawn about the origin, in a cell whose side is 1.

import { ink } from "./surface.js";

/** @import { Look, Piece } from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

export const TURN = 2 * Math.PI;

/** @type {(pen: Pen, radius: number) => void} */
export const disc = (pen, radius) => pen.arc(0, 0, radius, 0, TURN);

/** @type {(pen: Pen, side: number, corner: number) => void} */
export const tile = (pen, side, corner) => pen.roundRect(-side / 2, -side / 2, side, side, corner);

/** @type {(pen: Pen, corners: number[][]) => void} */
const polygon = (pen, corners) => {
  corners.forEach(([x, y]) => pen.lineTo(x, y));
  pen.closePath();
};

/** @type {(pen: Pen, reach: number) => void} */
export const saltire = (pen, reach) => {
  for (const side of [-reach, reach]) {
    pen.moveTo(-reach, side);
    pen.lineTo(reach, -side);
  }
};

/** @type {Record<string, (pen: Pen) => void>} */
const SOLID = {
  wall: (pen) => tile(pen, 0.9, 0.12),
  round: (pen) => disc(pen, 0.14),
  large: (pen) => disc(pen, 0.32),
  square: (pen) => tile(pen, 0.34, 0.04),
  box: (pen) => {
    pen.roundRect(-0.32, -0.28, 0.64, 0.16, 0.04);
    pen.roundRect(-0.27, -0.07, 0.54, 0.36, 0.04);
  },
  diamond: (pen) => {
    pen.rotate(TURN / 8);
    tile(pen, 0.34, 0.02);
  },
};

/** @type {Record<string, (pen: Pen) => void>} */
const OUTLINED = {
  ring: (pen) => disc(pen, 0.15),
  frame: (pen) => tile(pen, 0.32, 0.02),
  cross: (pen) => saltire(pen, 0.13),
  "open-box": (pen) => tile(pen, 0.54, 0.05),
};

/**
 * @param {Pen} pen
 * @param {Look} look
 * @returns {void}
 */
export function drawLook(pen, { shape, color }) {
  pen.beginPath();
  (SOLID[shape] ?? OUTLINED[shape])?.(pen);
  pen.fillStyle = pen.strokeStyle = ink(color);
  pen.lineWidth = 0.08;
  if (shape in SOLID) pen.fill();
  else pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {number} height
 * @returns {void}
 */
export function drawMark(pen, text, height) {
  // Browsers round small font sizes, so the text is set large and scaled down.
  pen.scale(height / 40, height / 40);
  pen.font = "800 40px system-ui, sans-serif";
  pen.textAlign = "center";
  pen.textBaseline = "alphabetic";
  pen.fillText(text, 0, 14.5);
}

/**
 * An eater has a mouth. A pac has the outline of its type.
 * @param {Pen} pen
 * @param {Piece} piece
 * @param {string} color
 * @param {number} gape From 0 to 1.
 * @returns {void}
 */
export function drawPiece(pen, { mark, facing, tags = [] }, color, gape) {
  const angle = (facing * TURN) / 4;
  pen.fillStyle = pen.strokeStyle = ink(color);
  pen.lineWidth = 0.09;
  pen.beginPath();
  if (tags.includes("dead")) {
    pen.globalAlpha *= 0.55;
    saltire(pen, 0.25);
    pen.stroke();
    return;
  }
  if (tags.includes("fast")) {
    disc(pen, 0.66);
    pen.stroke();
    pen.beginPath();
  }
  if (tags.includes("rock")) {
    disc(pen, 0.48);
  } else if (tags.includes("paper")) {
    tile(pen, 0.88, 0.08);
  } else if (tags.includes("scissors")) {
    polygon(pen, [
      [0, -0.62],
      [0.58, 0.44],
      [-0.58, 0.44],
    ]);
    pen.translate(0, 0.1);
  } else {
    const jaw = 0.08 + 0.5 * gape;
    pen.moveTo(0.1 * Math.cos(angle), 0.1 * Math.sin(angle));
    pen.arc(0, 0, 0.48, angle + jaw, angle - jaw + TURN);
    pen.translate(-0.13 * Math.cos(angle), -0.13 * Math.sin(angle));
  }
  pen.fill();
  pen.fillStyle = ink(color === "yellow" ? "on-yellow" : "on-color");
  drawMark(pen, mark, 0.52);
}
