// In a world of the user's, the lab has no game to be named after.

import { byId } from "../dom.js";

/** @type {import("../game/lab.js").Extras} */
export const extras = { mount };

/** @returns {void} */
function mount() {
  document.title = byId("title").textContent = "World lab";
  byId("clone").hidden = true;
  byId("reset").title = "Start the world's program again, and another game in it (R)";
}
