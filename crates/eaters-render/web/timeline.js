// The timeline: a slider over every turn, laid on the chart of the scores.

import { element } from "./dom.js";
import { disc, drawMark } from "./shapes.js";
import { Surface, ink } from "./surface.js";

/** @import { Pen } from "./shapes.js" */
/** @import { Series } from "./frame.js" */

/**
 * @typedef {object} Span
 * @property {number} turn The one on show.
 * @property {number} last
 * @property {Series[]} series
 * @property {number[]} [flags] The turns on which something went wrong.
 */

/** Half the width of the slider's thumb in theme.css, by which its track is inset. */
const INSET = 10;
const DASHES = [[], [6, 3], [2, 2], [9, 3, 2, 3], [4, 4], [12, 3], [1, 4]];

export class Timeline {
  /** @type {Span} */
  #span = { turn: 0, last: 0, series: [] };
  #held = false;
  /** The scores at the bottom and the top of the chart. */
  #scale = [0, 10];

  /**
   * @param {HTMLElement} parent
   * @param {(turn: number) => void} seek
   */
  constructor(parent, seek) {
    /** @type {(text: string, label: string, turn: () => number) => HTMLButtonElement} */
    const button = (text, label, turn) => {
      const onclick = () => seek(Math.max(0, Math.min(turn(), this.#span.last)));
      return element("button", { ariaLabel: label, title: label, onclick }, text);
    };
    const canvas = element("canvas", { role: "img" });
    this.slider = element("input", {
      type: "range",
      max: "0",
      ariaLabel: "Timeline",
      oninput: () => seek(this.slider.valueAsNumber),
      onpointerdown: () => (this.#held = true),
    });
    addEventListener("pointerup", () => (this.#held = false));
    this.surface = new Surface(canvas, (pen, width, height) => this.#paint(pen, width, height));
    parent.classList.add("timeline");
    parent.append(
      button("‹", "Previous turn", () => this.#span.turn - 1),
      element("div", {}, canvas, this.slider),
      button("›", "Next turn", () => this.#span.turn + 1),
    );
  }

  /**
   * @param {Span} span
   * @returns {void}
   */
  show(span) {
    this.#span = span;
    if (!this.#held) {
      this.slider.max = String(span.last);
      this.slider.value = String(span.turn);
    }
    const scores = span.series.flatMap(({ points }) => points.map(([, score]) => score));
    const leastTop = scores.every(Number.isInteger) ? 10 : 1;
    this.#scale = [Math.min(0, ...scores), Math.max(leastTop, ...scores)];
    this.surface.canvas.ariaLabel = `Scores over time, from ${this.#scale.join(" to ")} points`;
    this.slider.ariaValueText = `turn ${span.turn} of ${span.last}`;
    this.surface.redraw();
  }

  /** @type {(pen: Pen, width: number, height: number) => void} */
  #paint(pen, width, height) {
    const { turn, last, series, flags = [] } = this.#span;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const [right, bottom] = [width / devicePixelRatio - INSET, height / devicePixelRatio - INSET];
    const [low, high] = this.#scale;
    /** @type {(turn: number) => number} */
    const x = (turn) => INSET + ((right - INSET) * turn) / Math.max(1, last);
    /** @type {(score: number) => number} */
    const y = (score) => bottom - ((bottom - INSET) * (score - low)) / (high - low);

    pen.fillStyle = ink("line");
    for (const score of [low, 0, high]) pen.fillRect(INSET, Math.round(y(score)), right - INSET, 1);
    pen.fillStyle = ink("muted");
    pen.font = `${Math.max(11, bottom / 8)}px system-ui, sans-serif`;
    pen.textBaseline = "top";
    pen.fillText(
      high === 1 ? "1 point" : `${Number(high.toFixed(3))} points`,
      INSET + 4,
      INSET + 4,
    );
    pen.textBaseline = "bottom";
    if (low < 0) pen.fillText(`${low} points`, INSET + 4, bottom - 2);
    pen.fillStyle = ink("warning");
    for (const flag of flags) pen.fillRect(x(Math.min(flag, last)) - 2, bottom + 2, 4, INSET - 2);
    pen.fillStyle = ink("accent");
    pen.fillRect(x(turn) - 1, 0, 2, bottom + INSET);

    for (const [index, { color, points }] of series.entries()) {
      pen.beginPath();
      for (const [turn, score] of points) pen.lineTo(x(turn), y(score));
      pen.setLineDash(DASHES[index % DASHES.length]);
      pen.strokeStyle = ink(color);
      pen.lineWidth = 2;
      pen.stroke();
    }
    for (const { color, mark, points } of series) {
      const point = points.findLast(([at]) => at <= turn);
      if (!point) continue;
      pen.save();
      const hasLeft = point === points.at(-1) && point[0] < turn;
      pen.globalAlpha = hasLeft ? 0.45 : 1;
      pen.translate(x(point[0]), y(point[1]));
      pen.beginPath();
      disc(pen, 8);
      pen.fillStyle = ink(color);
      pen.fill();
      pen.fillStyle = ink(color === "yellow" ? "on-yellow" : "on-color");
      drawMark(pen, mark, 11);
      pen.restore();
    }
  }
}
