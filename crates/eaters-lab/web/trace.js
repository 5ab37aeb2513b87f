// The chosen agent's trace, with its search box.

import { call, coalesced } from "./api.js";
import { byId, element, fill } from "./dom.js";

/** @import { Lab } from "./lab.js" */
/** @import { Excerpt, Passage } from "./page.js" */

const LINES = 300;
const SCREENFUL = 50;
/** A reader who is within this many pixels of the end is at the end. */
const NEAR_END = 30;
const IDENTIFIER = /\b[A-Z]\d+\b/;

export class Trace {
  #lab;
  #search = byId("search", HTMLInputElement);
  #scroller = byId("scroller");
  #list = byId("trace");
  /** How many of the last lines are asked for. */
  #lines = LINES;
  /** Whose trace is on show, up to which turn and with which search. */
  #subject = "";
  /** @type {Map<string, HTMLElement>} */
  #paragraphs = new Map();
  /** Whether the reader is at the end, and so is kept there. */
  #follows = true;
  /** Where this page last left the scroller, so that the reader's own scrolling can be told. */
  #left = { top: 0, height: 0 };

  /**
   * @param {Lab} lab
   * @param {(identifier: string) => void} onIdentifier Hears of a click on an identifier.
   */
  constructor(lab, onIdentifier) {
    this.#lab = lab;
    this.update = coalesced(
      () => this.#fetch(),
      () => lab.rest,
    );
    this.#scroller.onscroll = () => this.#noteScroll();
    new ResizeObserver(() => this.#follow()).observe(this.#scroller);
    this.#search.oninput = this.update;
    byId("earlier").onclick = () => {
      this.#lines *= 2;
      this.#follows = false;
      this.update();
    };
    this.#list.onclick = this.#list.oncontextmenu = (event) => {
      if (!(event.target instanceof HTMLElement && event.target.matches(".id"))) return;
      event.preventDefault();
      onIdentifier(event.target.textContent ?? "");
    };
  }

  /**
   * Drops the search and goes to the end, where the answer to a command will appear.
   * @returns {void}
   */
  showEnd() {
    this.#search.value = "";
    this.#follows = true;
  }

  /** @returns {Promise<void>} */
  async #fetch() {
    const lab = this.#lab;
    const { running, settings, replay, gameId } = lab.view;
    const search = this.#search.value;
    const wanted = { name: replay ? "" : (lab.player?.name ?? ""), turn: lab.turn, search };
    // At full speed nobody can read more than a screenful, and drawing more would hold up Stop.
    const isBlur = running && settings.pace === 0 && this.#follows;
    const subject = JSON.stringify([wanted, gameId]);
    if (subject !== this.#subject) {
      this.#subject = subject;
      this.#lines = LINES;
      this.#follows = true;
      this.#paragraphs = new Map();
    }
    fill(byId("traced"), lab.player ? `Trace of ${lab.player.name}` : "Trace");
    /** @type {Excerpt} */
    const excerpt = await call("trace", { ...wanted, lines: isBlur ? SCREENFUL : this.#lines });
    this.#show(excerpt.passages, search);
    byId("earlier").hidden = !excerpt.more;
    byId("trace-note").textContent = noteOn(lab, excerpt, search);
    this.#follow();
  }

  /**
   * Passages that are there already stay, and with them the selection and the reader's place.
   * @type {(passages: Passage[], search: string) => void}
   */
  #show(passages, search) {
    const before = this.#paragraphs;
    this.#paragraphs = new Map();
    for (const passage of passages) {
      const key = `${passage.id} ${passage.text.length}`;
      this.#paragraphs.set(
        key,
        before.get(key) ?? paragraph(passage, search, !this.#lab.view.host),
      );
    }
    /** @type {Set<Element>} */
    const kept = new Set(this.#paragraphs.values());
    for (const old of [...this.#list.children]) if (!kept.has(old)) old.remove();
    for (const [index, wanted] of [...kept].entries()) {
      const there = this.#list.children[index];
      if (there !== wanted) this.#list.insertBefore(wanted, there);
    }
  }

  /** @returns {void} */
  #follow() {
    const scroller = this.#scroller;
    if (this.#follows) scroller.scrollTop = scroller.scrollHeight;
    this.#left = { top: scroller.scrollTop, height: scroller.scrollHeight };
  }

  /** @returns {void} */
  #noteScroll() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    if (scrollHeight - scrollTop - clientHeight < NEAR_END) this.#follows = true;
    else if (scrollTop < this.#left.top && scrollHeight === this.#left.height)
      this.#follows = false;
  }
}

/** @type {(lab: Lab, excerpt: Excerpt, search: string) => string} */
function noteOn(lab, { passages, forgotten }, search) {
  if (forgotten !== null && lab.view.host) return "The start of the trace is no longer kept.";
  if (forgotten !== null) return `The trace up to turn ${forgotten} is no longer kept.`;
  if (passages.length > 0) return "";
  if (search) return "No line holds that.";
  if (lab.hasAgent && !lab.player?.label)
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

/** @type {(passage: Passage, search: string, hasTurns: boolean) => HTMLElement} */
function paragraph({ origin, text, turn }, search, hasTurns) {
  const escaped = search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = search ? new RegExp(`(${escaped})`, "i") : new RegExp(`(${IDENTIFIER.source})`);
  const pieces = (origin === "soar" ? tightened(text) : text).split(pattern).map((piece, i) => {
    if (i % 2 === 0) return piece;
    return search ? element("mark", {}, piece) : element("span", { className: "id" }, piece);
  });
  return element("pre", { className: origin, title: hasTurns ? `Turn ${turn}` : "" }, ...pieces);
}
