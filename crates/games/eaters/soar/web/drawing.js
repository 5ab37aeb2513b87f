// An eater is a disc with a mouth.

import { TURN, disc } from "../shapes.js";

/** @type {typeof import("../game/drawing.js").outline} */
export function outline(pen, { facing, tags = [] }, phase) {
  if (tags.includes("unturned")) return disc(pen, 0.48);
  const angle = (facing * TURN) / 4;
  const jaw = 0.08 + 0.5 * phase;
  pen.moveTo(0.1 * Math.cos(angle), 0.1 * Math.sin(angle));
  pen.arc(0, 0, 0.48, angle + jaw, angle - jaw + TURN);
  pen.translate(-0.13 * Math.cos(angle), -0.13 * Math.sin(angle));
}
