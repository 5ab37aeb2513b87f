// The ways to zoom a board and to move it about.

import { element } from "./dom.js";

/** @import { Board } from "./board.js" */
/** @import { Viewport } from "./viewport.js" */

/**
 * Listens to the wheel, and gives the buttons. Touchpads report a pinch as Ctrl with the wheel.
 * @param {Board} board
 * @returns {HTMLElement}
 */
export function zoomControls(board) {
  const { canvas } = board.surface;
  /** @type {(text: string, label: string, factor: number) => HTMLButtonElement} */
  const button = (text, label, factor) => {
    const onclick = () => zoom(board, factor);
    return element("button", { type: "button", ariaLabel: label, title: label, onclick }, text);
  };
  /** @type {(event: WheelEvent) => void} */
  const onWheel = (event) => {
    const { ctrlKey, deltaX, deltaY, offsetX, offsetY } = event;
    if (!ctrlKey && board.viewport.zoom === 1) return;
    event.preventDefault();
    const [x, y] = [offsetX - canvas.clientWidth / 2, offsetY - canvas.clientHeight / 2];
    const factor = 2 ** Math.max(-0.5, Math.min(-deltaY / 100, 0.5));
    adjust(board, (viewport) =>
      ctrlKey
        ? viewport.magnify(factor, inPixels(x, y))
        : viewport.move(inPixels(-deltaX, -deltaY)),
    );
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
  const buttons = [button("−", "Zoom out", 0.5), button("+", "Zoom in", 2)];
  return element("div", { className: "zoom" }, ...buttons);
}

/** @type {(board: Board, factor: number) => void} */
export const zoom = (board, factor) => adjust(board, (viewport) => viewport.magnify(factor));

/** @type {(board: Board) => void} */
export function moveByDragging(board) {
  const { canvas } = board.surface;
  let [x, y] = [0, 0];
  canvas.addEventListener("pointerdown", ({ pointerId, clientX, clientY }) => {
    [x, y] = [clientX, clientY];
    if (board.viewport.zoom > 1) canvas.setPointerCapture(pointerId);
  });
  canvas.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    adjust(board, (viewport) => viewport.move(inPixels(clientX - x, clientY - y)));
    [x, y] = [clientX, clientY];
  });
}

/** @type {(x: number, y: number) => [number, number]} */
const inPixels = (x, y) => [x * devicePixelRatio, y * devicePixelRatio];

/** @type {(board: Board, change: (viewport: Viewport) => void) => void} */
function adjust({ viewport, surface }, change) {
  change(viewport);
  surface.redraw();
}
