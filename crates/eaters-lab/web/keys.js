// The keys that work anywhere outside a field.

import { ask } from "./dialog.js";
import { byId, element, isTyping } from "./dom.js";
import { extras } from "./game/lab.js";
import { mountHuman } from "./human.js";

/** @import { Lab } from "./lab.js" */

const HELP = [
  ["Space", "Run or stop"],
  ["S", "Step"],
  ["R", "Reset"],
  ["N", "New player"],
  ["L", "Reload the chosen agent"],
  ["1 to 7", "Choose a player"],
  ["[ and ]", "One turn back or forward in the timeline"],
  ["Z", "Zoom in on the board; with Shift, out"],
  ["C", "Go to the command line, where ↑ and ↓ recall commands"],
  ["/", "Search the trace"],
  ["Esc", "Leave a field for the board"],
  ["D", "Hide or show the debugger"],
  ...(extras.keys?.help ?? []),
];

/** @type {Record<string, string | undefined>} */
const BUTTONS = { s: "step", r: "reset", n: "new", l: "reload", d: "lecture", "?": "help" };
/** @type {Record<string, string | undefined>} */
const FIELDS = { c: "command", "/": "search" };

/** @type {(lab: Lab) => void} */
export function mountKeys(lab) {
  mountHuman(lab);
  byId("help").onclick = () => {
    const rows = HELP.flatMap(([keys, action]) => [
      element("dt", {}, element("kbd", {}, keys)),
      element("dd", {}, action),
    ]);
    ask("Keys", [element("dl", {}, ...rows)]);
  };
  addEventListener("keydown", (event) => {
    if (!event.defaultPrevented && !document.querySelector("dialog[open]") && handleKey(lab, event))
      event.preventDefault();
  });
}

/** @type {(way: string) => ?HTMLElement} */
const zoomButton = (way) => document.querySelector(`#game [aria-label="Zoom ${way}"]`);

/** @type {(lab: Lab, event: KeyboardEvent) => boolean} */
function handleKey(lab, event) {
  const { key, target, repeat, shiftKey } = event;
  const isField = target instanceof Element && target.matches("input, select, textarea");
  if (key === "Escape" && isField) byId("board").focus();
  if (isTyping(event)) return false;

  const button = BUTTONS[key.toLowerCase()];
  const field = FIELDS[key.toLowerCase()];
  const player = /^[1-7]$/.test(key) && lab.view.frame.players[Number(key) - 1];
  const leap = { "[": -1, "]": 1 }[key];
  if (key === " " && !(target instanceof Element && target.matches("button, [type=checkbox]"))) {
    if (!repeat) byId(lab.view.running || lab.replayTimer ? "stop" : "run").click();
  } else if (button) {
    if (!repeat || button === "step") byId(button).click();
  } else if (key.toLowerCase() === "z") zoomButton(shiftKey ? "out" : "in")?.click();
  else if (field) byId(field).focus();
  else if (player) lab.choose(player.name);
  else if (leap) lab.seek((lab.turn ?? lab.view.last) + leap);
  else return false;
  return true;
}
