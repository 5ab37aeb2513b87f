// The data that the arena's `drawing/scene.rs` sends. This file holds only types, and is never loaded.

/** @typedef {[number, number]} Point */

/** @typedef {{shape: string, color: string, label: ?string}} Look */

/**
 * @typedef {object} Stage
 * @property {string} game
 * @property {number} width
 * @property {number} height
 * @property {Record<string, Look>} looks
 * @property {?number} vision
 * @property {?string} legend
 */

/**
 * @typedef {object} Role
 * @property {string} name
 * @property {string} label
 * @property {string} color
 * @property {string} mark
 * @property {number} score
 * @property {string} did
 * @property {string} [fog]
 */

/**
 * @typedef {object} Piece
 * @property {number} seat
 * @property {string} mark
 * @property {Point[]} path
 * @property {number} facing
 * @property {string[]} [tags]
 * @property {number} [unseen]
 */

/**
 * @typedef {object} Scene
 * @property {number} turn
 * @property {string | string[]} cells
 * @property {[number, string, string][]} [changes]
 * @property {Role[]} players
 * @property {Piece[]} pieces
 * @property {[string, number][]} counts
 */

/**
 * One player's line in the chart, as turns and scores.
 * @typedef {{color: string, mark: string, points: Point[]}} Series
 */

export {};
