// The keys of a human player.

import { call } from "./api.js";
import { extras } from "./game/lab.js";

/** @import { Lab } from "./lab.js" */

/** A key that could not be sent in this many milliseconds was meant for a position that has gone. */
const MAX_WAIT_MS = 1000;
/** A click leaves the focus in these, though whoever then presses an arrow means to play. */
const YIELDING = "select, [type=range], [type=checkbox], #players, #splitter";

/** @type {(lab: Lab) => void} */
export function mountHuman(lab) {
  let sent = Promise.resolve();
  let waiting = 0;
  /** @type {(key: object, pressedAt: number) => Promise<void>} */
  const send = async (key, pressedAt) => {
    if (performance.now() - pressedAt < MAX_WAIT_MS) {
      // It does not wait for a typed run to end.
      if (lab.view.running) lab.seek(Infinity);
      await (lab.view.running ? lab.attempt(() => call("press", key)) : lab.send("press", key));
    }
    waiting--;
  };
  /** @type {(event: KeyboardEvent) => void} */
  const play = (event) => {
    const hasHuman = lab.isLive && lab.view.present.players.some(({ kind }) => kind === "human");
    if (!hasHuman || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]"))
      return;
    const action = extras.keys?.actionOf(event);
    const name = extras.keys?.switches?.[event.key];
    if (!action && !name) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    // Letting go of a key that is held stops the player there.
    if (event.repeat && waiting > 0) return;
    const now = performance.now();
    waiting++;
    sent = sent.then(() => send(action ? { action } : { switch: name }, now));
  };
  /** @type {(event: Event, selector: string) => boolean} */
  const isIn = ({ target }, selector) => target instanceof Element && target.matches(selector);
  addEventListener("keydown", (event) => isIn(event, YIELDING) && play(event), true);
  addEventListener("keydown", (event) => {
    if (!event.defaultPrevented && !isIn(event, "input, textarea")) play(event);
  });
}
