// The trace and the command line of the chosen agent.

import { byId } from "./dom.js";
import { Trace } from "./trace.js";

/** @import { Lab } from "./lab.js" */

const MAX_HISTORY = 200;
/** Soar's `stop` and its usual aliases, which must not wait for the run that they are to end. */
const STOP = /^(stop|stop-soar|ss|interrupt|soar\s+stop)$/;

/** @type {(lab: Lab) => void} */
export function mountConsole(lab) {
  const command = byId("command", HTMLTextAreaElement);
  const watch = byId("watch", HTMLSelectElement);
  const trace = new Trace(lab, (identifier) => {
    // A command would be executed in the present, and so take the page there.
    if (lab.turn !== null) lab.inspect(identifier);
    else if (lab.hasAgent) execute(`print ${identifier}`);
  });

  /** @type {(line: string) => void} */
  const execute = (line) => {
    trace.showEnd();
    if (STOP.test(line)) lab.stop(lab.view.host ? "end-run" : "stop");
    else lab.send("execute", { name: lab.player?.name, line });
  };
  watch.onchange = () => execute(`watch ${watch.value}`);
  keepHistory(command, execute);

  let shownLevel = NaN;
  lab.onChange(() => {
    command.disabled = watch.disabled = !lab.hasAgent;
    const level = lab.seated?.watchLevel ?? 0;
    if (level !== shownLevel) watch.value = String(level);
    shownLevel = level;
    trace.update();
  });
}

/** @type {(field: HTMLTextAreaElement, execute: (line: string) => void) => void} */
function keepHistory(field, execute) {
  /** @type {string[]} */
  let history = JSON.parse(sessionStorage.getItem("history") ?? "[]");
  let place = history.length;
  let draft = "";
  const fit = () => (field.rows = field.value.split("\n").length);
  field.oninput = fit;
  field.onkeydown = (event) => {
    // Among the lines of a pasted rule, the arrows move the cursor.
    const isOnFirstLine = !field.value.slice(0, field.selectionStart).includes("\n");
    const isOnLastLine = !field.value.slice(field.selectionEnd).includes("\n");
    const shift = { ArrowUp: isOnFirstLine && -1, ArrowDown: isOnLastLine && 1 }[event.key];
    const line = field.value.trim();
    if (shift) {
      event.preventDefault();
      if (place === history.length) draft = field.value;
      place = Math.max(0, Math.min(place + shift, history.length));
      field.value = history[place] ?? draft;
    } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      if (!line) return;
      history = [...history.filter((old) => old !== line), line].slice(-MAX_HISTORY);
      sessionStorage.setItem("history", JSON.stringify(history));
      place = history.length;
      field.value = "";
      execute(line);
    }
    fit();
  };
}
