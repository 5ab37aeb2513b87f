// Every control in the page does its job when it is clicked, and none is left out here.

import assert from "node:assert/strict";
import { Lab, eventually } from "./harness.js";

const CONTROLS = "button, input, select, textarea";

/** Waits for a part of the view to have a value. */
const becomes = (lab, read, expected) =>
  eventually(async () => assert.deepEqual(read(await lab.view()), expected));

async function closes(lab, title) {
  await lab.reads("dialog h2", title);
  await lab.page.locator("dialog footer button").last().click();
  await lab.page.waitForSelector("dialog", { state: "detached" });
}

async function useBar(lab, click) {
  const { page } = lab;
  await click("#speed", { position: { x: 2, y: 6 } });
  await becomes(lab, (view) => view.settings.pace, 1000);
  await click("#run");
  await lab.passes(0);
  await click("#stop");
  await lab.isRunning(false);
  await click("#reset");
  await lab.reads("#count-turn", "0");
  await click("#shuffle");
  await eventually(async () => assert.notEqual((await lab.view()).seed, "1"));
  await click("#seed", { clickCount: 3 });
  await page.keyboard.type("5\n");
  await becomes(lab, (view) => view.seed, "5");
  await click("#map");
  await page.keyboard.type("open\n");
  await becomes(lab, (view) => view.map, "open");
  await click("#edit-map");
  await closes(lab, "Edit map");
}

async function useMenu(lab, click) {
  const { page } = lab;
  const choose = async (item) => {
    await click("#more");
    await click(item);
  };
  await click("#more");
  for (const isOn of [false, true]) {
    await click("#reload-on-save");
    await becomes(lab, (view) => view.settings.reloadOnSave, isOn);
    assert.equal(await page.isChecked("#reload-on-save"), isOn);
  }
  await page.keyboard.press("Escape");
  await Promise.all([page.waitForEvent("filechooser"), choose("#open-replay")]);
  for (const item of ["#save-replay", "#save-page"])
    await Promise.all([page.waitForEvent("download"), choose(item)]);
  const { gameId } = await lab.view();
  await choose("#restart");
  await becomes(lab, (view) => view.gameId > gameId && view.conditions.length, 1);
  for (const state of ["hidden", "visible"]) {
    await choose("#lecture");
    await page.waitForSelector("#console", { state });
  }
  await choose("#theme");
  await page.waitForSelector("html[style*=dark]");
  await choose("#help");
  await closes(lab, "Keys");
}

async function usePlayers(lab, click) {
  await click("#new");
  await closes(lab, "New eater");
  await click("#clone");
  await lab.reads("#players .badge", "R\nB");
  await click("#destroy");
  await lab.reads("#players .badge", "B");
  await click("#reload");
  await lab.reads("#trace", /Reloaded/);
}

async function useBoard(lab, click) {
  const { page } = lab;
  for (let i = 0; i < 4; i++) await click("#step");
  await lab.reads("#count-turn", "3");
  await click("#save-test");
  await closes(lab, "Save position as a test");
  const whole = await lab.picture("#board");
  await click('[aria-label="Zoom in"]');
  assert.ok((await lab.picture("#board")) !== whole);
  await click('[aria-label="Zoom out"]');
  assert.ok((await lab.picture("#board")) === whole);

  const goToStart = async () => {
    await click("#timeline input", { position: { x: 2, y: 6 } });
    await lab.reads("#when", "3 back");
  };
  await goToStart();
  await click("#now");
  await lab.reads("#count-turn", "3");
  await goToStart();
  await click('[aria-label="Next turn"]');
  await lab.reads("#count-turn", "1");
  await click('[aria-label="Previous turn"]');
  await lab.reads("#count-turn", "0");
  await click("#past-turn", { clickCount: 3, position: { x: 8, y: 8 } });
  await page.keyboard.type("2");
  await lab.reads("#count-turn", "2");
  await click("#rewind");
  await becomes(lab, (view) => view.last, 2);
}

async function useConsole(lab, click) {
  const { keyboard } = lab.page;
  await lab.fullSpeed();
  await click("#watch");
  await keyboard.type("4\n");
  await becomes(lab, (view) => view.conditions[0].watchLevel, 4);
  await click("#command");
  await keyboard.type("epmem --enable; smem --enable; run 12\n");
  await lab.reads("#count-turn", "14");
  const shown = (await lab.texts("#trace")).length;
  await click("#earlier");
  await eventually(async () => assert.ok((await lab.texts("#trace")).length > shown));
  await click("#search");
  await keyboard.type("no such thing");
  await lab.reads("#trace-note", "No line holds that.");
}

async function useInspector(lab, click) {
  const { page } = lab;
  const open = async (tab) => {
    await click(`#tab-${tab}`);
    await page.waitForSelector(`#pane-${tab}`);
  };
  const type = async (field, text) => {
    await click(field, { clickCount: 3, position: { x: 8, y: 8 } });
    await page.keyboard.type(text);
  };
  const pick = async (list, text) => {
    await click(list);
    await page.keyboard.type(`${text}\n`);
  };
  await open("memory");
  for (const root of ["I2", "I3", "@", "S1", "episodes"]) {
    await click(`[data-root="${root}"]`);
    assert.equal(await page.inputValue("#root"), root);
  }
  await lab.reads("#episode-last", /of \d\d/);
  const latest = await lab.texts("#memory");
  await type("#episode", "1");
  await eventually(async () => assert.notEqual(await lab.texts("#memory"), latest));
  await type("#root", "I1");
  await lab.reads("#memory", /^\^input-link/);
  await open("operators");
  await open("matches");
  const rule = await page.locator("#rule option").last().textContent();
  await pick("#rule", rule);
  assert.equal(await page.inputValue("#rule"), rule);
  await open("rules");
  await pick("#rule-filter", "Chunks");
  await lab.reads("#rules", /no chunks/);
  await type("#rule-search", "x");
  await lab.reads("#rules", /No such rule/);
  await open("breakpoints");
  await pick("#break-kind", "An impasse");
  await type("#break-text", "tie");
  await click("#break button");
  await lab.reads("#breakpoints", /tie arises/);
  await open("findings");
}

export const tests = {
  async "every control does its job when it is clicked"(t, browser) {
    const lab = await Lab.start(t, ["roamer.soar"]);
    const { page } = await lab.open(browser, { reducedMotion: "reduce" });
    await lab.reads("#trace", /Loaded/);
    await page.locator(CONTROLS).evaluateAll((all) => (window.unclicked = new Set(all)));
    const click = async (selector, options) => {
      await page.locator(selector).evaluate((control) => window.unclicked.delete(control));
      await page.click(selector, options);
    };
    for (const use of [useBar, useMenu, usePlayers, useBoard, useConsole, useInspector])
      await use(lab, click);

    // Eaters has no fog, the slider is for no game, and the file's field is behind its menu item.
    // Only an attached lab has the Links tab.
    const left = await page.evaluate(() => [...window.unclicked].map(({ id }) => id));
    assert.deepEqual(left, ["replay-file", "fog", "past-slider", "tab-links"]);
  },
};
