// Choosing an earlier turn for the inspector, and making it the present.

import { call } from "./api.js";
import { byId } from "./dom.js";

/** @import { Lab } from "./lab.js" */

/** @type {(lab: Lab) => void} */
export function mountPast(lab) {
  const fields = ["past-turn", "past-slider"].map((id) => byId(id, HTMLInputElement));
  const rewind = byId("rewind", HTMLButtonElement);
  for (const field of fields) {
    field.oninput = () => field.value && lab.seek(Math.floor(field.valueAsNumber));
    field.onblur = () => lab.render();
  }
  rewind.onclick = () =>
    lab.attempt(() => call("go-back", { gameId: lab.view.gameId, turn: lab.turn }));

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
