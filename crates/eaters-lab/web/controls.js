// The bar at the top: running, speed, map, seed and replays.

import { restart } from "./alerts.js";
import { call, request } from "./api.js";
import { browser } from "./browse.js";
import { ask } from "./dialog.js";
import { byId, element, refill, releaseKeys } from "./dom.js";

/** @import { Lab } from "./lab.js" */

/** The milliseconds that a turn takes at each stop of the slider. */
const PACES = [1000, 500, 200, 100, 40, 10, 0];
/** The seed's field has room for at least this many digits. */
const SEED_DIGITS = 9;
const FROM_FILE = "\0";

/** @type {(lab: Lab) => void} */
export function mountControls(lab) {
  /** @type {(id: string) => HTMLButtonElement} */
  const button = (id) => byId(id, HTMLButtonElement);
  const speed = byId("speed", HTMLInputElement);
  const seed = byId("seed", HTMLInputElement);
  const watching = byId("reload-on-save", HTMLInputElement);
  const map = byId("map", HTMLSelectElement);

  const playReplay = () => {
    lab.pause();
    if (lab.turn === null) lab.seek(0);
    const tick = () => (lab.turn === null ? stop() : lab.seek(lab.turn + 1));
    lab.replayTimer = setInterval(tick, PACES[speed.valueAsNumber]);
  };
  const stop = () => {
    lab.pause();
    return lab.view.replay ? lab.render() : lab.stop();
  };
  button("run").onclick = () => (lab.view.replay ? playReplay() : lab.send("run"));
  button("stop").onclick = stop;
  button("step").onclick = () =>
    lab.view.replay ? lab.seek((lab.turn ?? Infinity) + 1) : lab.send("step");
  // The field has a seed that was just typed before the server does.
  /** @type {(map?: string) => Promise<void>} */
  const reset = (map) => lab.send("reset", { seed: seed.value, map });
  button("reset").onclick = () => (lab.view.replay ? lab.seek(0) : reset());
  button("shuffle").onclick = () => {
    seed.value = String(Math.floor(Math.random() * 1e6));
    reset();
  };
  seed.onchange = () => seed.value === lab.view.seed || reset();
  seed.onkeydown = ({ key }) => {
    if (key === "Escape") seed.value = lab.view.seed;
    if (key === "Enter") byId("board").focus({ preventScroll: true });
  };
  speed.oninput = watching.onchange = () => {
    if (lab.replayTimer) playReplay();
    const settings = { pace: PACES[speed.valueAsNumber], reloadOnSave: watching.checked };
    lab.attempt(() => call("set", settings));
  };
  map.onchange = () => {
    const chosen = map.value;
    map.value = lab.view.map;
    if (chosen === FROM_FILE) openMap(lab);
    else reset(chosen);
  };
  releaseKeys(map);
  byId("map-chooser").hidden = lab.facts.maps.length === 0;
  mountMenu(lab);

  let shownGameId = NaN;
  let shownSettings = "";
  lab.onChange(() => {
    const { view, facts } = lab;
    const isRunning = view.replay ? lab.replayTimer !== 0 : view.running;
    const canPlay =
      view.replay || (lab.isLive && !view.present.isOver && view.present.players.length > 0);
    const hadFocus = document.activeElement;
    button("run").disabled = isRunning || !canPlay;
    button("step").disabled = !canPlay;
    button("stop").disabled = !isRunning;
    button("reset").disabled = !lab.isLive && !view.replay;
    // A button that is disabled drops the keyboard's focus.
    if (hadFocus === button(isRunning ? "run" : "stop")) button(isRunning ? "stop" : "run").focus();
    for (const control of [map, seed, button("shuffle")]) control.disabled = !lab.isLive;

    if (shownSettings !== JSON.stringify(view.settings)) {
      shownSettings = JSON.stringify(view.settings);
      speed.value = String(PACES.indexOf(view.settings.pace));
      watching.checked = view.settings.reloadOnSave;
    }
    const { pace } = view.settings;
    speed.ariaValueText = byId("pace").textContent = pace ? `${1000 / pace}/s` : "full";
    if (shownGameId !== view.gameId) seed.value = view.seed;
    seed.size = Math.max(SEED_DIGITS, view.seed.length);
    shownGameId = view.gameId;
    refill(map, view.map, () => [
      !facts.maps.some(([name]) => name === view.map) && new Option(view.map),
      ...facts.maps.map(([name, title]) => element("option", { title }, name)),
      new Option("From a file…", FROM_FILE),
    ]);
    if (map.value !== view.map) map.value = view.map;
  });
}

/** @type {(lab: Lab) => void} */
function openMap(lab) {
  const files = browser("map", ["txt", "map"]);
  ask("Open a map", [files.element], {
    Open: () => call("reset", { seed: lab.view.seed, map: files.field.value }),
  });
}

/** @type {(lab: Lab) => void} */
function mountMenu(lab) {
  const menu = byId("menu");
  menu.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) menu.hidePopover();
  });
  byId("restart").onclick = () => restart(lab);

  const picker = byId("replay-file", HTMLInputElement);
  byId("open-replay").onclick = () => picker.click();
  picker.onchange = async () => {
    const body = picker.files?.[0];
    if (!body) return;
    await lab.attempt(() =>
      request(`open/${encodeURIComponent(body.name)}`, { method: "POST", body }),
    );
    picker.value = "";
  };

  /** @type {(extension: string) => Promise<void>} */
  const save = async (extension) => {
    const href = URL.createObjectURL(await (await request(`replay.${extension}`)).blob());
    element("a", { href, download: `${lab.facts.game}-${lab.view.seed}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  byId("save-replay").onclick = () => lab.attempt(() => save("jsonl"));
  byId("save-page").onclick = () => lab.attempt(() => save("html"));
}
