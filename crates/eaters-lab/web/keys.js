// The keys that work anywhere outside a field.

import { ask } from "./dialog.js";
import { byId, element, isTyping } from "./dom.js";
import { extras } from "./game/lab.js";

/** @import { Lab } from "./lab.js" */

const HELP = [
  ["Space", "Run or stop"],
  ["S", "Step"],
  ["R", "Reset"],
  ["N", "New player"],
  ["L", "Reload the chosen agent"],
  ["1 to 7", "Choose a player"],
  ["[ and ]", "One turn back or forward in the timeline"],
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

/** @type {(lab: Lab, event: KeyboardEvent) => boolean} */
function handleKey(lab, event) {
  const { key, target, ctrlKey, metaKey } = event;
  const isField = target instanceof Element && target.matches("input, select");
  const action = extras.keys?.actionOf(event, lab);
  if (
    action &&
    !isField &&
    !ctrlKey &&
    !metaKey &&
    lab.isLive &&
    lab.view.conditions.some(({ kind }) => kind === "human")
  ) {
    lab.send("press", { action });
    return true;
  }
  if (key === "Escape" && isField) byId("board").focus();
  if (isTyping(event)) return false;

  const [button, field] = [BUTTONS[key.toLowerCase()], FIELDS[key.toLowerCase()]];
  const player = /^[1-7]$/.test(key) && lab.view.scene.players[Number(key) - 1];
  const leap = lab.view.stage.width > 0 && { "[": -1, "]": 1 }[key];
  if (key === " " && !(target instanceof Element && target.matches("button, [type=checkbox]"))) {
    byId(lab.view.running || lab.player ? "stop" : "run").click();
  } else if (button) byId(button).click();
  else if (field) byId(field).focus();
  else if (player) lab.choose(player.name);
  else if (leap) lab.seek((lab.turn ?? lab.view.last) + leap);
  else return false;
  return true;
}
