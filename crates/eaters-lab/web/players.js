// The list of players, the buttons that change it, and what the chosen one sees.

import { Board, viewOf } from "./board.js";
import { badge, briefly, statsOf } from "./captions.js";
import { ignoreRepeats } from "./dialog.js";
import { byId, element, refill } from "./dom.js";
import { confirmLosses, unsavedWork } from "./losses.js";
import { placeOf } from "./motion.js";
import { addPlayer, lostToNewcomer } from "./new-player.js";

/** @import { PlayerCondition } from "./page.js" */
/** @import { Lab } from "./lab.js" */

/** @type {(lab: Lab) => void} */
export function mountPlayers(lab) {
  const list = byId("players");
  const sensors = new Board(byId("view", HTMLCanvasElement));
  byId("new").onclick = () => addPlayer(lab);
  byId("destroy").hidden = !lab.facts.openSeats;
  byId("reload").onclick = () => lab.send("reload", { name: lab.player?.name });
  byId("clone").onclick = async () => {
    const name = lab.player?.name;
    confirmLosses("Clone", await lostToNewcomer(lab), () => lab.send("clone", { name }));
  };
  byId("destroy").onclick = async () => {
    const name = lab.player?.name ?? "";
    confirmLosses("Destroy", await unsavedWork(lab, [name]), () => lab.send("destroy", { name }));
  };
  for (const id of ["clone", "reload", "destroy"]) ignoreRepeats(byId(id));
  list.onkeydown = (event) => {
    const shift = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!shift) return;
    event.preventDefault();
    const next = lab.view.frame.players[lab.seat + shift];
    if (next) lab.choose(next.name);
  };

  lab.onChange(() => {
    const { layout, frame, present, debugger: relay } = lab.view;
    const isFull = lab.facts.openSeats && present.players.length === lab.facts.maxSeats;
    // A case's Soar opponent has its own copy of the game, which takes no other players.
    const areFixed = present.players.some(({ kind }) => kind === "opponent");
    const canChange = lab.isLive && !areFixed;
    const isThere = canChange && lab.seated;
    const usable = {
      new: canChange && !isFull,
      clone: isThere && !isFull,
      reload: lab.hasAgent,
      destroy: isThere,
    };
    for (const [id, can] of Object.entries(usable)) byId(id, HTMLButtonElement).disabled = !can;
    byId("attached").textContent = relay ? `Port ${relay[0]}: ${relay[1]} attached` : "";
    list.hidden = frame.players.length === 0;
    byId("nobody").hidden = !list.hidden;
    showRows(lab, list);

    const window = viewOf(layout, frame, lab.seat);
    byId("sight").hidden = !window;
    if (!window) return;
    sensors.show(layout, frame, { window });
    byId("place").textContent = `view from (${placeOf(frame.pieces[lab.seat]).join(", ")})`;
  });
}

/**
 * Rows are kept from turn to turn, so that one can be clicked during a run.
 * @type {(lab: Lab, list: HTMLElement) => void}
 */
function showRows(lab, list) {
  const { players } = lab.view.frame;
  const roster = players.map(({ name, label, color }) => [name, label, color]);
  refill(list, roster, () =>
    players.map((player, seat) =>
      element(
        "div",
        { id: `seat-${seat}`, role: "option", onclick: () => lab.choose(player.name) },
        badge(player),
        element(
          "span",
          { className: "name", title: `${player.name} ${player.label}` },
          player.name,
          " ",
          element("small", {}, briefly(player.label)),
        ),
        element("small", { className: "name did" }),
        element("span", { className: "trouble" }),
        element("b", { className: "score" }),
        player.stats && element("small", { className: "name stats" }),
      ),
    ),
  );
  for (const [seat, player] of players.entries()) {
    const row = list.children[seat];
    const condition = lab.view.conditions.find(({ name }) => name === player.name);
    const texts = {
      did: player.did,
      trouble: troubleOf(condition),
      score: String(player.score),
      stats: statsOf(player),
    };
    for (const [part, text] of Object.entries(texts)) {
      const cell = row.querySelector(`.${part}`);
      // A narrow cell cuts its text short.
      if (cell instanceof HTMLElement) cell.textContent = cell.title = text;
    }
    const wasChosen = row.ariaSelected === "true";
    row.ariaSelected = String(seat === lab.seat);
    if (seat === lab.seat && !wasChosen) reveal(list, row);
  }
  list.setAttribute("aria-activedescendant", `seat-${lab.seat}`);
}

/**
 * Unlike `scrollIntoView`, this leaves the page where it is.
 * @type {(list: HTMLElement, row: Element) => void}
 */
function reveal(list, row) {
  const outer = list.getBoundingClientRect();
  const inner = row.getBoundingClientRect();
  list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
}

/** @type {(condition?: PlayerCondition) => string} */
function troubleOf(condition) {
  if (!condition) return "";
  if (condition.status !== "playing") return condition.status;
  return condition.findings.length > 0 ? `⚠ ${condition.findings.length}` : "";
}
