// Choosing an earlier turn for the inspector, and making it the present.

import { call, messageOf } from "./api.js";
import { byId } from "./dom.js";
import { confirmLosses, workSince } from "./losses.js";

/** @import { Lab } from "./lab.js" */

/** The timeline must rest on a turn for this many milliseconds before the game is played again up to it. */
export const REST_MS = 120;

/** @type {(lab: Lab) => void} */
export function mountPast(lab) {
  visitTurnOnShow(lab);
  const fields = ["past-turn", "past-slider"].map((id) => byId(id, HTMLInputElement));
  const rewind = byId("rewind", HTMLButtonElement);
  for (const field of fields) {
    field.oninput = () => field.value && lab.seek(Math.floor(field.valueAsNumber));
    field.onblur = () => lab.render();
  }
  rewind.onclick = () => lab.attempt(() => rewindToTurnOnShow(lab));

  lab.onChange(() => {
    const { last, replay } = lab.view;
    const isPast = lab.turn !== null && !replay;
    byId("inspector").classList.toggle("past", isPast);
    rewind.disabled = !isPast;
    byId("past-last").textContent = `of ${last}`;
    for (const field of fields) {
      field.max = String(last);
      // Somebody may be half way through typing a number.
      if (field !== document.activeElement || field.type === "range" || lab.view.running)
        field.value = String(lab.turn ?? last);
    }
  });
}

/**
 * Makes the turn on show the present, once the user has agreed to whatever that discards.
 * @type {(lab: Lab) => Promise<void>}
 */
async function rewindToTurnOnShow(lab) {
  const { turn } = lab;
  const { gameId } = lab.view;
  if (turn === null) return;
  const goBack = () => lab.attempt(() => call("go-back", { gameId, turn }));
  confirmLosses("Rewind", await workSince(lab, turn), goBack);
}

/**
 * Has the server play the game again as far as an earlier turn that is on show. Only then does it
 * know how the players were doing.
 * @type {(lab: Lab) => void}
 */
function visitTurnOnShow(lab) {
  let shown = "";
  let timer = 0;
  /** @type {(turn: number, time: string) => Promise<void>} */
  const visit = async (turn, time) => {
    const refusal = await call("visit", { turn }).catch(messageOf);
    if (time !== shown) return;
    lab.pastRefusal = refusal;
    await lab.refresh();
  };
  lab.onChange(() => {
    const { gameId, frame, replay } = lab.view;
    const time = lab.isPast && !replay ? `${gameId} ${frame.turn}` : "";
    if (time === shown) return;
    shown = time;
    lab.pastRefusal = null;
    clearTimeout(timer);
    if (time) timer = setTimeout(() => visit(frame.turn, time), REST_MS);
  });
}
