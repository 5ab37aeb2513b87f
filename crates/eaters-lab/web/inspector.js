// The tabs that look into the chosen agent. Only the open one asks Soar anything.

import { call, coalesced, messageOf } from "./api.js";
import { breakpointsPane } from "./breakpoints.js";
import { byId } from "./dom.js";
import { showFindings } from "./findings.js";
import { MemoryPane } from "./memory.js";
import { matchesPane, operatorsPane } from "./panes.js";
import { REST_MS } from "./past.js";
import { rulesPane } from "./rules.js";

/** @import { Lab } from "./lab.js" */

/**
 * @template T
 * @typedef {object} Pane
 * @property {() => object} query
 * @property {(answer: T) => void} show
 * @property {() => void} [clear] Empties a pane whose controls are still wanted after a refusal.
 * @property {boolean} [isTimeless] Whether it is about the present, whatever turn is on show.
 */

const TABS = ["memory", "operators", "matches", "rules", "breakpoints", "findings"];

/** @type {(lab: Lab) => void} */
export function mountInspector(lab) {
  if (lab.view.host) TABS.push("links");
  const inspector = new Inspector(lab);
  for (const tab of TABS) byId(`tab-${tab}`).onclick = () => inspector.open(tab);
  byId("tabs").onkeydown = (event) => {
    const shift = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[event.key];
    if (!shift) return;
    event.preventDefault();
    inspector.open(TABS[(TABS.indexOf(inspector.tab) + shift) % TABS.length]);
    byId(`tab-${inspector.tab}`).focus();
  };
  byId("lecture").addEventListener("click", () => inspector.update());
  inspector.open(inspector.tab);
  lab.onChange(() => {
    showFindings(lab);
    inspector.update();
  });
}

class Inspector {
  tab = TABS.find((tab) => tab === sessionStorage.getItem("tab")) ?? TABS[0];
  #lab;
  /** @type {Record<string, Pane<any> | undefined>} */
  #panes;
  /** The game and turn that the panes are of. It is empty for the present. */
  #shownTime = "";
  /** @type {?{question: string, answer: Promise<unknown>}} The latest look at an earlier turn. */
  #lastLook = null;
  /** @type {() => void} Ends the wait for an answer, if that is no longer of the turn on show. */
  #checkTime = () => {};
  #refresh = coalesced(
    () => this.#show(),
    () => this.#lab.rest,
  );

  /** @param {Lab} lab */
  constructor(lab) {
    this.#lab = lab;
    const update = () => this.update();
    const rules = rulesPane(lab, update);
    const memory = new MemoryPane(lab, update, (rule) => {
      rules.choose(rule);
      this.open("rules");
    });
    lab.inspect = (identifier) => {
      memory.startAt(identifier);
      this.open("memory");
    };
    this.#panes = {
      memory,
      operators: operatorsPane(update),
      matches: matchesPane(update),
      rules,
      breakpoints: breakpointsPane(lab, update),
    };
  }

  /** @type {(tab: string) => void} */
  open(tab) {
    this.tab = tab;
    sessionStorage.setItem("tab", tab);
    for (const name of TABS) {
      byId(`tab-${name}`).ariaSelected = String(name === tab);
      byId(`tab-${name}`).tabIndex = name === tab ? 0 : -1;
    }
    this.update();
  }

  /** @returns {void} */
  update() {
    this.#checkTime();
    this.#refresh();
  }

  /** @returns {string} The game and turn that the open pane should be of. */
  get #time() {
    const { turn, view } = this.#lab;
    return turn === null || this.#panes[this.tab]?.isTimeless ? "" : `${view.gameId} ${turn}`;
  }

  /** @returns {Promise<void>} */
  async #show() {
    const { tab } = this;
    const pane = this.#panes[tab];
    const time = this.#time;
    if (!pane || document.body.classList.contains("lecture")) return reveal(tab, "");
    const obstacle = obstacleTo(this.#lab, time !== "");
    if (obstacle) return reveal(null, obstacle);
    if (time && time !== this.#shownTime) {
      reveal(null, `Playing the game again as far as turn ${this.#lab.turn}…`);
      await new Promise((resume) => setTimeout(resume, REST_MS));
      if (time !== this.#time) return;
    }

    const { answer, refusal } = await this.#look({ pane: tab, ...pane.query() }, time);
    if (time !== this.#time) {
      this.#lastLook = null;
      return;
    }
    this.#shownTime = time;
    if (refusal) pane.clear?.();
    else pane.show(answer);
    reveal(refusal && !pane.clear ? null : tab, refusal ?? "");
  }

  /**
   * Asks about the chosen agent. It stops waiting once another turn is on show.
   * @type {(at: object, time: string) => Promise<{answer?: unknown, refusal?: string}>}
   */
  async #look(at, time) {
    const details = { name: this.#lab.player?.name, turn: time ? this.#lab.turn : null, at };
    const question = time + JSON.stringify(details);
    // The past does not change, so a run need not have it asked for again.
    if (!time || this.#lastLook?.question !== question)
      this.#lastLook = { question, answer: call("look", details) };
    const abandoned = new Promise((resume) => {
      this.#checkTime = () => time !== this.#time && resume(null);
    });
    try {
      return { answer: await Promise.race([this.#lastLook.answer, abandoned]) };
    } catch (error) {
      return { refusal: messageOf(error) };
    }
  }
}

/**
 * Why the chosen player cannot be looked into, if it cannot.
 * @type {(lab: Lab, isPast: boolean) => ?string}
 */
function obstacleTo(lab, isPast) {
  if (lab.view.death && !isPast) return "Soar has stopped. You can still look at an earlier turn.";
  if (lab.condition?.kind === "opponent")
    return "A case's opponent plays in a process of its own, where the debugger cannot look.";
  if (lab.view.host?.trouble) return "Only the trace and the links can be seen without the host.";
  if (lab.view.host && !lab.hasAgent)
    return lab.player ? "This agent has gone." : "The host has no agent yet.";
  // An agent's past is there even if it has left or crashed since.
  const hasPast =
    lab.player && !lab.view.replay && ((lab.condition ?? lab.seated)?.kind ?? "soar") === "soar";
  return (isPast ? hasPast : lab.hasAgent) ? null : "Choose a Soar agent to look inside it.";
}

/**
 * Shows one pane or none, under a note.
 * @type {(tab: ?string, note: string) => void}
 */
function reveal(tab, note) {
  byId("pane-note").textContent = note;
  for (const name of TABS) byId(`pane-${name}`).hidden = name !== tab;
}
