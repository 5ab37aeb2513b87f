// TankSoar, in the lab and in a replay's page.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Lab, eventually } from "./harness.js";

const LANE = "########\n#>....<#\n########\n#ehmmm##\n########\n";
const ON_LANE = ["--game", "tanksoar", "--map", "lane.txt"];
const GOAL = "sp {wander (state <s> ^superstate nil) --> (<s> ^operator.name wander)}";
const DRIVER = `
  sp {drive (state <s> ^io.input-link.blocked.forward no) --> (<s> ^operator.name drive)}
  sp {apply (state <s> ^operator.name drive ^io.output-link <o>) --> (<o> ^move.direction forward)}`;

const start = async (t, browser, players, files = {}) => {
  const lab = await Lab.start(t, [...ON_LANE, ...players], { "lane.txt": LANE, ...files });
  return lab.open(browser, { reducedMotion: "reduce" });
};

const senses = (lab, label) => lab.page.getByRole("img", { name: label, exact: true }).waitFor();

export const tests = {
  async "a human tank is driven by keys, and its sensors are shown"(t, browser) {
    const lab = await start(t, browser, []);
    const { page } = lab;
    await lab.add("human");
    lab.write("sit.soar", "soar wait-snc on");
    await lab.add("sit.soar");
    await lab.choose("red");
    await senses(lab, "blocked: right, backward, left");
    await page.focus("#board");
    let turn = 0;
    const key = async (name) => {
      await page.keyboard.press(name);
      await lab.reads("#count-turn", String(++turn));
    };

    const dark = await lab.picture("#radar");
    await key("+");
    await lab.reads("#gauge-radar", "2");
    assert.ok((await lab.picture("#radar")) !== dark);
    await key("h");
    await lab.reads("#facts", /shields on/);
    await key("Alt+ArrowUp");
    await lab.reads("#facts", /\(2, 1\), facing east/);
    await lab.reads("#players .stats", /^health 1000 · energy 954 · missiles 14\n/);

    await lab.choose("blue");
    await senses(lab, "incoming: forward");
    await senses(lab, "sound: forward");
    await page.focus("#board");
    // The shields are those of the human's tank, whichever is chosen.
    await key("h");
    await key("ArrowLeft");
    await lab.reads("#gauge-health", "600");
    await lab.choose("red");
    await lab.reads("#facts", /shields off/);
    await lab.reads("#findings", /Only a Soar agent/);
    await lab.choose("blue");
    await lab.reads("#players .score", "2\n-1");
    await page.getByLabel("Timeline").fill("0");
    await lab.reads("#gauge-health", "1000");
  },

  async "a typed step is a decision, and the Step button is a turn"(t, browser) {
    const lab = await start(t, browser, ["goal.soar"], { "goal.soar": GOAL });
    assert.match(await lab.command("step"), /O: O1 \(wander\)/);
    assert.match(await lab.command("step"), /==>S: S2 \(operator no-change\)/);
    assert.match(await lab.command("print s2"), /\^impasse no-change/);
    assert.match(await lab.command("print --stack"), /wander/);
    assert.equal(await lab.turn(), 0);
    await lab.step();
    assert.equal(await lab.turn(), 1);
  },

  async "a tank that only drives is diagnosed at the wall"(t, browser) {
    const lab = await start(t, browser, ["driver.soar"], { "driver.soar": DRIVER });
    await lab.fullSpeed();
    await lab.press("Run");
    await lab.reads("#alerts", /stalled/);
    await lab.isRunning(false);
    await lab.reads("#facts", /\(6, 1\)/);
  },

  async "tanks with goals fight to the end without an alarm, however they are run"(t, browser) {
    const lab = await start(t, browser, ["fighter", "fighter", "--turns", "60"]);
    assert.match(await lab.step(), /\(explore\)[^]*operator no-change[^]*\(drive\)/);
    assert.equal(await lab.turn(), 1);
    await lab.fullSpeed();
    await lab.command("run 20");
    await lab.passes(5);
    await lab.type("run");
    await lab.reads("#result", /Game over/);
    assert.equal((await lab.texts("#alerts, #players .trouble")).trim(), "");
  },

  async "an interrupt pauses the lab, and Run goes on"(t, browser) {
    const pause = "sp {pause (state <s> ^io.input-link.clock 3) --> (interrupt)}\nsoar wait-snc on";
    const lab = await start(t, browser, ["wanderer", "pause.soar"], { "pause.soar": pause });
    await lab.fullSpeed();
    await lab.press("Run");
    await lab.reads("#alerts", /interrupted/);
    await lab.reads("#count-turn", "3");
    await lab.press("Run");
    await lab.passes(3);
  },

  async "a tank's map is painted, refused without its ring, and saved"(t, browser) {
    const lab = await start(t, browser, ["patrol"]);
    const { page } = lab;
    await lab.press("Edit map");
    await page.focus("dialog canvas");
    for (const key of ["ArrowRight", "m", "ArrowUp", "."]) await page.keyboard.press(key);
    await lab.press("Save and play");
    await lab.reads("dialog", /needs a ring of walls/);
    await page.focus("dialog canvas");
    await page.keyboard.press("#");
    await lab.press("Save and play");
    await eventually(() => assert.equal(lab.read("lane.txt").split("\n")[1], "#>m...<#"));
  },

  async "a replay's page draws missiles, and has each tank's numbers"(t, browser) {
    const lab = await start(t, browser, [], { "sit.txt": "wait", "shoot.txt": "wait\nfire" });
    const players = ["script:shoot.txt", "script:sit.txt"];
    await lab.eaters("run", ...ON_LANE, ...players, "--turns", "6", "--record", "game.jsonl");
    await lab.eaters("replay", "game.jsonl", "--html", "game.html");
    await lab.page.goto(pathToFileURL(join(lab.folder, "game.html")).href);
    await lab.reads("#count-turn", "0");
    const pictures = [];
    for (let turn = 1; turn <= 6; turn++) {
      await lab.page.keyboard.press("ArrowRight");
      await lab.reads("#count-turn", String(turn));
      pictures.push(await lab.picture("#board"));
    }
    // Nothing, the missile in three places, its explosion, and nothing again.
    assert.equal(new Set(pictures).size, 5);
    assert.ok(pictures[0] === pictures[5]);
    await lab.reads("#players", /missiles 14.*health 600/);
  },
};
