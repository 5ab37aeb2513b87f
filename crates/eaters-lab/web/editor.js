// The map editor, which paints the letters of a drawn map.

import { call } from "./api.js";
import { Board } from "./board.js";
import { swatch } from "./captions.js";
import { ask, labelled, numberField } from "./dialog.js";
import { byId, element } from "./dom.js";
import { drafts, dropDraft, keepDraft } from "./drafts.js";
import { saveTest } from "./save-test.js";
import { Sketch } from "./sketch.js";
import { zoomControls } from "./zoom.js";

/** @import { Lab } from "./lab.js" */
/** @import { Drawings } from "./page.js" */
/** @import { Piece, BoardLayout } from "./frame.js" */
/** @import { Point } from "./motion.js" */

/** @typedef {{brushes: string, maxSide: number}} Letters A game's brushes, and its largest map. */

/** A start, which may face east, south, west or north. */
const STARTS = "@>v<^";
const FACINGS = ["east", "south", "west", "north"];
const START = { name: "", label: "", color: "green", mark: "", score: 0, did: "" };
/** @type {Record<string, Point | undefined>} */
const MOVES = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

/** A border needs a cell inside it. */
const MIN_SIDE = 3;

const UNSAVED = "unsaved drawing";

/** The file that the latest drawing was meant for, which playing it unsaved does not forget. */
let meantFor = "";

/**
 * Adds the buttons of a game whose maps can be drawn.
 * @type {(lab: Lab, letters: Letters) => void}
 */
export function mountMapTools(lab, letters) {
  const edit = element("button", { id: "edit-map", ariaLabel: "Edit map" }, "Edit…");
  const save = element("button", { id: "save-test" }, "Save position as a test…");
  edit.onclick = () => lab.attempt(() => editMap(lab, letters));
  save.onclick = () => lab.attempt(() => saveTest(lab));
  byId("maps").append(edit);
  byId("key").after(save);
  lab.onChange(() => {
    edit.disabled = !lab.isLive;
    save.disabled = !lab.player;
  });
}

/** @type {(lab: Lab, letters: Letters) => Promise<void>} */
async function editMap(lab, letters) {
  const { palette } = lab.facts;
  if (!palette) return;
  new Editor(lab, letters, palette, await call("drawings", { turn: lab.turn })).open();
}

class Editor {
  #lab;
  #palette;
  #opened;
  #sketch;
  #canvas = element("canvas", {
    tabIndex: 0,
    ariaLabel: "The map. Arrow keys move, and a brush's letter paints.",
  });
  #board = new Board(this.#canvas);
  #brushes;
  #width;
  #height;
  #file;
  #limits = element("small", { className: "trouble", role: "status" });
  #undo = this.#tool("Undo", () => this.#sketch.go(-1));
  #redo = this.#tool("Redo", () => this.#sketch.go(1));
  /** @type {?string} The file that may be replaced: the map's own, or one that was warned of. */
  #replaceable;

  /**
   * @param {Lab} lab
   * @param {Letters} letters
   * @param {BoardLayout} palette
   * @param {Drawings} opened
   */
  constructor(lab, letters, palette, opened) {
    this.#lab = lab;
    this.#palette = palette;
    this.#opened = opened;
    this.#sketch = new Sketch(opened.map);
    this.#brushes = brushesOf(palette, letters.brushes);
    this.#width = numberField("", 1, letters.maxSide);
    this.#height = numberField("", 1, letters.maxSide);
    const usualName = (lab.view.map === UNSAVED && meantFor) || "my-map.txt";
    this.#file = element("input", { value: opened.file ?? usualName });
    this.#replaceable = opened.file;
  }

  /** @returns {void} */
  open() {
    const dialog = ask("Edit map", [...this.#restoreDrafts(), ...this.#parts()], {
      "Save and play": () => this.#save(),
      "Play without saving": () => this.#play(UNSAVED, this.#sketch.text),
    });
    dialog.classList.add("wide");
    dialog.onkeydown = (event) => this.#handleKey(event);
    this.#width.onchange = this.#height.onchange = () => this.#edit(() => this.#resize(true));
    listen(this.#sketch, this.#board, this.#brushes, (deed) => this.#edit(deed));
    this.#show();
  }

  /** @returns {HTMLElement[]} */
  #parts() {
    const frame = element("div", { className: "frame" }, this.#canvas);
    const tools = [
      this.#undo,
      this.#redo,
      this.#tool("Clear", () => this.#resize(false)),
      this.#tool("Copy the game's board", () => this.#sketch.replace(this.#opened.board)),
      zoomControls(this.#board),
      this.#limits,
    ];
    const fields = [
      labelled("Width", this.#width),
      labelled("Height", this.#height),
      labelled("File", this.#file),
    ];
    return [
      element("div", { className: "easel" }, frame, this.#brushes),
      element("div", { className: "strip" }, ...tools),
      element("div", { className: "pair" }, ...fields),
    ];
  }

  /** @type {(label: string, deed: () => void) => HTMLButtonElement} */
  #tool(label, deed) {
    return element("button", { type: "button", onclick: () => this.#edit(deed) }, label);
  }

  /** @returns {HTMLElement[]} What to say of the drawings that were left unsaved. */
  #restoreDrafts() {
    const notes = [];
    const own = drafts().find(({ of }) => of === this.#opened.map);
    if (own) {
      this.#sketch.replace(own.text);
      const text = "This is the drawing that you left unsaved. Undo goes back to the map.";
      notes.push(element("p", { className: "hint" }, text));
    }
    const others = drafts().filter(
      ({ text }) => text !== this.#sketch.text && text !== this.#opened.map,
    );
    const buttons = others.toReversed().map(({ text }) => {
      const { rows } = new Sketch(text);
      const button = this.#tool(`${rows[0].length} × ${rows.length}`, () =>
        this.#sketch.replace(text),
      );
      button.title = "Bring this drawing back";
      return button;
    });
    if (buttons.length > 0)
      notes.push(
        element("div", { className: "strip drafts" }, "Other unsaved drawings:", ...buttons),
      );
    return notes;
  }

  /** @type {(deed: () => void) => void} */
  #edit(deed) {
    deed();
    this.#show();
    keepDraft({ of: this.#opened.map, text: this.#sketch.text });
  }

  /** @returns {void} */
  #show() {
    const sketch = this.#sketch;
    showSketch(this.#board, this.#palette, sketch.rows);
    this.#width.value = String(sketch.rows[0].length);
    this.#height.value = String(sketch.rows.length);
    // A button that is disabled would drop the keyboard's focus, and with it the shortcuts.
    this.#undo.ariaDisabled = String(!sketch.canGo(-1));
    this.#redo.ariaDisabled = String(!sketch.canGo(1));
  }

  /** @type {(keepsCells: boolean) => void} */
  #resize(keepsCells) {
    const { rows } = this.#sketch;
    const width = this.#width.valueAsNumber;
    const height = this.#height.valueAsNumber;
    const isSame = width === rows[0].length && height === rows.length;
    const most = Number(this.#width.max);
    const fits = [width, height].every(
      (side) => Number.isInteger(side) && side >= MIN_SIDE && side <= most,
    );
    this.#limits.textContent = fits
      ? ""
      : `The width and height are each from ${MIN_SIDE} to ${most}.`;
    if (fits && !(keepsCells && isSame)) this.#sketch.resize(width, height, keepsCells);
  }

  /** @type {(event: KeyboardEvent) => void} */
  #handleKey(event) {
    const { key, target, ctrlKey, metaKey, shiftKey } = event;
    if (target === this.#file) return;
    const steps = (ctrlKey || metaKey) && { z: shiftKey ? 1 : -1, y: 1 }[key.toLowerCase()];
    if (steps) this.#edit(() => this.#sketch.go(steps));
    else if (key === "Enter" && target instanceof HTMLInputElement)
      this.#edit(() => this.#resize(true));
    else return;
    event.preventDefault();
  }

  /** @returns {Promise<void>} */
  async #save() {
    const file = this.#file.value;
    const replace = file === this.#replaceable;
    /** @type {?string} */
    const map = await call("save-map", { file, drawing: this.#sketch.text, replace });
    this.#replaceable = file;
    if (!map) throw new Error(`${file} exists already. Save again to replace it.`);
    dropDraft(this.#sketch.text);
    await this.#play(map);
  }

  /** @type {(map: string, drawing?: string) => Promise<void>} */
  async #play(map, drawing) {
    await call("reset", { seed: this.#lab.view.seed, map, drawing });
    meantFor = this.#file.value;
  }
}

/** @type {(board: Board, palette: BoardLayout, rows: string[]) => void} */
function showSketch(board, palette, rows) {
  const cells = rows.join("");
  const width = rows[0].length;
  /** @type {Piece[]} */
  const pieces = [...cells.matchAll(new RegExp(`[${STARTS}]`, "g"))].map(({ index }, i) => ({
    seat: 0,
    mark: String(i + 1),
    path: [[index % width, Math.floor(index / width)]],
    facing: Math.max(0, STARTS.indexOf(cells[index]) - 1),
    // A plain start leaves the facing to chance.
    tags: cells[index] === "@" ? ["unturned"] : [],
  }));
  const layout = { ...palette, width, height: rows.length };
  board.show(layout, { turn: 0, cells, pieces, players: [START], counts: [] });
}

/** @type {(palette: BoardLayout, letters: string) => HTMLElement} */
function brushesOf({ looks }, letters) {
  /** @type {Record<string, string | undefined>} */
  const names = { "#": "wall", ".": "empty", "@": "start" };
  for (const [index, way] of FACINGS.entries()) names[STARTS[index + 1]] = `start facing ${way}`;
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

/** @type {(sketch: Sketch, board: Board, brushes: HTMLElement, edit: (deed: () => void) => void) => void} */
function listen(sketch, board, brushes, edit) {
  const { canvas } = board.surface;
  const radios = [...brushes.querySelectorAll("input")];
  const brush = () => radios.find(({ checked }) => checked)?.value ?? "#";
  /** @type {Point} */
  let cursor = [1, 1];
  /** @type {Point} Where the pointer was last seen, which may be off the map. */
  let trail = cursor;
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = canvas.onpointermove = (event) => {
    const cell = board.cellAt(event);
    if (event.type === "pointerdown") {
      canvas.setPointerCapture(event.pointerId);
      sketch.endStroke();
      trail = cell;
    }
    if (sketch.rows[cell[1]]?.[cell[0]]) board.light((cursor = cell));
    if (!event.buttons || !canvas.hasPointerCapture(event.pointerId)) return;
    edit(() => sketch.paint(trail, cell, event.buttons === 2 ? "." : brush()));
    trail = cell;
  };
  canvas.onkeydown = (event) => {
    const { key, shiftKey, ctrlKey, metaKey } = event;
    const [radio] = [key, key.toLowerCase()].flatMap((letter) =>
      radios.filter(({ value }) => value === letter),
    );
    const move = MOVES[key];
    const isShortcut = (ctrlKey || metaKey) && !event.altKey;
    if (isShortcut || (!move && !radio && key !== " ")) return;
    event.preventDefault();
    if (radio) radio.checked = true;
    const [x, y] = move ? [cursor[0] + move[0], cursor[1] + move[1]] : cursor;
    if (sketch.rows[y]?.[x]) cursor = [x, y];
    sketch.endStroke();
    if (!move || shiftKey) edit(() => sketch.paint(cursor, cursor, brush()));
    board.viewport.follow(cursor, true);
    board.light(cursor);
  };
}
