// The lab and a replay's page work in the browsers that are not Chromium.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Lab, eventually } from "./harness.js";
import { BROWSERS, Browser } from "./webdriver.js";

const FILES = {
  "halls.txt": "########\n#n@nnnn#\n########\n#@nnnnb#\n########\n",
  "two.cnf": `general.map = "halls.txt";
    players { active_players = [me, it]; me.name = me; it.productions = "snacker.soar"; }`,
};

/** How many colours a canvas has, and a number that stands for all its pixels. */
function pixelsOf(selector) {
  const canvas = document.querySelector(selector);
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const pixels = new Uint32Array(data.buffer);
  return [new Set(pixels).size, pixels.reduce((sum, pixel) => (sum * 31 + pixel) % 2 ** 31, 0)];
}

async function drawn(browser, selector, other) {
  return eventually(async () => {
    const [colours, picture] = await browser.evaluate(pixelsOf, selector);
    assert.ok(colours > 10 && picture !== other, `${selector} is not drawn`);
    return picture;
  });
}

for (const name of Object.keys(BROWSERS)) {
  test(`the lab and a replay's page, in ${name}`, { timeout: 300_000 }, async (t) => {
    const browser = await Browser.start(t, name);
    const lab = await Lab.start(t, ["--config", "two.cnf"], FILES);
    await lab.eaters(
      "run",
      "snacker.soar",
      "--map",
      "halls.txt",
      "--turns",
      "4",
      "--record",
      "game.jsonl",
    );
    await lab.eaters("replay", "game.jsonl", "--html", "game.html");

    await browser.goto(pathToFileURL(join(lab.folder, "game.html")).href);
    await browser.reads("#count-turn", /^0$/);
    const first = await drawn(browser, "#board");
    await browser.click("#timeline input", 0.5);
    await browser.reads("#count-turn", /^2$/);
    await drawn(browser, "#board", first);
    await browser.click("#play");
    await browser.reads("#result", /Game over/);

    await browser.goto(lab.url);
    await browser.reads("#players .badge", /^R\nB$/);
    await browser.xdotool("mousemove", "200", "400", "click", "1");
    // Alt with the left arrow is also the browser's Back, which would bring the replay's page again.
    for (const [keys, did] of [
      ["alt+Left", /^move west, dont-eat$/],
      ["alt+Right", /^move east, dont-eat$/],
      ["shift+Right", /^jump east$/],
      ["Left", /^move west$/],
    ]) {
      await browser.press(keys);
      await browser.reads("#seat-0 .did", did);
    }
    await browser.reads("#count-turn", /^4$/);
    await Promise.all(
      ["#board", "#view", "#timeline canvas"].map((canvas) => drawn(browser, canvas)),
    );

    await browser.press("2");
    await browser.reads("#memory", /\^input-link I2/);
    await browser.press("c", ..."stats", "Return");
    await browser.reads("#trace .answer", /decisions/);
    await browser.click("#timeline input", 0.25);
    await browser.reads("#when", /^3 back$/);

    await browser.click("#edit-map");
    await eventually(() => drawn(browser, "dialog .frame canvas"));
    await browser.press("Escape");
    await browser.reads("dialog", /^$/);
    await browser.click("#seat-0");
    await browser.reads("#traced", /me$/);
    await browser.click("#destroy");
    await browser.reads("#players .badge", /^B$/);
    await browser.click("#reset");
    await browser.reads("#count-turn", /^0$/);
    await browser.click("#run");
    await browser.reads("#count-turn", /^[1-9]/);
    await browser.reads("#alerts", /^$/);
  });
}
