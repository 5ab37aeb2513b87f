// What the lab has beyond the tutorial's needs.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Lab, eventually } from "./harness.js";

const HALL = "#########\n#@nbnnnn#\n#########\n";
const STILL = { reducedMotion: "reduce" };

export const tests = {
  async "the timeline shows a turn as it was, even in a reloaded tab"(t, browser) {
    const lab = await (await Lab.start(t, ["roamer.soar", "greedy"])).open(browser, STILL);
    const { page } = lab;
    const look = async () => ({
      board: await lab.picture("#board"),
      view: await lab.picture("#view"),
      words: await lab.texts("#counts, .score, .did, #trace pre"),
    });
    await lab.fullSpeed();
    await lab.command("run 4");
    await lab.reads("#count-turn", "3");
    const then = await look();
    await lab.command("run 30");
    await page.reload();
    await lab.reads("#count-turn", "33");

    await page.getByLabel("Timeline").fill("4");
    await lab.reads("#count-turn", "4");
    await page.keyboard.press("[");
    await lab.reads("#when", "30 back");
    await eventually(async () => {
      const { board, view, words } = await look();
      assert.ok(board === then.board && view === then.view);
      assert.ok(words.startsWith(then.words));
      assert.doesNotMatch(words, / 5: /);
    });
    await lab.press("Back to now");
    await lab.reads("#trace", / 34: /);
  },

  async "the inspector shows memory, operators and cells"(t, browser) {
    const lab = await Lab.start(t, ["snacker.soar", "--map", "hall.txt"], { "hall.txt": HALL });
    const { page } = await lab.open(browser);
    const row = (path) => page.locator(`[role=treeitem][title^="${path},"]`);
    await lab.step();
    await lab.step();
    await lab.press("input");
    await lab.reads('[title^="eater.x,"] mark', "2");
    await lab.reads('[title^="eater.y,"] .constant', "1");

    await row("my-location.east").click();
    await page.waitForSelector('#board[data-lit="3,1"]');
    await lab.reads('[title^="my-location.east.content,"]', "^content bonusfood");
    await lab.reads('.cycle[title^="my-location.east.west,"]', /see above/);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowUp");
    await page.waitForSelector('#board[data-lit="1,1"]');

    await page.click("#tab-operators");
    await lab.reads(
      "#proposals .selected",
      /selected.*\^way east.*\+ snack\*propose= snack\*propose/,
    );
  },

  async "players come, go and are reloaded during a run"(t, browser) {
    const lab = await (await Lab.start(t, ["roamer.soar"])).open(browser);
    await lab.reads("#trace", /Loaded/);
    await lab.press("Run");
    await lab.passes(0);
    await lab.press("Clone");
    await lab.reads("#players .badge", "R\nB");
    await lab.add("greedy");
    await lab.reads("#traced", "Trace of yellow");
    await lab.press("Destroy");
    await lab.reads("#players .badge", "R\nB");

    // A slip keeps the old rules and is shown. A rule that leaves the file leaves the agent.
    lab.edit("roamer.soar", "sp {roam*propose", "sp {stroll*propose (");
    await lab.reads("#alerts", /red did not reload: .*roamer\.soar:5/);
    lab.edit("roamer.soar", "propose (", "propose");
    await lab.reads("#alerts", "");
    assert.doesNotMatch(await lab.command("print --user"), /roam\*propose/);
    await lab.isRunning(true);
    await lab.passes(await lab.turn());
  },

  async "a human plays, and the lab is used, by keyboard alone"(t, browser) {
    const lab = await Lab.start(t, ["--map", "hall.txt"], { "hall.txt": HALL });
    const { keyboard } = (await lab.open(browser)).page;
    await keyboard.press("n");
    for (const key of ["Shift+Tab", "y", "Tab", "Tab"]) await keyboard.press(key);
    await keyboard.type("<b>me</b>\n");
    await lab.reads("#players span.name", "<b>me</b> human");
    await lab.page.waitForSelector("#board:focus");

    await keyboard.press("ArrowRight");
    await lab.reads(".did, .score", "move east\n5");
    await keyboard.press("Space");
    await lab.reads("#when", "Arrow keys move <b>me</b>");
    assert.equal(await lab.turn(), 1);
    await keyboard.press("Shift+ArrowRight");
    await lab.reads(".did, .score", "jump east\n5");
    await keyboard.press("ArrowUp");
    await lab.reads(".did, .score", "move north, hit a wall\n0");
    await keyboard.press("Space");
    await lab.isRunning(false);
    await keyboard.press("r");
    await lab.reads("#count-turn", "0");
  },

  async "a drawn map is saved and played"(t, browser) {
    const lab = await (await Lab.start(t, ["greedy"], { "mine.txt": "old" })).open(browser);
    const { page } = lab;
    await lab.press("Edit map");
    await page.getByLabel("Width", { exact: true }).fill("5");
    await page.getByLabel("Height").fill("3");
    await lab.press("Clear");
    await page.getByLabel("bonus food +10b").check();
    await page.click("dialog .frame canvas");
    for (const key of ["ArrowLeft", "@", "ArrowRight", "ArrowRight", "n"])
      await page.keyboard.press(key);
    await page.getByLabel("File", { exact: true }).fill("mine");
    await lab.press("Save and play");
    await lab.reads("dialog .error", /exists already/);
    assert.equal(lab.read("mine.txt"), "old");
    await lab.press("Save and play");
    await lab.reads("#count-points", "15");
    assert.equal(lab.read("mine.txt"), "#####\n#@bn#\n#####\n");
  },

  async "a position is saved as a test that `eaters test` runs"(t, browser) {
    const lab = await Lab.start(t, ["snacker.soar", "--map", "hall.txt"], { "hall.txt": HALL });
    const { page } = await lab.open(browser);
    const theirs =
      '\uFEFF# Mine\r\n[[case]]\r\nname = "old"\r\nboard = "#@n#"\r\nexpect.min_score = 5';
    lab.write("tests.toml", theirs);
    await lab.command("run 5");
    await page.getByLabel("Timeline").fill("2");
    await lab.reads("#count-turn", "2");
    const save = async (name, score) => {
      await lab.press("Save position as a test…");
      const fields = {
        "Name of the case": name,
        "Turns to play": 2,
        "Least score": score,
        "Final x": 5,
        "Final y": 1,
      };
      for (const [label, value] of Object.entries(fields))
        await page.getByLabel(label).fill(String(value));
      await lab.press("Save");
    };
    await save('two "more"', 25);
    await lab.reads("dialog .well", "eaters test tests.toml --agent snacker.soar");
    await lab.press("Close");
    await lab.eaters("test", "tests.toml", "--agent", "snacker.soar");
    assert.ok(lab.read("tests.toml").startsWith(theirs));
    assert.doesNotMatch(lab.read("tests.toml"), /[^\r]\n|\r\r/);

    await save('two "more"', 26);
    await lab.reads("dialog .error", /already has a case/);
    await lab.press("Cancel");
    await save("too much", 26);
    await lab.press("Close");
    await assert.rejects(lab.eaters("test", "tests.toml", "--agent", "snacker.soar"), {
      code: 1,
      stdout: /too much/,
    });
  },

  async "a replay is downloaded, verified, opened and made into a page"(t, browser) {
    const lab = await Lab.start(t, ["snacker.soar", "--map", "hall.txt"], { "hall.txt": HALL });
    const { page } = await lab.open(browser, STILL);
    await lab.reads("#trace", /Loaded/);
    await lab.fullSpeed();
    await lab.press("Run");
    await lab.reads("#result", /Game over/);
    await lab.download("as a replay", "game.jsonl");
    await lab.download("as a web page", "saved.html");
    await lab.eaters("replay", "game.jsonl", "--verify", "--html", "game.html");

    await lab.press("Destroy");
    await page.setInputFiles("#replay-file", join(lab.folder, "hall.txt"));
    await lab.reads("#alerts", /hall\.txt:1: this is not a replay/);
    await page.setInputFiles("#replay-file", join(lab.folder, "game.jsonl"));
    await lab.reads("#count-turn, .score", "0\n0");
    await lab.press("Step");
    await lab.reads(".did, .score", "move east\n5");
    await lab.press("Run");
    await lab.reads("#result", /food gone1\. Rred 35/);
    await lab.press("Close replay");
    await lab.reads("#nobody:visible", /Nobody/);

    await page.context().setOffline(true);
    for (const file of ["saved.html", "game.html"]) {
      await page.goto(pathToFileURL(join(lab.folder, file)).href);
      await lab.reads("#count-turn", "0");
      const start = await lab.picture("#board");
      await page.keyboard.press("End");
      await lab.reads("#result", /food gone1\. Rred 35/);
      assert.ok((await lab.picture("#board")) !== start);
      await page.getByLabel("Timeline").fill("0");
      assert.ok((await lab.picture("#board")) === start);
      await lab.press("Play");
      await lab.reads("#count-turn", "6");
    }
  },
};
