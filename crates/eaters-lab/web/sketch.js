// A map that is being drawn, with every step that led to it.

/** @import { Point } from "./motion.js" */

const MAX_STEPS = 200;

export class Sketch {
  /** @type {string[][]} Each is the rows of a drawing, and shares most of them with the next. */
  #steps;
  #step = 0;
  /** Whether painting adds to the latest step, as it does for the rest of a drag. */
  #isInStroke = false;

  /** @param {string} text */
  constructor(text) {
    this.#steps = [rowsOf(text)];
  }

  /** @returns {string[]} */
  get rows() {
    return this.#steps[this.#step];
  }

  /** @returns {string} */
  get text() {
    return this.rows.map((row) => `${row}\n`).join("");
  }

  /** @type {(steps: number) => boolean} Back, if they are negative. */
  canGo(steps) {
    return this.#step + steps in this.#steps;
  }

  /** @type {(steps: number) => void} */
  go(steps) {
    if (this.canGo(steps)) this.#step += steps;
    this.endStroke();
  }

  /** @returns {void} */
  endStroke() {
    this.#isInStroke = false;
  }

  /**
   * Paints every cell between two, since a quick pointer is seen only here and there.
   * @type {(from: Point, to: Point, letter: string) => void}
   */
  paint(from, to, letter) {
    const rows = [...this.rows];
    const length = Math.max(1, ...[0, 1].map((axis) => Math.abs(to[axis] - from[axis])));
    for (let i = 0; i <= length; i++) {
      const [x, y] = from.map((start, axis) =>
        Math.round(start + ((to[axis] - start) * i) / length),
      );
      if (rows[y]?.[x]) rows[y] = rows[y].slice(0, x) + letter + rows[y].slice(x + 1);
    }
    if (this.#isInStroke) this.#steps[this.#step] = rows;
    else this.#isInStroke = this.#add(rows);
  }

  /**
   * Keeps what fits inside the border, and draws the border anew.
   * @type {(width: number, height: number, keep: boolean) => void}
   */
  resize(width, height, keep) {
    const inside = this.rows.slice(0, keep ? -1 : 0).map((row) => row.slice(0, -1));
    /** @type {(x: number, y: number) => string} */
    const letter = (x, y) => (x % (width - 1) && y % (height - 1) ? (inside[y]?.[x] ?? ".") : "#");
    /** @type {(y: number) => string} */
    const row = (y) => Array.from({ length: width }, (_, x) => letter(x, y)).join("");
    this.#add(Array.from({ length: height }, (_, y) => row(y)));
  }

  /** @type {(text: string) => void} */
  replace(text) {
    this.#add(rowsOf(text));
  }

  /** @type {(rows: string[]) => boolean} Whether they differ, and so make a step. */
  #add(rows) {
    this.endStroke();
    if (rows.length === this.rows.length && rows.every((row, y) => row === this.rows[y]))
      return false;
    this.#steps = [...this.#steps.slice(0, this.#step + 1), rows].slice(-MAX_STEPS);
    this.#step = this.#steps.length - 1;
    return true;
  }
}

/** @type {(text: string) => string[]} */
const rowsOf = (text) => text.trim().split("\n");
