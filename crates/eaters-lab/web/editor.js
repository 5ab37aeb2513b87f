// The map editor, which paints the letters of a drawn map.

import { call } from "./api.js";
import { Board } from "./board.js";
import { swatch } from "./captions.js";
import { ask, labelled, numberField } from "./dialog.js";
import { byId, element } from "./dom.js";
import { saveTest } from "./save-test.js";

/** @import { Lab } from "./lab.js" */
/** @import { Piece, Stage } from "./scene.js" */
/** @import { Point } from "./motion.js" */

/** @typedef {{brushes: string, maxSide: number}} Letters A game's brushes, and its largest map. */

/** A start, which may face east, south, west or north. */
const STARTS = "@>v<^";
const FACINGS = ["east", "south", "west", "north"];
const START = { name: "", label: "", color: "green", mark: "", score: 0, did: "" };
/** @type {Record<string, Point | undefined>} */
const MOVES = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

class Drawing {
  /**
   * @param {string} text
   * @param {Stage} palette
   */
  constructor(text, palette) {
    this.rows = text
      .trim()
      .split("\n")
      .map((row) => [...row]);
    this.palette = palette;
    this.canvas = element("canvas", {
      tabIndex: 0,
      ariaLabel: "The map. Arrow keys move, and a brush's letter paints.",
    });
    this.board = new Board(this.canvas);
  }

  /** @returns {string} */
  get text() {
    return this.rows.map((row) => `${row.join("")}\n`).join("");
  }

  /** @type {(cell: Point, letter: string) => void} */
  paint([x, y], letter) {
    if (this.rows[y]?.[x]) this.rows[y][x] = letter;
    this.show();
  }

  /**
   * Keeps what fits inside the border, and draws the border anew.
   * @type {(width: number, height: number, keep?: boolean) => void}
   */
  resize(width, height, keep = true) {
    const inside = this.rows.slice(0, keep ? -1 : 0).map((row) => row.slice(0, -1));
    /** @type {(x: number, y: number) => string} */
    const letter = (x, y) => (x % (width - 1) && y % (height - 1) ? (inside[y]?.[x] ?? ".") : "#");
    this.rows = Array.from({ length: height }, (_, y) =>
      Array.from({ length: width }, (_, x) => letter(x, y)),
    );
    this.show();
  }

  /** @returns {void} */
  show() {
    const [cells, width] = [this.rows.flat(), this.rows[0].length];
    const starts = cells.flatMap((letter, index) => (STARTS.includes(letter) ? [index] : []));
    /** @type {Piece[]} */
    const pieces = starts.map((at, i) => ({
      seat: 0,
      mark: String(i + 1),
      path: [[at % width, Math.floor(at / width)]],
      facing: Math.max(0, STARTS.indexOf(cells[at]) - 1),
    }));
    const stage = { ...this.palette, width, height: this.rows.length };
    this.board.show(stage, { turn: 0, cells, pieces, players: [START], counts: [] });
  }
}

/**
 * Adds the buttons of a game whose maps can be drawn.
 * @type {(lab: Lab, letters: Letters) => void}
 */
export function mountMapTools(lab, letters) {
  const edit = element("button", { id: "edit-map", ariaLabel: "Edit map" }, "Edit…");
  const save = element("button", { id: "save-test" }, "Save position as a test…");
  edit.onclick = () => lab.attempt(() => editMap(lab, letters));
  save.onclick = () => saveTest(lab);
  byId("maps").append(edit);
  byId("key").after(save);
  lab.onChange(() => ([edit.disabled, save.disabled] = [!lab.isLive, !lab.role]));
}

/** @type {(lab: Lab, letters: Letters) => Promise<void>} */
async function editMap(lab, letters) {
  const { palette } = lab.facts;
  if (!palette) return;
  const drawing = new Drawing(await call("drawing", { turn: lab.turn }), palette);
  const brushes = brushesOf(palette, letters.brushes);
  listen(drawing, brushes);

  const [width, height] = [drawing.rows[0].length, drawing.rows.length].map((side) =>
    numberField(side, 1, letters.maxSide),
  );
  /** @type {(keep: boolean) => void} */
  const resize = (keep) => {
    if (![width, height].every((side) => side.valueAsNumber >= 3 && side.reportValidity())) return;
    drawing.resize(width.valueAsNumber, height.valueAsNumber, keep);
  };
  width.onchange = height.onchange = () => resize(true);
  const clear = element("button", { type: "button", onclick: () => resize(false) }, "Clear");
  const file = element("input", { value: "my-map.txt" });

  let doomed = "";
  const save = async () => {
    /** @type {?string} */
    const map = await call("save-map", {
      file: file.value,
      drawing: drawing.text,
      replace: doomed === file.value,
    });
    doomed = file.value;
    if (!map) throw new Error(`${file.value} exists already. Save again to replace it.`);
    await call("reset", { seed: lab.view.seed, map });
  };
  const play = () =>
    call("reset", { seed: lab.view.seed, map: "unsaved drawing", drawing: drawing.text });
  const easel = element(
    "div",
    { className: "easel" },
    element("div", { className: "frame" }, drawing.canvas),
    brushes,
  );
  const fields = element(
    "div",
    { className: "pair" },
    labelled("Width", width),
    labelled("Height", height),
    clear,
    labelled("File", file),
  );
  ask("Edit map", [easel, fields], {
    "Save and play": save,
    "Play without saving": play,
  }).classList.add("wide");
  drawing.show();
}

/** @type {(palette: Stage, letters: string) => HTMLElement} */
function brushesOf({ looks }, letters) {
  /** @type {Record<string, string | undefined>} */
  const names = { "#": "wall", ".": "empty", "@": "start" };
  FACINGS.forEach((way, i) => (names[STARTS[i + 1]] = `start facing ${way}`));
  const brushes = [...letters].map((letter) => {
    const radio = element("input", {
      type: "radio",
      name: "brush",
      value: letter,
      checked: letter === "#",
    });
    const look = STARTS.includes(letter)
      ? { shape: "large", color: START.color, label: null }
      : looks[letter];
    const sample = look ? swatch(look) : element("span", { className: "swatch" });
    return element(
      "label",
      {},
      radio,
      sample,
      names[letter] ?? look.label,
      element("kbd", {}, letter),
    );
  });
  return element("div", { role: "radiogroup", ariaLabel: "Brush" }, ...brushes);
}

/** @type {(drawing: Drawing, brushes: HTMLElement) => void} */
function listen(drawing, brushes) {
  const { canvas, board } = drawing;
  const radios = [...brushes.querySelectorAll("input")];
  const brush = () => radios.find(({ checked }) => checked)?.value ?? "#";
  /** @type {Point} */
  let cursor = [1, 1];
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = canvas.onpointermove = (event) => {
    const cell = board.cellAt(event);
    if (drawing.rows[cell[1]]?.[cell[0]]) board.light((cursor = cell));
    if (event.buttons) drawing.paint(cell, event.buttons === 2 ? "." : brush());
  };
  canvas.onkeydown = (event) => {
    const [move, radio] = [MOVES[event.key], radios.find(({ value }) => value === event.key)];
    if (!move && !radio && event.key !== " ") return;
    event.preventDefault();
    if (radio) radio.checked = true;
    const [x, y] = move ? [cursor[0] + move[0], cursor[1] + move[1]] : cursor;
    if (drawing.rows[y]?.[x]) cursor = [x, y];
    if (!move || event.shiftKey) drawing.paint(cursor, brush());
    board.light(cursor);
  };
}
