// Measures how soon Stop takes effect, and the memory of a long game. Linux only.
// Usage: EATERS_BIN=../../target/release/eaters node bench.js [TURNS]

import { readFileSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./chromium.js";
import { Lab } from "./harness.js";

const TURNS = Number(process.argv[2] ?? 100_000);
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

const browser = await launch();
const chores = [];
try {
  const flags = [...Array(4).fill("roamer.soar"), "--map", "open.txt"];
  const lab = await Lab.start({ after: (chore) => chores.push(chore) }, flags, { "open.txt": MAP });
  const { page } = await lab.open(browser);
  for (const name of ["green", "yellow", "blue", "red"]) {
    await lab.choose(name);
    await lab.command("watch 4");
  }
  await lab.fullSpeed();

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

  const tools = await page.context().newCDPSession(page);
  await lab.press("Reset");
  await lab.reads("#count-turn", "0");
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
  console.log(`Load average: ${readFileSync("/proc/loadavg", "utf8").split(" ")[0]}`);
} finally {
  for (const chore of chores) await chore();
  await browser.close();
}
