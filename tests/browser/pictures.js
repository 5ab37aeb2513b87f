// Takes the pictures in docs/images: `node pictures.js FOLDER [WIDTH HEIGHT]`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { launch } from "./chromium.js";
import { FIRST_EATER, followFirstEater } from "./first-eater.js";
import { Lab } from "./harness.js";

const [folder, width = 1280, height = 720] = process.argv.slice(2);
const viewport = { width: Number(width), height: Number(height) };
const browser = await launch();
const chores = [];
/** With no scenario to give it one, the agent has a house of its own. */
const HOUSE = `
sp {house (state <s> ^superstate nil ^io.input-link <in>)
--> (<in> ^start hall ^exit garden ^key iron ^door <a> <b> <c> <d> <e> <f>)
(<a> ^from hall ^to study ^lock iron ^key brass) (<b> ^from hall ^to attic ^lock iron ^key brass)
(<c> ^from study ^to vault ^lock brass ^key iron) (<d> ^from study ^to garden ^lock brass ^key iron)
(<e> ^from attic ^to vault ^lock brass ^key iron) (<f> ^from attic ^to chapel ^lock brass ^key iron)}`;

async function take(name, colorScheme, flags, pose, files) {
  const lab = await Lab.start({ after: (chore) => chores.push(chore) }, flags, files);
  const { page } = await lab.open(browser, {
    viewport,
    colorScheme,
    deviceScaleFactor: 1.5,
    reducedMotion: "reduce",
  });
  await lab.reads("#trace", /Loaded/);
  if (await page.isVisible("#speed")) await lab.fullSpeed();
  await pose(lab, page);
  await lab.picture("#board");
  await page.screenshot({ path: join(folder, name) });
}

try {
  await take("first-eater.png", "light", FIRST_EATER.flags, followFirstEater, FIRST_EATER.files);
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
  const escape = fileURLToPath(
    new URL("../../examples/labs/6-look-ahead/solution.soar", import.meta.url),
  );
  await take(
    "lab-none.png",
    "light",
    ["--game", "none", "escape.soar"],
    async (lab, page) => {
      await page.click("#tab-operators");
      await lab.type("run 8");
      await lab.type("print --stack");
      await lab.reads("#status", /decision 8/);
      await lab.reads("#goals", /no-change/);
    },
    { "escape.soar": readFileSync(escape, "utf8") + HOUSE },
  );
} finally {
  for (const chore of chores) await chore();
  await browser.close();
}
