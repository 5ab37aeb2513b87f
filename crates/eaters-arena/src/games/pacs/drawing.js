// A pac has the outline of its type, and a ring while it is fast.

import { disc, tile } from "../shapes.js";

/** @type {typeof import("../game/drawing.js").outline} */
export function outline(pen, { tags = [] }) {
  if (tags.includes("fast")) {
    disc(pen, 0.66);
    pen.stroke();
    pen.beginPath();
  }
  if (tags.includes("rock")) return disc(pen, 0.48);
  if (tags.includes("paper")) return tile(pen, 0.88, 0.08);
  pen.moveTo(0, -0.62);
  pen.lineTo(0.58, 0.44);
  pen.lineTo(-0.58, 0.44);
  pen.translate(0, 0.1);
}
