// Measures how soon Stop takes effect, going back, and the memory of a long game. Linux only.
// Usage: EATERS_BIN=../../target/release/eaters node bench.js stop|back|memory [WATCH_LEVEL]

import { readFileSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./chromium.js";
import { Lab } from "./harness.js";

const TURNS = 100_000;
const STOPS = 30;
/** With no food, the game never ends. */
const MAP = `${"#".repeat(17)}\n${`#${".".repeat(15)}#\n`.repeat(15)}${"#".repeat(17)}\n`;

const residentMiB = (pid) =>
  readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s+(\d+)/)[1] / 1024;

function childOf(pid) {
  const threads = readdirSync(`/proc/${pid}/task`);
  return threads
    .map((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8"))
    .join("")
    .trim();
}

/** The milliseconds from a click on Stop to the first frame that shows the game at rest. */
function timeStop(page) {
  return page.evaluate(async () => {
    const [stop, start] = [document.getElementById("stop"), performance.now()];
    stop.click();
    while (!stop.disabled) await new Promise(requestAnimationFrame);
    return performance.now() - start;
  });
}

async function stop(lab, page) {
  const times = [];
  for (let i = 0; i < STOPS; i++) {
    await lab.press("Run");
    await lab.isRunning(true);
    await sleep(400 + 37 * (i % 7));
    times.push(await timeStop(page));
  }
  times.sort((a, b) => a - b);
  const [median, worst] = [times[STOPS / 2], times.at(-1)].map(Math.round);
  console.log(`Stop, ${STOPS} times: median ${median} ms, worst ${worst} ms`);
}

/** The milliseconds from a move of the timeline to the inspector's showing that turn. */
async function timeSeek(timeline, turn) {
  const [pane, start] = [document.getElementById("pane-memory"), performance.now()];
  timeline.value = turn;
  timeline.dispatchEvent(new Event("input", { bubbles: true }));
  while (!pane.hidden) await new Promise(requestAnimationFrame);
  while (pane.hidden) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

async function back(lab, page) {
  await lab.press("Run");
  await lab.passes(1100);
  await lab.press("Stop");
  await lab.isRunning(false);
  const times = [];
  for (let turn = 1000; turn < 1010; turn++) {
    times.push(await page.getByLabel("Timeline").evaluate(timeSeek, turn));
    await lab.reads("#pane-note", "");
  }
  times.sort((a, b) => a - b);
  const [median, worst] = [times[5], times[9]].map(Math.round);
  console.log(`Back to turn 1,000, 10 times: median ${median} ms, worst ${worst} ms`);
}

async function memory(lab, page) {
  const tools = await page.context().newCDPSession(page);
  await lab.press("Run");
  for (let goal = TURNS / 5; goal <= TURNS; goal += TURNS / 5) {
    while ((await lab.turn()) < goal) await sleep(250);
    await tools.send("HeapProfiler.collectGarbage");
    const row = {
      turn: await lab.turn(),
      "server MiB": Math.round(residentMiB(lab.process.pid)),
      "worker MiB": Math.round(residentMiB(childOf(lab.process.pid))),
      "page heap MiB": Number(
        ((await tools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20).toFixed(1),
      ),
      "page nodes": (await tools.send("Memory.getDOMCounters")).nodes,
    };
    console.log(JSON.stringify(row));
  }
}

const [name, level = 4] = process.argv.slice(2);
const measure = { stop, back, memory }[name];
if (!measure) throw new Error("Say what to measure: stop, back or memory.");
const browser = await launch();
const chores = [];
try {
  const flags = [...Array(4).fill("roamer.soar"), "--map", "open.txt"];
  const lab = await Lab.start({ after: (chore) => chores.push(chore) }, flags, { "open.txt": MAP });
  await lab.open(browser);
  for (const name of ["green", "yellow", "blue", "red"]) {
    await lab.choose(name);
    await lab.command(`watch ${level}`);
  }
  await lab.fullSpeed();

  await measure(lab, lab.page);
  console.log(`Load average: ${readFileSync("/proc/loadavg", "utf8").split(" ")[0]}`);
} finally {
  for (const chore of chores) await chore();
  await browser.close();
}
