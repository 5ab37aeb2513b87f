// The board, the timeline and what stands around them.

import { Board } from "./board.js";
import { chooseFog, ranking, showCounts, showKey } from "./captions.js";
import { byId, element, fill, refill, releaseKeys } from "./dom.js";
import { placeOf } from "./motion.js";
import { Timeline } from "./timeline.js";
import { moveByDragging, zoomControls } from "./zoom.js";

/** @import { Lab } from "./lab.js" */

/**
 * How long a turn takes on the board.
 * @type {(lab: Lab) => number}
 */
export const animationOf = ({ view, player }) =>
  view.running || player ? Math.min(view.settings.pace, 400) : 220;

/** @type {(lab: Lab) => void} */
export function mountStage(lab) {
  const canvas = byId("board", HTMLCanvasElement);
  const board = new Board(canvas);
  const timeline = new Timeline(byId("timeline"), (turn) => lab.seek(turn));
  const fogChoice = byId("fog", HTMLSelectElement);
  const result = byId("result");

  lab.light = (cell) => board.light(cell);
  canvas.onclick = (event) => {
    const { pieces, players } = lab.view.scene;
    const piece = pieces.find((piece) => String(placeOf(piece)) === String(board.cellAt(event)));
    if (piece) lab.choose(players[piece.seat].name);
  };
  canvas.onpointermove = (event) => (canvas.title = `(${board.cellAt(event).join(", ")})`);
  fogChoice.onchange = () => {
    if (fogChoice.value) lab.choose(lab.view.scene.players[Number(fogChoice.value)].name);
    lab.render();
  };
  releaseKeys(fogChoice);
  byId("key").after(zoomControls(board));
  moveByDragging(board);
  byId("now").onclick = () => lab.seek(Infinity);

  lab.onChange(() => {
    const { stage, scene, last, series, ending, present, awaited, replay, gameId } = lab.view;
    const fog = chooseFog(fogChoice, scene, lab.seat);
    board.show(stage, scene, { milliseconds: animationOf(lab), fog, chosen: lab.seat });
    const flags = replay ? [] : present.flags;
    timeline.show({ turn: scene.turn, last, series, flags });
    showCounts(byId("counts"), scene);
    showKey(byId("key"), stage);

    const { isPast } = lab;
    const waiting = awaited ? `Arrow keys move ${awaited}` : "";
    byId("when").textContent = isPast ? `${last - scene.turn} back` : waiting;
    byId("now").hidden = !isPast || replay !== null;
    byId("game").classList.toggle("past", isPast && !replay);

    const reason = ending?.reason;
    const close = () => element("button", { onclick: () => fill(result) }, "Close");
    refill(result, [gameId, reason], () =>
      reason ? [...ranking(reason, scene.players), close()] : [],
    );
  });
}
