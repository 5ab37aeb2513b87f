// The controls, in the hands of somebody in a hurry.

import assert from "node:assert/strict";
import { Lab, eventually } from "./harness.js";

const YARD = "#########\n#@..1...#\n#.......#\n#n......#\n#########\n";
const TANK_YARD = "########\n#>.....#\n#......#\n########\n#ehmmm##\n########\n";

async function withHuman(t, browser, flags, files) {
  const lab = await (await Lab.start(t, flags, files)).open(browser);
  await lab.add("human");
  await lab.page.waitForSelector("#board:focus");
  return lab;
}

export const tests = {
  async "a seed that was just typed is the one that Reset and Map play"(t, browser) {
    const lab = await (await Lab.start(t, ["greedy"])).open(browser);
    const { page } = lab;
    const type = async (seed) => {
      await page.click("#seed", { clickCount: 3 });
      await page.keyboard.type(seed);
    };
    // A step comes after both the reset of leaving the field and that of the click.
    const plays = async (seed, map) => {
      await lab.press("Step");
      await lab.reads("#count-turn", "1");
      const view = await lab.view();
      assert.deepEqual([view.seed, view.map, await page.inputValue("#seed")], [seed, map, seed]);
    };
    await type("42");
    await lab.press("Reset");
    await plays("42", "random-walls");
    await type("43");
    await page.focus("#map");
    await page.selectOption("#map", "open");
    await lab.reads("#count-turn", "0");
    await plays("43", "open");

    await type("oops");
    await lab.press("Reset");
    await lab.reads("#alerts", /`oops` is not a seed/);
    await type("44");
    await page.keyboard.press("Escape");
    await lab.press("Step");
    await lab.reads("#count-turn", "2");
    assert.equal(await page.inputValue("#seed"), "43");
  },

  async "a double click, or a key that is held, is one press"(t, browser) {
    const lab = await Lab.start(t, ["greedy", "random", "planner"], { "my-map.txt": "old" });
    const { page } = await lab.open(browser);
    await lab.reads("#players .badge", "R\nB\nY");
    let turn = 0;
    const leaves = async (badges) => {
      await lab.press("Step");
      await lab.reads("#count-turn", String(++turn));
      assert.equal(await lab.texts("#players .badge"), badges);
    };
    await page.dblclick("#destroy", { delay: 100 });
    await leaves("B\nY");
    await page.dblclick("#clone", { delay: 100 });
    await leaves("B\nY\nR");
    await page.focus("#destroy");
    await page.keyboard.down("Enter");
    await lab.reads("#players .badge", "Y\nR");
    await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await leaves("Y\nR");

    await lab.press("Edit map");
    await page.getByRole("button", { name: "Save and play" }).dblclick({ delay: 100 });
    await lab.reads("dialog .error", /exists already/);
    assert.equal(lab.read("my-map.txt"), "old");
  },

  async "a human's keys play, whatever was clicked last"(t, browser) {
    const lab = await withHuman(t, browser, ["--map", "yard.txt"], { "yard.txt": YARD });
    const { page } = lab;
    await lab.add("random");
    await page.click("#seat-0");
    await page.keyboard.press("ArrowDown");
    await lab.reads("#players [aria-selected=true] .did", /^move south/);
    await page.keyboard.press("O");
    await lab.reads("#players [aria-selected=true] .did", /^stand still, open/);

    let turn = 2;
    for (const control of ["#map", "#speed", "#timeline input", "#splitter"]) {
      await page.focus(control);
      await page.keyboard.press("ArrowRight");
      await lab.reads("#count-turn", String(++turn));
    }
    assert.deepEqual([(await lab.view()).map, await lab.texts("#pace")], ["yard.txt", "5/s"]);

    // In the list, S would choose a map and Space would open it.
    await page.focus("#map");
    await page.selectOption("#map", "open");
    await lab.reads("#count-turn", "0");
    await page.keyboard.press("s");
    await lab.reads("#count-turn", "1");
  },

  async "a human's turn waits for no clock, and stale keys are not played"(t, browser) {
    const flags = ["--game", "tanksoar", "--map", "yard.txt"];
    const lab = await withHuman(t, browser, flags, { "yard.txt": TANK_YARD });
    const { page } = lab;
    // A turn a minute is beyond the slider, and beyond this test's patience.
    await lab.call("set", { pace: 65_000, reloadOnSave: true });
    await lab.press("Run");
    await lab.reads("#when", "Arrow keys move red");
    await page.focus("#map");
    for (let i = 1; i <= 3; i++) {
      await page.keyboard.press("ArrowUp");
      await lab.reads("#facts", new RegExp(`\\(${i + 1}, 1\\)`));
    }

    // The page's next key is held up, as it is behind an agent that thinks for long.
    // `page.route` will not do: a request that is made just after it can slip through.
    await page.evaluate(() => {
      const send = window.fetch;
      const held = new Promise((resolve) => (window.release = resolve));
      window.fetch = async (path, options) => {
        if (options?.body?.includes('"press"')) await held;
        return send(path, options);
      };
    });
    for (let i = 0; i < 4; i++) await page.keyboard.press("ArrowDown");
    await page.evaluate(() => void setTimeout(window.release, 1100));
    await lab.reads("#count-turn", "4");
    await page.keyboard.press("ArrowRight");
    await lab.reads("#facts", /\(3, 1\), facing south/);
    await eventually(async () => assert.equal(await lab.turn(), 5));
  },
};
