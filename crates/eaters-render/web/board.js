// The board: frames on a canvas, whole or through a window, with each turn animated.

import * as game from "./game/drawing.js";
import { placeOf, poseOf } from "./motion.js";
import { showPicture } from "./picture.js";
import { disc, drawLook, drawPiece, tile } from "./shapes.js";
import { Surface, ink } from "./surface.js";
import { SMALL_CELL, Viewport } from "./viewport.js";

/** @import { Pen } from "./shapes.js" */
/** @import { Piece, Frame, BoardLayout } from "./frame.js" */
/** @import { Point } from "./motion.js" */

/** @typedef {{left: number, top: number, width: number, height: number}} Window */

/**
 * @typedef {object} Showing
 * @property {number} [milliseconds] How long the turn takes, if it follows the one on show.
 * @property {?number} [fog] The seat whose fog to draw.
 * @property {?number} [chosen] The seat whose view to outline, and whose first piece to keep in sight.
 * @property {Window} [window] The cells to draw, if not all.
 * @property {(pen: Pen, at: (place: Point, draw: () => void) => void) => void} [overlay]
 *   Draws between the cells and the pieces.
 */

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * The cells that the player in a seat sees, in a game where they make a square.
 * @param {BoardLayout} layout
 * @param {Frame} frame
 * @param {?number | undefined} seat
 * @returns {Window | undefined}
 */
export function viewOf({ vision }, frame, seat) {
  const piece = frame.pieces.find((piece) => piece.seat === seat);
  if (!piece || vision === null) return undefined;
  const [x, y] = placeOf(piece);
  return { left: x - vision, top: y - vision, width: 2 * vision + 1, height: 2 * vision + 1 };
}

export class Board {
  viewport = new Viewport();
  /** @type {?{layout: BoardLayout, frame: Frame, showing: Showing}} */
  #shown = null;
  /** @type {?Point} */
  #lit = null;
  /** @type {Piece[]} Those of the turn before. */
  #before = [];
  #began = 0;
  #lasts = 0;
  /** The size of a cell and the place of cell (0, 0), in pixels. */
  #grid = { size: 1, x: 0, y: 0 };

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.surface = new Surface(canvas, (pen, width, height) => this.#paint(pen, width, height));
  }

  /**
   * @param {BoardLayout} layout
   * @param {Frame} frame
   * @param {Showing} showing
   * @returns {void}
   */
  show(layout, frame, showing = {}) {
    if (frame.picture) {
      showPicture(this.surface.canvas, frame.picture);
      return;
    }
    const leap = frame.turn - (this.#shown?.frame.turn ?? NaN);
    if (leap !== 0) {
      this.#before = this.#shown?.frame.pieces ?? [];
      this.#began = performance.now();
      this.#lasts = leap === 1 && !stillness.matches ? (showing.milliseconds ?? 0) : 0;
    }
    const was = this.#shown;
    if (layout.width !== was?.layout.width || layout.height !== was.layout.height)
      this.viewport.fit();
    const own = frame.pieces.find(
      (piece) => piece.seat === showing.chosen && !piece.tags?.includes("dead"),
    );
    if (own) this.viewport.follow(placeOf(own), showing.chosen !== was?.showing.chosen);
    this.#shown = { layout, frame, showing };
    this.surface.redraw();
  }

  /**
   * Points a cell out, or none.
   * @param {?Point} cell
   * @returns {void}
   */
  light(cell) {
    this.#lit = cell;
    this.surface.canvas.dataset.lit = cell?.join() ?? "";
    this.surface.redraw();
  }

  /**
   * The cell under the pointer, which may be off the board.
   * @param {MouseEvent} event
   * @returns {Point}
   */
  cellAt({ offsetX, offsetY }) {
    const { size, x, y } = this.#grid;
    const [across, down] = [offsetX * devicePixelRatio - x, offsetY * devicePixelRatio - y];
    return [Math.floor(across / size), Math.floor(down / size)];
  }

  /** @type {(pen: Pen, width: number, height: number) => void} */
  #paint(pen, width, height) {
    if (!this.#shown) return;
    const { layout, frame, showing } = this.#shown;
    const bounds = showing.window ?? { left: 0, top: 0, ...layout };
    const { size, x, y } = this.viewport.lay([bounds.width, bounds.height], [width, height]);
    this.surface.canvas.classList.toggle("zoomed", this.viewport.zoom > 1);
    this.#grid = { size, x: x - bounds.left * size, y: y - bounds.top * size };

    pen.roundRect(x, y, size * bounds.width, size * bounds.height, size / 4);
    pen.fillStyle = ink("floor");
    pen.fill();
    pen.clip();
    pen.setTransform(size, 0, 0, size, this.#grid.x, this.#grid.y);
    /** @type {(place: Point, draw: () => void) => void} */
    const at = ([column, row], draw) => {
      pen.save();
      pen.translate(column + 0.5, row + 0.5);
      pen.beginPath();
      draw();
      pen.restore();
    };

    const view = viewOf(layout, frame, showing.chosen);
    if (view) {
      pen.fillStyle = ink("sight");
      pen.fillRect(view.left, view.top, view.width, view.height);
    }
    const cells = frame.players[showing.fog ?? -1]?.fog ?? frame.cells;
    /** @type {(first: number, count: number, corner: number, pixels: number) => number[]} */
    const inSight = (first, count, corner, pixels) => [
      first + Math.max(0, Math.floor(-corner / size)),
      first + Math.min(count, Math.ceil((pixels - corner) / size)),
    ];
    const [left, right] = inSight(bounds.left, bounds.width, x, width);
    const [top, bottom] = inSight(bounds.top, bounds.height, y, height);
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const inside = column >= 0 && column < layout.width && row >= 0 && row < layout.height;
        const look = layout.looks[inside ? cells[row * layout.width + column] : "#"];
        if (!look) continue;
        if (look.shape === "wall" || look.shape === "fog" || size < SMALL_CELL) {
          pen.fillStyle = ink(look.color);
          pen.fillRect(column, row, 1, 1);
        } else {
          at([column, row], () => drawLook(pen, look));
        }
      }
    }
    showing.overlay?.(pen, at);

    const time = this.#lasts ? Math.min(1, (performance.now() - this.#began) / this.#lasts) : 1;
    for (const effect of frame.effects ?? []) {
      at(effect.from, () => game.drawEffect?.(pen, effect, time));
    }
    for (const piece of frame.pieces) {
      if (showing.fog != null && piece.unseen === showing.fog) continue;
      const { color } = frame.players[piece.seat];
      const { at: place, scale, burst } = poseOf(piece, this.#before, time);
      if (burst) at(burst.at, () => drawBurst(pen, color, burst.spread));
      at(place, () => {
        const zoom = scale * Math.max(1, (2 * SMALL_CELL) / size);
        pen.scale(zoom, zoom);
        drawPiece(
          pen,
          piece,
          color,
          piece.path.length > 1 ? Math.abs(Math.cos(time * Math.PI)) : 1,
        );
      });
    }
    if (this.#lit) {
      at(this.#lit, () => {
        tile(pen, 1.06, 0.18);
        pen.strokeStyle = ink("lit");
        pen.lineWidth = 0.16;
        pen.stroke();
      });
    }
    if (time < 1) this.surface.redraw();
  }
}

/**
 * The ring of a collision, which stays faintly until the next turn.
 * @type {(pen: Pen, color: string, spread: number) => void}
 */
function drawBurst(pen, color, spread) {
  disc(pen, 0.3 + 0.5 * spread);
  pen.globalAlpha = 1 - 0.6 * spread;
  pen.setLineDash([0.16, 0.12]);
  pen.strokeStyle = ink(color);
  pen.lineWidth = 0.14;
  pen.stroke();
}
