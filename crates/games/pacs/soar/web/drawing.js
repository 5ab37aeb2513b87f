// A pac has the outline of its type, and a ring while it is fast. The second player's have a rim,
// so that the teams differ by more than colour.

import { disc, tile } from "../shapes.js";
import { ink } from "../surface.js";

/** @type {typeof import("../game/drawing.js").outline} */
export function outline(pen, { seat, tags = [] }) {
  if (tags.includes("fast")) {
    disc(pen, 0.66);
    pen.stroke();
    pen.beginPath();
  }
  if (tags.includes("rock")) disc(pen, 0.48);
  else if (tags.includes("paper")) tile(pen, 0.88, 0.08);
  else {
    pen.moveTo(0, -0.62);
    pen.lineTo(0.58, 0.44);
    pen.lineTo(-0.58, 0.44);
    pen.closePath();
    pen.translate(0, 0.1);
  }
  if (seat === 0) return;
  Object.assign(pen, { strokeStyle: ink("text"), lineWidth: 0.16, lineJoin: "round" });
  pen.stroke();
}
