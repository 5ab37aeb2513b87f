// How a game's pieces look, unless its folder has a `drawing.js` to take this one's place.

import { disc } from "../shapes.js";

/**
 * Adds a piece's outline to the path, and leaves the origin where its mark goes. `phase` goes from
 * 1 to 0 and back while the piece moves.
 * @type {(pen: CanvasRenderingContext2D, piece: import("../scene.js").Piece, phase: number) => void}
 */
export const outline = (pen) => disc(pen, 0.48);
