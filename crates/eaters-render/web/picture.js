// A game's own picture, which takes the place of the board.

import { element, refill } from "./dom.js";

/** @import { Picture } from "./frame.js" */

const NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * Shows a picture in the frame of a board's canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {Picture} picture
 * @returns {void}
 */
export function showPicture(canvas, picture) {
  let pane = canvas.parentElement?.querySelector(".picture");
  if (!pane) {
    pane = element("div", { className: "picture" });
    canvas.after(pane);
  }
  refill(pane, picture, () => ["svg" in picture ? image(picture.svg) : text(picture.text)]);
}

/**
 * The style sheet fits the text to its pane by these two numbers.
 * @type {(words: string) => HTMLElement}
 */
function text(words) {
  const lines = words.trimEnd().split("\n");
  const columns = lines.reduce((most, line) => Math.max(most, line.length), 1);
  const made = element("pre", {}, words.trimEnd());
  made.style.setProperty("--columns", String(columns));
  made.style.setProperty("--rows", String(lines.length));
  return made;
}

/**
 * As an image, SVG runs no script and fetches nothing. It must name its namespace, which is easily
 * forgotten.
 * @type {(svg: string) => HTMLElement}
 */
function image(svg) {
  const named = svg.replace(/<svg(?![^>]*\sxmlns\s*=)/, `<svg xmlns="${NAMESPACE}"`);
  const src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(named)}`;
  const made = element("img", { src, alt: "The world's picture" });
  made.onerror = () => made.replaceWith(text(`This picture is not well-formed SVG:\n\n${svg}`));
  return made;
}
