// Working memory, semantic memory or an episode, as a tree.

import { byId, refill } from "./dom.js";
import { extras } from "./game/lab.js";
import { TreeView } from "./tree.js";
import { explanation } from "./why.js";

/** @import { Pane } from "./inspector.js" */
/** @import { Lab } from "./lab.js" */
/** @import { Row, Tree, Why } from "./page.js" */

const OPEN_AT_FIRST = [".io", ".io.input-link", ".io.output-link", ...(extras.openBranches ?? [])];

/** @implements {Pane<Tree>} */
export class MemoryPane {
  #lab;
  #update;
  #showRule;
  #tree;
  #root = byId("root", HTMLInputElement);
  #episodeField = byId("episode", HTMLInputElement);
  /** The paths of the branches that are open. */
  #open = new Set(OPEN_AT_FIRST);
  /** @type {?number} The number of the episode on show, unless it is the latest. */
  #episode = null;
  /**
   * The element to explain. Timetags start again in each agent and at each init, so it also has
   * the game and player that it is of, and its text once that is known.
   * @type {?{timetag: number, owner: string, text: ?string}}
   */
  #asked = null;

  /**
   * @param {Lab} lab
   * @param {() => void} update Asks Soar again for what the pane shows.
   * @param {(rule: string) => void} showRule
   */
  constructor(lab, update, showRule) {
    this.#lab = lab;
    this.#update = update;
    this.#showRule = showRule;
    this.#tree = new TreeView({
      toggle: (row) => this.#toggle(row),
      explain: (row) => this.#explain(row.timetag),
      light: (cell) => lab.light(cell),
    });
    this.#root.oninput = () => this.startAt(this.#root.value);
    for (const button of byId("roots").querySelectorAll("button"))
      button.onclick = () => this.startAt(button.dataset.root ?? "");
    this.#episodeField.oninput = () => {
      const { valueAsNumber, max } = this.#episodeField;
      this.#episode = valueAsNumber < Number(max) ? Math.max(1, Math.floor(valueAsNumber)) : null;
      update();
    };
  }

  /** @type {(root: string) => void} */
  startAt(root) {
    if (this.#root.value !== root) this.#root.value = root;
    this.#episode = null;
    this.#explain(null);
  }

  /** @returns {object} */
  query() {
    if (this.#asked?.owner !== this.#owner) this.#asked = null;
    const why = this.#asked?.timetag;
    return { root: this.#root.value, open: [...this.#open], episode: this.#episode, why };
  }

  /** @type {(answer: Tree) => void} */
  show({ rows, truncated, episode, why }) {
    const more = "There is more: close a branch, or start lower.";
    this.#tree.show(rows, truncated ? more : rows.length === 0 && "It is empty.");
    byId("changed").hidden = !rows.some(({ timetag }) => timetag !== null);
    this.#showEpisode(episode);
    this.#showWhy(why);
  }

  /** @returns {void} */
  clear() {
    this.#tree.show([], false);
    byId("changed").hidden = true;
    this.#showEpisode(null);
    this.#showWhy(null);
  }

  /** @returns {string} The game and the player whose memory is on show. */
  get #owner() {
    const { view, player } = this.#lab;
    return JSON.stringify([view.gameId, player?.name, player?.label]);
  }

  /** @type {(row: Row) => void} */
  #toggle({ path, branch }) {
    if (branch === "closed") this.#open.add(path);
    else this.#open.delete(path);
    this.#update();
  }

  /** @type {(timetag: ?number) => void} */
  #explain(timetag) {
    this.#asked = timetag === null ? null : { timetag, owner: this.#owner, text: null };
    this.#update();
  }

  /** @type {(why: ?Why) => void} */
  #showWhy(why) {
    if (why?.element && this.#asked?.timetag === why.timetag) {
      this.#asked.text ??= why.element;
      if (this.#asked.text !== why.element) this.#asked = null;
    }
    const shown = this.#asked && why;
    refill(byId("why"), shown, () =>
      shown ? explanation(shown, (timetag) => this.#explain(timetag), this.#showRule) : [],
    );
  }

  /** @type {(episode: Tree["episode"]) => void} */
  #showEpisode(episode) {
    const field = this.#episodeField;
    const [number, latest] = episode ?? [];
    byId("episodes").hidden = !episode;
    field.max = String(latest);
    if (document.activeElement !== field) field.value = String(number ?? "");
    byId("episode-last").textContent = `of ${latest}`;
  }
}
