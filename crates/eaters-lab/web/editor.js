// The map editor, which paints the letters of a drawn map.

import { call } from "./api.js";
import { Board } from "./board.js";
import { swatch } from "./captions.js";
import { ask, labelled, numberField } from "./dialog.js";
import { byId, element } from "./dom.js";
import { saveTest } from "./save-test.js";
import { Sketch } from "./sketch.js";
import { zoomControls } from "./zoom.js";

/** @import { Lab } from "./lab.js" */
/** @import { Drawings } from "./page.js" */
/** @import { Piece, Stage } from "./scene.js" */
/** @import { Point } from "./motion.js" */

/** @typedef {{brushes: string, maxSide: number}} Letters A game's brushes, and its largest map. */

/** A start, which may face east, south, west or north. */
const STARTS = "@>v<^";
const FACINGS = ["east", "south", "west", "north"];
const START = { name: "", label: "", color: "green", mark: "", score: 0, did: "" };
/** @type {Record<string, Point | undefined>} */
const MOVES = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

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
  lab.onChange(() => ([edit.disabled, save.disabled] = [!lab.isLive, !lab.role]));
}

/** @type {(lab: Lab, letters: Letters) => Promise<void>} */
async function editMap(lab, letters) {
  const { palette } = lab.facts;
  if (!palette) return;
  /** @type {Drawings} */
  const opened = await call("drawings", { turn: lab.turn });
  const sketch = new Sketch(opened.map);
  const draft = JSON.parse(sessionStorage.getItem("draft") ?? "null");
  if (draft) sketch.replace(draft.text);
  // A drawing of another map is not lost either: Redo brings it back.
  const isDraftOfThis = draft?.of === opened.map;
  if (!isDraftOfThis) sketch.go(-1);
  const kept = isDraftOfThis
    ? "This is the drawing that you left unsaved. Undo goes back to the map."
    : "Redo brings back the drawing that you left unsaved.";

  const ariaLabel = "The map. Arrow keys move, and a brush's letter paints.";
  const canvas = element("canvas", { tabIndex: 0, ariaLabel });
  const board = new Board(canvas);
  const brushes = brushesOf(palette, letters.brushes);
  const [width, height] = [0, 0].map(() => numberField("", 1, letters.maxSide));
  const usualName = (lab.view.map === UNSAVED && meantFor) || "my-map.txt";
  const file = element("input", { value: opened.file ?? usualName });

  /** @type {(label: string, deed: () => void) => HTMLButtonElement} */
  const tool = (label, deed) =>
    element("button", { type: "button", onclick: () => edit(deed) }, label);
  const [undo, redo] = [tool("Undo", () => sketch.go(-1)), tool("Redo", () => sketch.go(1))];
  const show = () => {
    showSketch(board, palette, sketch.rows);
    [width.value, height.value] = [sketch.rows[0].length, sketch.rows.length].map(String);
    // A button that is disabled would drop the keyboard's focus, and with it the shortcuts.
    [undo.ariaDisabled, redo.ariaDisabled] = [-1, 1].map((steps) => String(!sketch.canGo(steps)));
  };
  /** @type {(deed: () => void) => void} */
  const edit = (deed) => {
    deed();
    show();
    if (sketch.text === opened.map) sessionStorage.removeItem("draft");
    else sessionStorage.setItem("draft", JSON.stringify({ of: opened.map, text: sketch.text }));
  };
  /** @type {(keep: boolean) => void} */
  const resize = (keep) => {
    const [across, down] = [width.valueAsNumber, height.valueAsNumber];
    const isSame = across === sketch.rows[0].length && down === sketch.rows.length;
    const fits = [width, height].every((side) => side.valueAsNumber >= 3 && side.reportValidity());
    if (fits && !(keep && isSame)) sketch.resize(across, down, keep);
  };
  width.onchange = height.onchange = () => edit(() => resize(true));
  listen(sketch, board, brushes, edit);

  /** @type {(map: string, drawing?: string) => Promise<void>} */
  const play = async (map, drawing) => {
    await call("reset", { seed: lab.view.seed, map, drawing });
    meantFor = file.value;
    sessionStorage.removeItem("draft");
  };
  let doomed = opened.file;
  const save = async () => {
    const replace = doomed === file.value;
    /** @type {?string} */
    const map = await call("save-map", { file: file.value, drawing: sketch.text, replace });
    doomed = file.value;
    if (!map) throw new Error(`${file.value} exists already. Save again to replace it.`);
    await play(map);
  };
  const tools = [
    undo,
    redo,
    tool("Clear", () => resize(false)),
    tool("Copy the game's board", () => sketch.replace(opened.board)),
    zoomControls(board),
  ];
  const fields = [labelled("Width", width), labelled("Height", height), labelled("File", file)];
  const content = [
    draft && element("p", { className: "hint" }, kept),
    element("div", { className: "easel" }, element("div", { className: "frame" }, canvas), brushes),
    element("div", { className: "strip" }, ...tools),
    element("div", { className: "pair" }, ...fields),
  ];
  const dialog = ask("Edit map", content, {
    "Save and play": save,
    "Play without saving": () => play(UNSAVED, sketch.text),
  });
  dialog.classList.add("wide");
  dialog.onkeydown = (event) => {
    const { key, target, ctrlKey, metaKey, shiftKey } = event;
    const steps = (ctrlKey || metaKey) && { z: shiftKey ? 1 : -1, y: 1 }[key.toLowerCase()];
    if (target === file || !(steps || (key === "Enter" && target instanceof HTMLInputElement)))
      return;
    event.preventDefault();
    edit(() => (steps ? sketch.go(steps) : resize(true)));
  };
  show();
}

/** @type {(board: Board, palette: Stage, rows: string[]) => void} */
function showSketch(board, palette, rows) {
  const [cells, width] = [rows.join(""), rows[0].length];
  /** @type {Piece[]} */
  const pieces = [...cells.matchAll(new RegExp(`[${STARTS}]`, "g"))].map(({ index }, i) => ({
    seat: 0,
    mark: String(i + 1),
    path: [[index % width, Math.floor(index / width)]],
    facing: Math.max(0, STARTS.indexOf(cells[index]) - 1),
  }));
  const stage = { ...palette, width, height: rows.length };
  board.show(stage, { turn: 0, cells, pieces, players: [START], counts: [] });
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
