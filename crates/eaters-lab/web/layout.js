// The theme, and how the window is divided.

import { byId } from "./dom.js";
import { retheme } from "./surface.js";

/** @import { Lab } from "./lab.js" */

/** @type {(lab: Lab) => void} */
export function mountLayout({ facts, view }) {
  const { style } = document.documentElement;
  const splitter = byId("splitter");
  document.body.classList.toggle("fixed-seats", !facts.openSeats);
  document.title = byId("title").textContent = `${facts.title} lab`;

  style.colorScheme = sessionStorage.getItem("theme") ?? "";
  byId("theme").onclick = () => {
    const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    style.colorScheme = (style.colorScheme || usual) === "dark" ? "light" : "dark";
    sessionStorage.setItem("theme", style.colorScheme);
    retheme();
  };
  byId("lecture").onclick = () => document.body.classList.toggle("lecture");

  /** @type {(percent: number) => void} */
  const divide = (percent) => {
    splitter.ariaValueNow = String(Math.round(Math.max(20, Math.min(percent, 65))));
    style.setProperty("--board", `${splitter.ariaValueNow}%`);
    sessionStorage.setItem("board", splitter.ariaValueNow);
  };
  divide(Number(sessionStorage.getItem("board") ?? (view.layout.width > 0 ? 40 : 58)));
  splitter.onpointerdown = ({ pointerId }) => splitter.setPointerCapture(pointerId);
  splitter.onpointermove = ({ pointerId, clientX }) => {
    if (splitter.hasPointerCapture(pointerId)) divide((100 * clientX) / innerWidth);
  };
  splitter.onkeydown = (event) => {
    const shift = { ArrowLeft: -2, ArrowRight: 2 }[event.key];
    if (!shift) return;
    event.preventDefault();
    divide(Number(splitter.ariaValueNow) + shift);
  };
}
