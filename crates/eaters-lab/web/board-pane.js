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
export function mountBoardPane(lab) {
  const canvas = byId("board", HTMLCanvasElement);
  const board = new Board(canvas);
  const timeline = new Timeline(byId("timeline"), (turn) => lab.seek(turn));
  const fogChoice = byId("fog", HTMLSelectElement);
  const result = byId("result");

  lab.light = (cell) => board.light(cell);
  canvas.onclick = (event) => {
    const { pieces, players } = lab.view.frame;
    const piece = pieces.find((piece) => String(placeOf(piece)) === String(board.cellAt(event)));
    if (piece) lab.choose(players[piece.seat].name);
  };
  canvas.onpointermove = (event) => (canvas.title = `(${board.cellAt(event).join(", ")})`);
  fogChoice.onchange = () => {
    if (fogChoice.value) lab.choose(lab.view.frame.players[Number(fogChoice.value)].name);
    lab.render();
  };
  releaseKeys(fogChoice);
  byId("key").after(zoomControls(board));
  moveByDragging(board);
  byId("now").onclick = () => lab.seek(Infinity);

  lab.onChange(() => {
    const { layout, frame, last, series, ending, present, awaited, replay, gameId } = lab.view;
    const fog = chooseFog(fogChoice, frame, lab.seat);
    board.show(layout, frame, { milliseconds: animationOf(lab), fog, chosen: lab.seat });
    const flags = replay ? [] : present.flags;
    timeline.show({ turn: frame.turn, last, series, flags });
    showCounts(byId("counts"), frame);
    showKey(byId("key"), layout);

    const { isPast } = lab;
    const waiting = awaited ? `Arrow keys move ${awaited}` : "";
    byId("when").textContent = isPast ? `${last - frame.turn} back` : waiting;
    byId("now").hidden = !isPast || replay !== null;
    byId("game").classList.toggle("past", isPast && !replay);

    const reason = ending?.reason;
    const close = () => element("button", { onclick: () => fill(result) }, "Close");
    refill(result, [gameId, reason], () =>
      reason ? [...ranking(reason, frame.players), close()] : [],
    );
  });
}
