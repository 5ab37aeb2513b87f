// The part of a board that a canvas shows, and how large.

/** @import { Point } from "./motion.js" */

/** @typedef {{size: number, x: number, y: number}} Grid A cell's side and the board's corner, in pixels. */

/** Below this many pixels, a cell is a plain patch of colour. */
export const SMALL_CELL = 5;
const LARGEST_CELL = 96;
/** The cells that are kept in sight around one that is followed. */
const MARGIN = 3;

export class Viewport {
  /** How many times larger the board is than would fit. */
  zoom = 1;
  #maxZoom = 1;
  #size = 1;
  /** @type {?Point} The place on the board that is in the middle of the canvas. */
  #middle = null;
  /** @type {?Point} */
  #followed = null;
  /** Whether the user has moved the board, and so is looking elsewhere. */
  #wasMoved = false;

  /** @returns {void} */
  fit() {
    this.zoom = 1;
    this.#middle = null;
    this.#wasMoved = false;
  }

  /**
   * Keeps a cell in sight.
   * @param {?Point} cell
   * @param {boolean} insists Whether to do so even if the board has been moved away from it.
   * @returns {void}
   */
  follow(cell, insists) {
    this.#followed = cell;
    if (insists) this.#wasMoved = false;
  }

  /**
   * @param {number} factor
   * @param {Point} [pivot] The place that stays put, in pixels from the middle of the canvas.
   * @returns {void}
   */
  magnify(factor, pivot) {
    const zoom = Math.min(this.zoom * factor, this.#maxZoom);
    if (zoom <= 1) return this.fit();
    const share = this.zoom / zoom - 1;
    if (pivot) this.move([pivot[0] * share, pivot[1] * share]);
    else if (!this.#wasMoved) this.#middle = null;
    this.#size *= zoom / this.zoom;
    this.zoom = zoom;
  }

  /** @type {(pixels: Point) => void} */
  move([across, down]) {
    if (!this.#middle) return;
    this.#middle = [this.#middle[0] - across / this.#size, this.#middle[1] - down / this.#size];
    this.#wasMoved = true;
  }

  /**
   * @param {Point} cells The board's width and height.
   * @param {Point} pixels The canvas's.
   * @returns {Grid}
   */
  lay(cells, pixels) {
    const largest = LARGEST_CELL * devicePixelRatio;
    const fit = Math.min(pixels[0] / cells[0], pixels[1] / cells[1], largest);
    this.#maxZoom = largest / fit;
    const wanted = Math.min(fit * this.zoom, largest);
    // Whole pixels keep every edge sharp.
    const size = (this.#size = wanted < SMALL_CELL ? wanted : Math.floor(wanted));
    const [x, y] = [0, 1].map((axis) => this.#middleOn(axis, cells[axis], pixels[axis] / size / 2));
    this.#middle = [x, y];
    return {
      size,
      x: Math.round(pixels[0] / 2 - x * size),
      y: Math.round(pixels[1] / 2 - y * size),
    };
  }

  /** @type {(axis: number, length: number, reach: number) => number} */
  #middleOn(axis, length, reach) {
    if (length <= 2 * reach) return length / 2;
    const target = this.#followed && !this.#wasMoved ? this.#followed[axis] + 0.5 : null;
    const middle = this.#middle?.[axis] ?? target ?? length / 2;
    const isInSight = target === null || Math.abs(target - middle) <= reach - MARGIN;
    return Math.max(reach, Math.min(isInSight ? middle : target, length - reach));
  }
}
