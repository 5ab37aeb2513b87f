// How a game's pieces look, unless its folder has a `drawing.js` to take this one's place.

import { disc } from "../shapes.js";

/**
 * Adds a piece's outline to the path, and leaves the origin where its mark goes. `phase` goes from
 * 1 to 0 and back while the piece moves.
 * @type {(pen: CanvasRenderingContext2D, piece: import("../frame.js").Piece, phase: number) => void}
 */
export const outline = (pen) => disc(pen, 0.48);

/**
 * The game's own shapes for cells. Each adds its outline to the path, and is then filled.
 * @type {Record<string, (pen: CanvasRenderingContext2D) => void> | undefined}
 */
export const shapes = undefined;

/**
 * Draws one of a frame's effects, with the origin in its first cell. `time` goes from 0 to 1 in a turn.
 * @type {((pen: CanvasRenderingContext2D, effect: import("../frame.js").Effect, time: number) => void) | undefined}
 */
export const drawEffect = undefined;
