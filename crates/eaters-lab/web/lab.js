// What this tab is showing, which every part of the page reads and is told about.

import { call, coalesced, messageOf } from "./api.js";

/** @import { Facts, PlayerCondition, Seated, View } from "./page.js" */
/** @import { PlayerView } from "./frame.js" */
/** @import { Point } from "./motion.js" */

/** After this many milliseconds without an answer, the page offers a restart. */
const SLOW_ANSWER_MS = 3000;
const SLOW_STOP_MS = 500;

export class Lab {
  /** @type {?number} The turn on show, unless it is the latest. */
  turn = null;
  /** @type {?string} Why the latest thing that the user asked for was not done. */
  refusal = null;
  /** @type {?string} Why the earlier turn on show cannot be played again, if it cannot. */
  pastRefusal = null;
  isConnected = true;
  /** How many commands have been waiting too long. */
  overdue = 0;
  /** Whether Stop is waiting for Soar. */
  isStopping = false;
  /** The timer that plays an opened replay. */
  replayTimer = 0;
  /** @type {(cell: ?Point) => void} */
  light = () => {};
  /** @type {(identifier: string) => void} Shows an object of working memory in the inspector. */
  inspect = () => {};
  /** @type {?string} */
  #chosen = sessionStorage.getItem("chosen");
  /** @type {(() => void)[]} */
  #parts = [];
  /** @type {Promise<unknown>} */
  #commands = Promise.resolve();

  /**
   * @param {Facts} facts
   * @param {View} view
   */
  constructor(facts, view) {
    this.facts = facts;
    this.view = view;
  }

  /** @returns {number} The seat of the chosen player, or else the first. */
  get seat() {
    return Math.max(
      0,
      this.view.frame.players.findIndex(({ name }) => name === this.#chosen),
    );
  }

  /** @returns {PlayerView | undefined} */
  get player() {
    return this.view.frame.players[this.seat];
  }

  /** @returns {boolean} Whether the view is of an earlier turn than the latest. */
  get isPast() {
    return this.view.frame.turn < this.view.last;
  }

  /** @returns {PlayerCondition | undefined} How the chosen player is doing at the turn on show. */
  get condition() {
    return this.view.conditions.find(({ name }) => name === this.player?.name);
  }

  /** @returns {Seated | undefined} The chosen player in the live game, if it is still there. */
  get seated() {
    const { player, view } = this;
    if (view.replay) return undefined;
    // In an earlier turn, another player may have had its name.
    return view.present.players.find(
      ({ name, label }) => name === player?.name && label === player.label,
    );
  }

  /** @returns {boolean} */
  get isLive() {
    return this.isConnected && !this.view.death && !this.view.replay && !this.view.host?.trouble;
  }

  /** @returns {boolean} Whether the chosen player is an agent that can be given commands. */
  get hasAgent() {
    return this.isLive && this.seated?.kind === "soar";
  }

  /** @returns {number} The milliseconds that the debugger's panes leave between two updates. */
  get rest() {
    if (!this.view.running) return 0;
    return this.view.settings.pace > 0 ? 100 : 400;
  }

  /** @type {(part: () => void) => void} */
  onChange(part) {
    this.#parts.push(part);
  }

  /** @returns {void} */
  render() {
    for (const part of this.#parts) part();
  }

  refresh = coalesced(async () => {
    /** @type {View} */
    const view = await call("view", { turn: this.turn, believer: this.seat });
    const seat = this.seat;
    const isAnotherGame = view.gameId !== this.view.gameId;
    this.view = view;
    if (isAnotherGame) {
      this.pause();
      this.seek(view.replay ? 0 : Infinity);
    } else if (seat !== this.seat) {
      this.refresh();
    }
    this.render();
  });

  /** @type {(name: string) => void} */
  choose(name) {
    this.#chosen = name;
    sessionStorage.setItem("chosen", name);
    this.refresh();
  }

  /** @type {(turn: number) => void} */
  seek(turn) {
    this.turn = turn >= this.view.last ? null : Math.max(0, turn);
    this.refresh();
  }

  /** @returns {void} */
  pause() {
    clearInterval(this.replayTimer);
    this.replayTimer = 0;
  }

  /**
   * Does something for the user, and shows why if it fails.
   * @param {() => Promise<unknown>} action
   * @returns {Promise<void>}
   */
  async attempt(action) {
    let isOverdue = false;
    const timer = setTimeout(() => {
      isOverdue = true;
      this.overdue++;
      this.render();
    }, SLOW_ANSWER_MS);
    this.refusal = null;
    await action().catch((error) => (this.refusal = messageOf(error)));
    clearTimeout(timer);
    this.overdue -= Number(isOverdue);
    this.render();
  }

  /**
   * Stop overtakes other commands, since they may be waiting for the run to end.
   * @param {"stop" | "end-run"} [how] Stop only pauses a run of an attached lab's host.
   * @returns {Promise<void>}
   */
  async stop(how = "stop") {
    const timer = setTimeout(() => {
      this.isStopping = true;
      this.render();
    }, SLOW_STOP_MS);
    // Word of a change comes only every so often during a run, and so is not waited for.
    await this.attempt(() => call(how).then(() => void this.refresh()));
    clearTimeout(timer);
    this.isStopping = false;
    this.render();
  }

  /**
   * Changes the game, after the commands before this one, and returns to the present to show it.
   * @param {string} name
   * @param {object} [details]
   * @returns {Promise<void>}
   */
  send(name, details) {
    if (!this.view.replay) this.seek(Infinity);
    // A typed run holds up the commands after it, but not a change of players or game.
    const overtakes = this.view.running && !["execute", "step", "press"].includes(name);
    const given = (overtakes ? Promise.resolve() : this.#commands).then(() => call(name, details));
    this.#commands = given.catch(() => {});
    return this.attempt(() => given);
  }
}
