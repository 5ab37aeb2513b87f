// The page of a replay.

import { Board, viewOf } from "./board.js";
import { badge, briefly, chooseFog, ranking, showCounts, showKey, statsOf } from "./captions.js";
import { byId, element, isTyping, refill, releaseKeys } from "./dom.js";
import { Timeline } from "./timeline.js";
import { moveByDragging, zoom, zoomControls } from "./zoom.js";

/** @import { ReplaySummary, Frame, Series } from "./frame.js" */

const CHART_POINTS = 500;

const packed = Uint8Array.from(atob(byId("reel").textContent ?? ""), (c) => c.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const lines = (await new Response(unpacked).text()).trimEnd().split("\n");
/** @type {ReplaySummary} */
const summary = JSON.parse(lines.pop() ?? "");
/** @type {Frame[]} */
const frames = lines.map((line) => JSON.parse(line));
for (const [index, frame] of frames.entries()) {
  const picture = frame.picture ?? frames[index - 1]?.picture;
  if (picture) frame.picture = picture;
}
const { layout, ending } = summary;
const last = frames.length - 1;

const cells = [...summary.cells];
let position = -1;
const seatings = numberPlayers();
let followed = 0;
let ticker = 0;

const board = new Board(byId("board", HTMLCanvasElement));
const sensors = new Board(byId("view", HTMLCanvasElement));
const timeline = new Timeline(byId("timeline"), (turn) => pauseAt(turn));
const fogChoice = byId("fog", HTMLSelectElement);
const speed = byId("speed", HTMLSelectElement);
const series = chart();

/**
 * Seats shift when a player leaves, and a later player may take its name.
 * @returns {number[][]} For each frame, the players in its seats, numbered as they joined.
 */
function numberPlayers() {
  /** @type {number[]} */
  let seating = [];
  let joined = 0;
  return frames.map(({ players, left = [] }) => {
    for (const seat of left) seating = seating.toSpliced(seat, 1);
    while (seating.length < players.length) seating = [...seating, joined++];
    return seating;
  });
}

/** @returns {Series[]} */
function chart() {
  /** @type {Series[]} */
  const lines = [];
  const stride = Math.ceil(frames.length / CHART_POINTS);
  for (const [i, { turn, players }] of frames.entries()) {
    const endsALine = seatings[i] !== seatings[i - 1] || seatings[i] !== seatings[i + 1];
    if (i % stride !== 0 && !endsALine) continue;
    for (const [seat, { name, color, mark, score }] of players.entries()) {
      const line = (lines[seatings[i][seat]] ??= { name, color, mark, points: [] });
      line.points.push([turn, score]);
    }
  }
  return lines;
}

/** @type {(seat: number) => void} */
function follow(seat) {
  followed = seatings[position][seat];
  showTurn(position);
}

/**
 * @param {number} turn
 * @returns {void}
 */
function showTurn(turn) {
  while (position < turn) {
    for (const [index, , after] of frames[++position].changes ?? []) cells[index] = after;
  }
  while (position > turn) {
    for (const [index, before] of frames[position--].changes?.toReversed() ?? []) {
      cells[index] = before;
    }
  }
  const frame = { ...frames[turn], cells };
  const chosenSeat = Math.max(0, seatings[turn].indexOf(followed));
  const fog = chooseFog(fogChoice, frame, chosenSeat);
  const milliseconds = ticker ? 1000 / Number(speed.value) : 160;
  board.show(layout, frame, { milliseconds, fog, chosen: chosenSeat });
  const window = viewOf(layout, frame, chosenSeat);
  byId("sight").hidden = !window;
  if (window) sensors.show(layout, frame, { window });
  byId("seer").textContent = `What ${frame.players[chosenSeat]?.name} sees`;
  timeline.show({ turn, last, series });
  showCounts(byId("counts"), frame);
  showPlayers(frame, chosenSeat);
  const reason = turn === last && ending?.reason;
  refill(byId("result"), reason, () => (reason ? ranking(reason, frame.players) : []));
}

/**
 * @param {Frame} frame
 * @param {number} chosenSeat
 * @returns {void}
 */
function showPlayers({ players, turn }, chosenSeat) {
  const list = byId("players");
  const roster = players.map(({ name, label, color }) => [name, label, color]);
  refill(list, roster, () =>
    players.map((player, seat) => {
      const onclick = () => follow(seat);
      const label = element("small", { title: player.label }, briefly(player.label));
      const name = element("span", { className: "name" }, player.name, " ", label);
      const parts = [element("b"), element("small"), player.stats && element("small")];
      return element("button", { onclick }, badge(player), name, ...parts);
    }),
  );
  for (const [seat, { score, did }] of players.entries()) {
    const row = list.children[seat];
    const status = turn === last && ending?.statuses[seat];
    row.ariaPressed = String(seat === chosenSeat);
    row.children[2].textContent = String(score);
    row.children[3].textContent = status && status !== "playing" ? status : did;
    row.children[4]?.replaceChildren(statsOf(players[seat]));
  }
}

/**
 * @param {number} turn
 * @returns {void}
 */
function pauseAt(turn) {
  clearInterval(ticker);
  ticker = 0;
  byId("play").textContent = "Play";
  showTurn(Math.max(0, Math.min(turn, last)));
}

/** @returns {void} */
function play() {
  pauseAt(position === last ? 0 : position);
  const tick = () => (position < last ? showTurn(position + 1) : pauseAt(last));
  ticker = setInterval(tick, 1000 / Number(speed.value));
  byId("play").textContent = "Pause";
}

const toggle = () => (ticker ? pauseAt(position) : play());
byId("play").onclick = toggle;
speed.onchange = () => ticker && play();
fogChoice.onchange = () => (fogChoice.value ? follow(Number(fogChoice.value)) : showTurn(position));
releaseKeys(speed);
releaseKeys(fogChoice);
byId("key").after(zoomControls(board));
moveByDragging(board);
addEventListener("keydown", (event) => {
  if (isTyping(event)) return;
  const leap = { ArrowLeft: -1, ArrowRight: 1, Home: -last, End: last }[event.key];
  if (leap) pauseAt(position + leap);
  else if (event.key.toLowerCase() === "z") zoom(board, event.shiftKey ? 0.5 : 2);
  else if (event.key === " " && !(event.target instanceof HTMLButtonElement)) toggle();
  else return;
  event.preventDefault();
});

byId("title").textContent = summary.title;
byId("about").textContent = [
  `seed ${summary.seed}`,
  last === 1 ? "1 turn" : `${last} turns`,
  ...(ending ? [] : ["unfinished"]),
  ...(summary.edited ? [`edited from line ${summary.edited} on`] : []),
].join(" · ");
showKey(byId("key"), layout);
showTurn(0);
