// A world that is a program, with its own picture.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Lab, eventually } from "./harness.js";

/** It draws text, then SVG with a script and no namespace, then broken SVG, and then it fails. */
const WORLD = `
const pictures = [
  "+---+\\n|<b>|\\n+---+",
  '<svg viewBox="0 0 40 30" onload="top.ran = 1"><script>top.ran = 1</script>' +
    '<circle cx="20" cy="15" r="12" fill="teal"/></svg>',
  undefined,
  "<svg><open></svg>",
];
let turn = 0;
require("readline").createInterface(process.stdin).on("line", () => {
  if (turn === pictures.length) throw new Error("out of pictures");
  console.log(JSON.stringify({ input: { turn }, score: turn / 4, picture: pictures[turn++] }));
});`;
const AGENT = `
sp {propose (state <s> ^io.input-link.turn <n>) --> (<s> ^operator <o> +) (<o> ^name wave ^n <n>)}
sp {apply (state <s> ^operator.n <n> ^io.output-link <out>) --> (<out> ^wave.n <n>)}`;

async function showsTheImage(page) {
  const image = page.locator(".picture img");
  await eventually(async () => assert.ok(await image.evaluate((img) => img.naturalWidth > 0)));
  assert.equal(await page.evaluate(() => globalThis.ran), undefined);
}

export const tests = {
  async "a world's pictures run no script, and its failure is shown"(t, browser) {
    const flags = ["--game", "cmd:node world.cjs", "a.soar"];
    const lab = await Lab.start(t, flags, { "world.cjs": WORLD, "a.soar": AGENT });
    const { page } = await lab.open(browser);
    await lab.reads(".picture", "+---+\n|<b>|\n+---+");
    assert.equal(await page.isVisible("#board"), false);
    const font = (text) => getComputedStyle(text).fontFamily;
    assert.match(await page.locator(".picture pre").evaluate(font), /monospace/);

    await lab.command("run 2");
    await lab.reads("#count-turn", "1");
    await showsTheImage(page);
    await lab.reads("#players", /0\.25/);

    await lab.press("Run");
    await lab.reads("#alerts", /failed on turn 4[^]*out of pictures/);
    await lab.reads(".picture", /not well-formed SVG/);

    await lab.download("as a web page", "game.html");
    await page.goto(pathToFileURL(join(lab.folder, "game.html")).href);
    await lab.reads(".picture", /<b>/);
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    await lab.reads("#count-turn", "2");
    await showsTheImage(page);
  },
};
