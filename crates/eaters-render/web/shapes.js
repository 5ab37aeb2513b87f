// How things look. Everything is drawn about the origin, in a cell whose side is 1.

import * as game from "./game/drawing.js";
import { ink } from "./surface.js";

/** @import { Look, Piece } from "./frame.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

export const TURN = 2 * Math.PI;

/** @type {(pen: Pen, radius: number) => void} */
export const disc = (pen, radius) => pen.arc(0, 0, radius, 0, TURN);

/** @type {(pen: Pen, side: number, corner: number) => void} */
export const tile = (pen, side, corner) => pen.roundRect(-side / 2, -side / 2, side, side, corner);

/** @type {(pen: Pen, reach: number) => void} */
const cross = (pen, reach) => {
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
  cross: (pen) => cross(pen, 0.13),
  "open-box": (pen) => tile(pen, 0.54, 0.05),
};

/**
 * @param {Pen} pen
 * @param {Look} look
 * @returns {void}
 */
export function drawLook(pen, { shape, color }) {
  pen.beginPath();
  (SOLID[shape] ?? OUTLINED[shape] ?? game.shapes?.[shape])?.(pen);
  pen.fillStyle = pen.strokeStyle = ink(color);
  pen.lineWidth = 0.08;
  if (shape in OUTLINED) pen.stroke();
  else pen.fill();
}

/** @type {(look: Look) => boolean} */
export const fillsCell = ({ shape }) =>
  ["wall", "fog", "large", "box"].includes(shape) || !!game.shapes?.[shape];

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
 * @param {Pen} pen
 * @param {Piece} piece
 * @param {string} color
 * @param {number} phase Of its animation, from 0 to 1.
 * @returns {void}
 */
export function drawPiece(pen, piece, color, phase) {
  pen.fillStyle = pen.strokeStyle = ink(color);
  pen.lineWidth = 0.09;
  pen.beginPath();
  if (piece.tags?.includes("dead")) {
    pen.globalAlpha *= 0.55;
    cross(pen, 0.25);
    pen.stroke();
    return;
  }
  game.outline(pen, piece, phase);
  pen.fill();
  pen.fillStyle = ink(color === "yellow" ? "on-yellow" : "on-color");
  drawMark(pen, piece.mark, 0.52);
}
