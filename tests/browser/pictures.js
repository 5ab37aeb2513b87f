// Takes the pictures in docs/images: `node pictures.js FOLDER [WIDTH HEIGHT]`.

import { join } from "node:path";
import { launch } from "./chromium.js";
import { Lab } from "./harness.js";

const [folder, width = 1280, height = 720] = process.argv.slice(2);
const viewport = { width: Number(width), height: Number(height) };
const browser = await launch();
const chores = [];

async function take(name, colorScheme, flags, pose) {
  const lab = await Lab.start({ after: (chore) => chores.push(chore) }, flags);
  const { page } = await lab.open(browser, {
    viewport,
    colorScheme,
    deviceScaleFactor: 1.5,
    reducedMotion: "reduce",
  });
  await lab.reads("#trace", /Loaded/);
  await lab.fullSpeed();
  await pose(lab, page);
  await lab.picture("#board");
  await page.screenshot({ path: join(folder, name) });
}

try {
  await take("lab.png", "light", ["jumper", "wanderer", "greedy"], async (lab, page) => {
    await lab.type("run 24");
    await lab.type("step");
    await lab.type("print --depth 2 i3");
    await lab.reads("#trace .answer", /I3/);
    await lab.press("input");
    await page.hover('[title^="my-location.east,"]');
  });
  await take("lab-stall.png", "dark", ["snacker.soar", "nibbler", "planner"], async (lab, page) => {
    await page.click("#tab-operators");
    await lab.press("Run");
    await lab.reads("#alerts", /stalled/);
    await lab.reads("#proposals", /No operator/);
  });
  const tanks = ["--game", "tanksoar", "fighter", "patrol", "fighter"];
  await take("lab-tanksoar.png", "light", tanks, async (lab, page) => {
    await page.click("#tab-operators");
    for (let turn = 0; turn < 12; turn++) await lab.press("Step");
    await lab.reads("#count-turn", "12");
  });
  await take("lab-pacs.png", "dark", ["--game", "pacs", "seer", "greedy"], async (lab) => {
    for (let turn = 0; turn < 16; turn++) await lab.press("Step");
    await lab.reads("#count-turn", "16");
  });
} finally {
  for (const chore of chores) await chore();
  await browser.close();
}
