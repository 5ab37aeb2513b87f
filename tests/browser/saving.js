// Replays and positions are saved as they were.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Lab } from "./harness.js";

/** Saves the position on show, and gives the words of the command that the page then prints. */
async function saveTest(lab, fields, meanwhile = async () => {}) {
  await lab.press("Save position as a test…");
  for (const [label, value] of Object.entries(fields))
    await lab.page.getByLabel(label).fill(String(value));
  await meanwhile();
  await lab.press("Save");
  await lab.reads("dialog .well", /^eaters test/);
  const [, ...words] = (await lab.texts("dialog .well")).split(" ");
  await lab.press("Close");
  return words;
}

async function play(lab, keys) {
  let turn = await lab.turn();
  await lab.page.focus("#board");
  for (const key of keys) {
    await lab.page.keyboard.press(key);
    await lab.reads("#count-turn", String(++turn));
  }
}

export const tests = {
  async "the replay of a stopped game verifies, and one that is cut short does not"(t, browser) {
    for (const flags of [
      ["roamer.soar", "greedy"],
      ["--game", "tanksoar", "patrol"],
      ["--game", "pacs", "greedy", "random"],
    ]) {
      const lab = await (await Lab.start(t, flags)).open(browser);
      await lab.press("Run");
      await lab.passes(0);
      await lab.press("Stop");
      await lab.isRunning(false);
      await lab.download("as a replay", "game.jsonl");
      const { stdout } = await lab.eaters("replay", "game.jsonl", "--verify");
      assert.match(stdout, /verified[^]*stopped after/);

      // Passing through the lab does not make it whole.
      lab.write("cut.jsonl", lab.read("game.jsonl").replace(/.*\n$/, ""));
      await lab.page.setInputFiles("#replay-file", join(lab.folder, "cut.jsonl"));
      await lab.reads("#alerts", /This is the replay/);
      await lab.download("as a replay", "again.jsonl");
      for (const file of ["cut.jsonl", "again.jsonl"])
        await assert.rejects(lab.eaters("replay", file, "--verify"), {
          code: 1,
          stderr: /cut short/,
        });
    }
  },

  async "a saved position has what is under the eater, and a config's rules"(t, browser) {
    const files = {
      "hall.txt": "#########\n#@n1pD.n#\n#########\n",
      "odd.cnf": `general.map = "hall.txt"; eaters.vision = 3; eaters.wall_penalty = -1;`,
      "on.txt": "(wait) (move: east) (open) (move: east) (move: north) (move: east)",
      "look.soar": `sp {look (state <s> ^io.input-link.my-location <here>)
        (<here> ^box.status open ^east.east.east.content empty) --> (write |open, and far|)}`,
    };
    const lab = await (await Lab.start(t, ["--config", "odd.cnf"], files)).open(browser);
    await lab.add("human");
    await play(lab, [
      "Alt+ArrowRight",
      ".",
      "ArrowRight",
      "o",
      "ArrowRight",
      "ArrowUp",
      "ArrowRight",
    ]);
    // Food 5, the box 20, permafood twice, a bump, and a bonus that has decayed for six turns.
    await lab.reads(".score", "30");
    const seek = async (turn) => {
      await lab.page.getByLabel("Timeline").fill(String(turn));
      await lab.reads("#count-turn", String(turn));
    };

    await seek(1);
    const words = await saveTest(lab, { "Turns to play": 6, "Least score": 30 });
    assert.deepEqual(words, ["test", "tests.toml", "--agent", "nibbler"]);
    await lab.eaters(...words.with(3, "script:on.txt"));
    lab.edit("tests.toml", "min_score = 30", "min_score = 31");
    await assert.rejects(lab.eaters(...words.with(3, "script:on.txt")), { code: 1 });

    await seek(4);
    await saveTest(lab, { "Scenario file": "box.toml", "Turns to play": 1, "Least score": 25 });
    lab.edit("box.toml", "never_stalls = true", 'prints = ["open, and far"]');
    await lab.eaters("test", "box.toml", "--agent", "look.soar");
  },

  async "a saved position has its opponents, though another tab resets the game"(t, browser) {
    const files = { "hall.txt": "##########\n#@nn@bnn@#\n#n########\n" };
    const lab = await Lab.start(t, ["snacker.soar", "snacker.soar", "--map", "hall.txt"], files);
    await lab.open(browser);
    await lab.reads("#players .badge", "R\nB");
    await lab.add("human");
    await lab.choose("blue");
    mkdirSync(join(lab.folder, "tests"));
    const fields = { "Scenario file": "tests/mine.toml", "Turns to play": 1, "Least score": 5 };
    const words = await saveTest(lab, fields, async () => {
      await lab.reads("dialog", /Left out: .*the moves of yellow, which stands still/);
      await lab.call("reset", { seed: "9", map: "tiny" });
      await lab.reads("#map :checked", "tiny");
    });
    const saved = lab.read("tests/mine.toml");
    assert.match(
      saved,
      /opponents = \["\.\.\/snacker\.soar"\]\nboard = """\n##########\n#.nn.bnn.#/,
    );
    assert.match(saved, /"blue".*\[4, 1\].*\n.*"red".*\[1, 1\].*\n.*"yellow".*\[8, 1\]/);
    await lab.eaters(...words);
  },

  async "a tank's saved position has its switches, its charger and missiles in flight"(t, browser) {
    const files = {
      "lane.txt": "###########\n#>e......<#\n###########\n#hmmm######\n###########\n",
      "sit.txt": "wait",
    };
    const flags = ["--game", "tanksoar", "--map", "lane.txt"];
    const lab = await (await Lab.start(t, flags, files)).open(browser);
    await lab.add("human");
    await lab.add("patrol");
    await lab.choose("red");
    await play(lab, ["h", "ArrowUp", "f"]);
    const fields = { "Turns to play": 1, "Least score": 0, "Final x": 2, "Final y": 1 };
    const words = await saveTest(lab, fields);
    const saved = lab.read("tests.toml");
    assert.match(saved, /^game = "tanksoar"\n[^]*opponents = \["patrol"\]/);
    assert.match(saved, /missiles = 14, position = \[2, 1\].*shields = true/);
    assert.match(saved, /missiles = \[\n[^]*owner = "red", position = \[3, 1\]/);
    await lab.eaters(...words.with(3, "script:sit.txt"));
  },
};
