// Whatever would discard work says what, and asks first.

import assert from "node:assert/strict";
import { join } from "node:path";
import { Lab } from "./harness.js";

const TYPED = "sp {typed (state <s> ^io) --> (<s> ^typed yes)}";

/** Does something that should ask first, and declines. */
async function decline(lab, deed, losses) {
  await deed();
  await lab.reads("dialog .losses", losses);
  await lab.press("Cancel");
  await lab.page.waitForSelector("dialog", { state: "detached" });
}

export const tests = {
  async "Restart, Open and Excise all name an agent's typed rules and chunks"(t, browser) {
    const chunker =
      "chunk always\nsp {result (state <s> ^superstate <t>) (<t> ^io) --> (<t> ^a b)}";
    const lab = await Lab.start(t, ["--game", "none", "a.soar"], { "a.soar": chunker });
    await lab.open(browser);
    await lab.reads("#trace", /Loaded/);
    await lab.command(`${TYPED}; run 2`);
    const rules = await lab.command("print --all");
    const losses = /agent: 1 chunk, 1 typed rule/;
    await decline(lab, () => lab.menu("Restart Soar"), losses);
    await decline(lab, () => lab.press("Open…"), losses);
    await decline(lab, () => lab.press("Excise all"), losses);
    assert.equal(await lab.command("print --all"), rules);

    await lab.menu("Restart Soar");
    await lab.press("Restart");
    await lab.reads("#status", "a.soar · decision 0");
    assert.doesNotMatch(await lab.command("print --all"), /typed|chunk/);
  },

  async "Rewind names the chunks that were learnt after its turn"(t, browser) {
    const chunker = `chunk always
      sp {wait (state <s> ^superstate nil) --> (<s> ^operator.name wait)}
      sp {result (state <s> ^superstate <t>) (<t> ^operator.name wait) --> (<t> ^a b)}`;
    const lab = await Lab.start(t, ["--game", "none", "a.soar"], { "a.soar": chunker });
    await lab.open(browser);
    await lab.reads("#trace", /Loaded/);
    await lab.command("run 6");
    await lab.page.fill("#past-turn", "4");
    await lab.press("Rewind to here");
    await lab.reads("#past-last", "of 4");

    await lab.page.fill("#past-turn", "1");
    await decline(lab, () => lab.press("Rewind to here"), /agent: 1 chunk$/);
    await lab.reads("#past-last", "of 4");
    await lab.press("Rewind to here");
    await lab.press("Rewind");
    await lab.reads("#past-last", "of 1");
  },

  async "Destroy names typed rules, and Restart the game behind a replay"(t, browser) {
    const lab = await (await Lab.start(t, ["roamer.soar"])).open(browser);
    await lab.reads("#trace", /Loaded/);
    await lab.command(`${TYPED}; run 4`);
    await decline(lab, () => lab.press("Destroy"), /red: 1 typed rule/);

    await lab.download("as a replay", "game.jsonl");
    await lab.page.setInputFiles("#replay-file", join(lab.folder, "game.jsonl"));
    await lab.reads("#findings", /A replay has no findings/);
    await decline(
      lab,
      () => lab.menu("Restart Soar"),
      /the game behind this replay, with its 3 turns/,
    );
    await lab.press("Close replay");
    await lab.reads("#count-turn", "3");
  },
};
