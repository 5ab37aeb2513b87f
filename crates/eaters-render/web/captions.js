// The words around a board: counters, the key, players' badges and the ranking.

import { element, refill } from "./dom.js";
import { drawLook, fillsCell } from "./shapes.js";
import { Surface } from "./surface.js";

/** @import { Look, PlayerView, Frame, BoardLayout } from "./frame.js" */

/**
 * @param {{color: string, mark: string}} player
 * @returns {HTMLElement}
 */
export function badge({ color, mark }) {
  const made = element("span", { className: `badge ${color}`, ariaHidden: "true" }, mark);
  made.style.background = `var(--${color})`;
  return made;
}

/**
 * A long path is cut to its file's name, which is what tells players apart.
 * @param {string} label
 * @returns {string}
 */
export const briefly = (label) => (label.length > 28 ? label.replace(/^.*(?=[\\/])/, "…") : label);

/**
 * The numbers of its own that a game keeps for a player.
 * @param {PlayerView} player
 * @returns {string}
 */
export const statsOf = ({ stats = [] }) => stats.map((stat) => stat.join(" ")).join(" · ");

/**
 * @param {HTMLElement} parent
 * @param {Frame} frame
 * @returns {void}
 */
export function showCounts(parent, { turn, counts }) {
  const all = [["turn", turn], ...counts];
  refill(parent, all, () =>
    all.map(([name, count]) =>
      element("span", {}, `${name} `, element("b", { id: `count-${name}` }, String(count))),
    ),
  );
}

/**
 * @param {Look} look
 * @returns {HTMLCanvasElement}
 */
export function swatch(look) {
  const canvas = element("canvas", { className: "swatch" });
  new Surface(canvas, (pen, side) => {
    const zoom = fillsCell(look) ? side : 1.7 * side;
    pen.setTransform(zoom, 0, 0, zoom, side / 2, side / 2);
    drawLook(pen, look.shape === "fog" ? { ...look, shape: "wall" } : look);
  });
  return canvas;
}

/**
 * @param {HTMLElement} parent
 * @param {BoardLayout} layout
 * @returns {void}
 */
export function showKey(parent, { looks, legend }) {
  const keyed = Object.values(looks).filter((look) => look.label);
  refill(parent, keyed, () => [
    ...keyed.map((look) => element("span", {}, swatch(look), look.label)),
    legend && element("span", {}, legend),
  ]);
}

/**
 * Why a game ended, and its players from first to last. Equal scores share a place.
 * @param {string} reason
 * @param {PlayerView[]} players
 * @returns {HTMLElement[]}
 */
export function ranking(reason, players) {
  const rows = players
    .toSorted((a, b) => b.score - a.score)
    .map((player) => {
      const place = 1 + players.filter(({ score }) => score > player.score).length;
      const score = element("b", {}, String(player.score));
      const name = element("span", { className: "name" }, player.name);
      return element("li", {}, `${place}. `, badge(player), name, " ", score);
    });
  return [
    element(
      "h2",
      {},
      reason === "stopped" ? "Stopped" : `Game over: ${reason.replaceAll("-", " ")}`,
    ),
    element("ol", { className: "ranking" }, ...rows),
  ];
}

/**
 * Offers the whole board and each player's fog, in a game that has fog. A fog that is on show is
 * always that of the chosen player, like all else on the page.
 * @param {HTMLSelectElement} select
 * @param {Frame} frame
 * @param {number} chosen
 * @returns {?number} The seat whose fog to draw.
 */
export function chooseFog(select, { players }, chosen) {
  const names = players.filter(({ fog }) => fog).map(({ name }) => name);
  select.hidden = names.length === 0;
  refill(select, names, () => [
    new Option("Whole board", ""),
    ...names.map((name, seat) => new Option(`What ${name} sees`, String(seat))),
  ]);
  if (select.value && select.value !== String(chosen)) select.value = String(chosen);
  return select.value ? chosen : null;
}
