// The lab shows what docs/first-eater.md says at each step. The rules come from the lab's own Help.

import assert from "node:assert/strict";
import { Lab } from "./harness.js";

/** Opens the Help from the lab, and gives its page. */
async function openHelp({ page }) {
  const [help] = await Promise.all([page.context().waitForEvent("page"), page.click("#manual")]);
  await help.waitForLoadState();
  return help;
}

/** Takes a lab on the corridor through the page, as far as the eater that wanders. */
export async function followFirstEater(lab) {
  const { page } = lab;
  const help = await openHelp(lab);
  const blocks = await help.locator("#first-eater .language-soar").allTextContents();
  await help.close();
  const [, propose, apply, tidy, mistaken, indifferent] = blocks;
  const save = async (...rules) => {
    const mark = lab.mark();
    await lab.type(`echo ${mark}`);
    await lab.reads("#trace .answer", new RegExp(mark));
    lab.write("first.soar", rules.join("\n"));
    await lab.reads("#trace", new RegExp(`${mark}[^]*Reloaded`));
  };
  const reset = async () => {
    await lab.press("Reset");
    await lab.reads("#trace", /^(?![^]*Reloaded)/);
  };

  await lab.press("input");
  await lab.reads("#memory", /\^my-location[^]*\^east/);

  await save(propose);
  assert.match(await lab.step(), /1: +O: O1 \(go\)/);
  assert.match(await lab.step(), /operator no-change/);

  await save(propose, apply);
  await reset();
  for (let steps = 0; steps < 4; steps++) await lab.step();
  assert.equal((await lab.view()).frame.players[0].score, 15);
  await lab.press("output");
  await lab.reads("#memory", /(\^move[^]*){3}/);

  await save(propose, apply, tidy);
  await lab.step();
  await lab.reads("#memory", /^(?![^]*\^move[^]*\^move)[^]*\^move/);

  await save(mistaken, apply, tidy);
  await page.selectOption("#map", "random-walls");
  await lab.reads("#count-turn", "0");
  assert.match(await lab.step(), /state no-change/);
  await page.click("#tab-matches");
  await page.selectOption("#rule", "propose*go");
  await lab.reads("#matches", /contant/);
  await page.click("#tab-findings");
  await lab.reads("#findings", /Did you mean \^content/);

  await save(mistaken.replace("^contant", "^content"), apply, tidy);
  await reset();
  assert.match(await lab.step(), /operator tie/);
  await page.click("#tab-operators");
  await lab.reads("#proposals", /propose\*go[^]*propose\*go/);

  await save(indifferent, apply, tidy);
  await reset();
  await lab.type("run 30");
  await lab.reads("#count-turn", "29");
  await lab.reads("#alerts", "");
}

export const FIRST_EATER = {
  flags: ["first.soar", "--map", "corridor"],
  files: { "first.soar": "# My first eater.\n" },
};

export const tests = {
  async "each step shows what the page says"(t, browser) {
    const lab = await Lab.start(t, FIRST_EATER.flags, FIRST_EATER.files);
    await lab.open(browser, { reducedMotion: "reduce" });
    await lab.fullSpeed();
    await followFirstEater(lab);
  },

  async "the Help has the links' tables, and needs nothing but the lab"(t, browser) {
    const lab = await (await Lab.start(t)).open(browser);
    const help = await openHelp(lab);
    for (const [part, attribute] of [
      ["link", "^my-location.content"],
      ["tanksoar", "^radar-power.setting"],
      ["pacs", "^pac.cooldown"],
    ]) {
      await help.click(`nav [href="#${part}"]`);
      assert.ok((await help.locator(`#${part} td code`).allTextContents()).includes(attribute));
    }
    const addresses = await help
      .locator("[href], [src]")
      .evaluateAll((all) => all.map((element) => element.href ?? element.src));
    for (const address of addresses) {
      assert.ok(address.startsWith(lab.url) && (await fetch(address)).ok, address);
    }
  },
};
