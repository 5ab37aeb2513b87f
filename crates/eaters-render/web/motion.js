// Where a piece is drawn, part of the way through a turn.

/** @import { Piece } from "./frame.js" */

/** @typedef {[number, number]} Point */

/**
 * @typedef {object} Pose
 * @property {Point} at
 * @property {number} scale
 * @property {{at: Point, spread: number}} [burst] A collision, spreading from 0 to 1.
 */

/** The share of a turn that leads up to a collision. The rest shows it, and the landing. */
const IMPACT = 0.55;

/**
 * @param {Piece} piece
 * @returns {Point}
 */
export const placeOf = ({ path }) => path[path.length - 1];

/**
 * @param {Piece} piece
 * @param {Piece[]} before The pieces of the turn before, since a path may leave out its start.
 * @param {number} time From 0 to 1.
 * @returns {Pose}
 */
export function poseOf(piece, before, time) {
  const { facing, tags = [] } = piece;
  const earlier = before.find(({ seat, mark }) => seat === piece.seat && mark === piece.mark);
  const start = earlier ? placeOf(earlier) : piece.path[0];
  const path = String(start) === String(piece.path[0]) ? piece.path : [start, ...piece.path];
  const collided = tags.includes("collided");
  if (collided && time > IMPACT) {
    const spread = (time - IMPACT) / (1 - IMPACT);
    return { at: placeOf(piece), scale: spread, burst: { at: piece.path[1], spread } };
  }
  const progress = collided ? time / IMPACT : time;
  const [x, y] = along(collided ? path.slice(0, 2) : path, progress);
  const arc = Math.sin(progress * Math.PI);
  const nudge = tags.includes("bumped") ? 0.25 * arc : 0;
  const angle = (facing * Math.PI) / 2;
  return {
    at: [x + nudge * Math.cos(angle), y + nudge * Math.sin(angle)],
    scale: tags.includes("jumped") ? 1 + 0.6 * arc : 1,
  };
}

/**
 * @param {Point[]} path
 * @param {number} progress
 * @returns {Point}
 */
function along(path, progress) {
  const distance = progress * (path.length - 1);
  const [from, to] = [path[Math.floor(distance)], path[Math.ceil(distance)]];
  const share = distance % 1;
  // A tunnel joins the two edges of the board, and there is nothing to show in between.
  if (Math.abs(to[0] - from[0]) > 2) return share < 0.5 ? from : to;
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}
