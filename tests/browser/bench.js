// Measures how soon Stop takes effect, going back, and the memory of a long game. Linux only.
// Usage: EATERS_BIN=../../target/release/eaters node bench.js [stop] [back] [memory]
//        [--against OTHER_PROGRAM] [--watch LEVEL] [--turns TURNS]

import { readFileSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launch } from "./chromium.js";
import { Lab, setting } from "./harness.js";

const STOPS = 30;
const SEEKS = 10;
/** With no food, the game never ends. */
const MAP = `${"#".repeat(17)}\n${`#${".".repeat(15)}#\n`.repeat(15)}${"#".repeat(17)}\n`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    against: { type: "string" },
    watch: { type: "string", default: "4" },
    turns: { type: "string", default: "20000" },
  },
});

/** The memory that a process shares with no file, and so neither its code nor its libraries. */
function privateMiB(pid) {
  const kiB = readFileSync(`/proc/${pid}/status`, "utf8").match(/RssAnon:\s+(\d+)/)[1];
  return (Number(kiB) / 1024).toFixed(1);
}

function childOf(pid) {
  const threads = readdirSync(`/proc/${pid}/task`);
  return threads
    .map((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8"))
    .join("")
    .trim();
}

/** Times the labs in turn, so that each meets the same drift in the machine's speed. */
async function timeInTurn(labs, count, time) {
  const times = new Map(labs.map((lab) => [lab, []]));
  for (let round = 0; round < count; round++) {
    for (const lab of round % 2 ? labs.toReversed() : labs)
      times.get(lab).push(await time(lab, round));
  }
  return [...times.values()].map((own) => {
    own.sort((a, b) => a - b);
    return `median ${Math.round(own[count / 2])} ms, worst ${Math.round(own.at(-1))} ms`;
  });
}

async function playTo(lab, turn) {
  await lab.press("Run");
  while ((await lab.turn()) < turn) await sleep(100);
  await lab.press("Stop");
  await lab.isRunning(false);
}

/** The milliseconds from a click on Stop to the first frame that shows the game at rest. */
async function timeStop(button) {
  const start = performance.now();
  button.click();
  while (!button.disabled) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}

function stop(labs) {
  console.log(`Stop, ${STOPS} times:`);
  return timeInTurn(labs, STOPS, async (lab, round) => {
    await lab.press("Run");
    await lab.isRunning(true);
    await sleep(300 + 37 * (round % 7));
    return lab.page.locator("#stop").evaluate(timeStop);
  });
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

async function back(labs) {
  console.log(`Back to turn 1,000, ${SEEKS} times:`);
  await Promise.all(labs.map((lab) => playTo(lab, 1100)));
  return timeInTurn(labs, SEEKS, async (lab, round) => {
    const time = await lab.page.getByLabel("Timeline").evaluate(timeSeek, 1000 + round);
    await lab.reads("#pane-note", "");
    return time;
  });
}

function memory(labs) {
  console.log("Private memory:");
  const measure = async (lab) => {
    await playTo(lab, Number(options.turns));
    const tools = await lab.page.context().newCDPSession(lab.page);
    await tools.send("HeapProfiler.collectGarbage");
    const heap = (await tools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20;
    const { pid } = lab.process;
    return (
      `server ${privateMiB(pid)} MiB, worker ${privateMiB(childOf(pid))} MiB, ` +
      `page's heap ${heap.toFixed(1)} MiB, at turn ${await lab.turn()}`
    );
  };
  return Promise.all(labs.map(measure));
}

async function openLab(program, browser, chores) {
  process.env.EATERS_BIN = program;
  const flags = [...Array(4).fill("roamer.soar"), "--map", "open.txt"];
  const lab = await Lab.start({ after: (chore) => chores.push(chore) }, flags, { "open.txt": MAP });
  await lab.open(browser);
  for (const name of ["green", "yellow", "blue", "red"]) {
    await lab.choose(name);
    await lab.command(`watch ${options.watch}`);
  }
  await lab.fullSpeed();
  return lab;
}

const MEASURES = { stop, back, memory };
const names = positionals.length > 0 ? positionals : Object.keys(MEASURES);
if (!names.every((name) => name in MEASURES)) throw new Error("Measure stop, back or memory.");
const programs = [setting("EATERS_BIN"), options.against].filter(Boolean);
const browser = await launch();
const chores = [];
const tidyUp = () => Promise.all(chores.splice(0).map((chore) => chore()));
try {
  for (const name of names) {
    const labs = [];
    for (const program of programs) labs.push(await openLab(program, browser, chores));
    const results = await MEASURES[name](labs);
    for (const [index, result] of results.entries()) console.log(`  ${programs[index]}: ${result}`);
    await tidyUp();
  }
  console.log(`Load average: ${readFileSync("/proc/loadavg", "utf8").split(" ")[0]}`);
} finally {
  await tidyUp();
  await browser.close();
}
