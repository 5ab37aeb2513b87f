// The trace and the command line of the chosen agent.

import { call, coalesced } from "./api.js";
import { byId, element, fill } from "./dom.js";

/** @import { Lab } from "./lab.js" */
/** @import { Excerpt, Passage } from "./page.js" */

const LINES = 300;
const SCREENFUL = 50;
const MAX_HISTORY = 200;
const IDENTIFIER = /\b[A-Z]\d+\b/;
/** Soar's `stop` and its usual aliases, which must not wait for the run that they are to end. */
const STOP = /^(stop|stop-soar|ss|interrupt|soar\s+stop)$/;

/** @type {(lab: Lab) => void} */
export function mountConsole(lab) {
  const [search, command] = [
    byId("search", HTMLInputElement),
    byId("command", HTMLTextAreaElement),
  ];
  const [scroller, trace, watch] = [
    byId("scroller"),
    byId("trace"),
    byId("watch", HTMLSelectElement),
  ];
  let lines = LINES;
  /** @type {Map<string, HTMLElement>} */
  let shown = new Map();
  let subject = "";
  let level = NaN;
  /** Whether the reader is at the end, and so is kept there. */
  let follows = true;
  let [top, height] = [0, 0];
  const follow = () => {
    if (follows) scroller.scrollTop = scroller.scrollHeight;
    [top, height] = [scroller.scrollTop, scroller.scrollHeight];
  };
  scroller.onscroll = () => {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    if (scrollHeight - scrollTop - clientHeight < 30) follows = true;
    else if (scrollTop < top && scrollHeight === height) follows = false;
  };
  new ResizeObserver(follow).observe(scroller);

  const update = coalesced(
    async () => {
      // At full speed nobody can read more than a screenful, and drawing more would hold up Stop.
      const isBlur = lab.view.running && lab.view.settings.pace === 0 && follows;
      const wanted = {
        name: lab.view.replay ? "" : (lab.role?.name ?? ""),
        turn: lab.turn,
        search: search.value,
      };
      const next = JSON.stringify([wanted, lab.view.gameId]);
      const isNew = next !== subject;
      if (isNew) [subject, lines, follows] = [next, LINES, true];
      /** @type {Excerpt} */
      const { passages, more, forgotten } = await call("trace", {
        ...wanted,
        lines: isBlur ? SCREENFUL : lines,
      });

      // Passages that are there already stay, and with them the selection and the reader's place.
      const before = isNew ? new Map() : shown;
      shown = new Map(
        passages.map((passage) => {
          const key = `${passage.id} ${passage.text.length}`;
          return [key, before.get(key) ?? paragraph(passage, wanted.search)];
        }),
      );
      const kept = new Set(shown.values());
      for (const old of [...trace.children])
        if (!kept.has(/** @type {HTMLElement} */ (old))) old.remove();
      [...kept].forEach(
        (it, i) => trace.children[i] === it || trace.insertBefore(it, trace.children[i]),
      );

      byId("earlier").hidden = !more;
      byId("trace-note").textContent = noteOn(lab, passages, forgotten, wanted.search);
      follow();
    },
    () => lab.rest,
  );

  /** @type {(line: string) => void} */
  const execute = (line) => {
    search.value = "";
    follows = true;
    if (STOP.test(line)) lab.stop();
    else lab.send("execute", { name: lab.role?.name, line });
  };
  search.oninput = update;
  watch.onchange = () => execute(`watch ${watch.value}`);
  byId("earlier").onclick = () => {
    [lines, follows] = [2 * lines, false];
    update();
  };
  trace.onclick = trace.oncontextmenu = (event) => {
    if (!(event.target instanceof HTMLElement && event.target.matches(".id") && lab.hasAgent))
      return;
    event.preventDefault();
    execute(`print ${event.target.textContent}`);
  };
  keepHistory(command, execute);

  lab.onChange(() => {
    fill(byId("traced"), lab.role ? `Trace of ${lab.role.name}` : "Trace");
    command.disabled = watch.disabled = !lab.hasAgent;
    const now = lab.condition?.watchLevel ?? 0;
    if (now !== level) watch.value = String((level = now));
    update();
  });
}

/** @type {(lab: Lab, passages: Passage[], forgotten: ?number, search: string) => string} */
function noteOn(lab, passages, forgotten, search) {
  if (forgotten !== null) return `The trace up to turn ${forgotten} is no longer kept.`;
  if (passages.length > 0) return "";
  if (search) return "No line holds that.";
  if (lab.hasAgent && !lab.role?.label)
    return "This agent has no rules yet. Press Open, or type a Soar command below.";
  return lab.view.replay ? "A replay has no traces." : "A Soar agent's trace appears here.";
}

/**
 * Soar double-spaces its phases, and indents substates until nothing else fits on the line.
 * @type {(trace: string) => string}
 */
const tightened = (trace) => {
  const room = document.body.classList.contains("no-board") ? 36 : 12;
  const tooDeep = new RegExp(`: {${room + 4},}`, "g");
  return trace.replace(/\n\n(?=--- )/g, "\n").replace(tooDeep, `:${" ".repeat(room)}… `);
};

/** @type {(passage: Passage, search: string) => HTMLElement} */
function paragraph({ origin, text, turn }, search) {
  const escaped = search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = search ? new RegExp(`(${escaped})`, "i") : new RegExp(`(${IDENTIFIER.source})`);
  const pieces = (origin === "soar" ? tightened(text) : text).split(pattern).map((piece, i) => {
    if (i % 2 === 0) return piece;
    return search ? element("mark", {}, piece) : element("span", { className: "id" }, piece);
  });
  return element("pre", { className: origin, title: `Turn ${turn}` }, ...pieces);
}

/** @type {(field: HTMLTextAreaElement, execute: (line: string) => void) => void} */
function keepHistory(field, execute) {
  /** @type {string[]} */
  let history = JSON.parse(sessionStorage.getItem("history") ?? "[]");
  let [place, draft] = [history.length, ""];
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
      [place, field.value] = [history.length, ""];
      execute(line);
    }
    fit();
  };
}
