// What a game adds to the lab: nothing, unless its folder has a `lab.js` to take this one's place.

/** @import { Lab } from "../lab.js" */

/**
 * @typedef {object} Extras
 * @property {(lab: Lab) => void} [mount] Adds its own panes and buttons.
 * @property {string[]} [openBranches] The paths of working memory that start open.
 * @property {Keys} [keys] A human's keys.
 * @property {(lab: Lab) => EntrantForm} [entrantForm] How a new player may start.
 */

/**
 * @typedef {object} Keys
 * @property {string[][]} help Each key, with what it does.
 * @property {(event: KeyboardEvent) => unknown} actionOf
 * @property {Record<string, string | undefined>} [switches] By key, the names that the game's `LabSupport::switch` knows.
 */

/** @typedef {{title: string, fields: HTMLElement, read: () => {name: string, entrant: object}}} EntrantForm */

/** @type {Extras} */
export const extras = {};
