// Agents that hang, crash or stall, and a server that goes.

import assert from "node:assert/strict";
import { Lab } from "./harness.js";

/** Each firing replaces the count that it tests, so the apply phase would take for ever to end. */
const HANG = `soar max-elaborations 2000000000
watch 0
sp {begin (state <s> ^superstate nil) --> (<s> ^operator.name spin)}
sp {start (state <s> ^operator.name spin -^count) --> (<s> ^count 0)}
sp {spin (state <s> ^operator.name spin ^count <n>) --> (<s> ^count <n> - ^count (+ <n> 1))}`;
const CRASH = HANG.replace("(+ <n> 1)", "(concat <n> <n>)");

export const tests = {
  async "an agent that hangs is named, and Restart goes on without it"(t, browser) {
    const lab = await Lab.start(t, ["greedy", "hang.soar", "--timeout", "5"], {
      "hang.soar": HANG,
    });
    await lab.open(browser);
    await lab.reads("#players .badge", "R\nB");
    await lab.press("Run");
    await lab.press("Stop");
    await lab.reads("#alerts", /Stopping… An agent is still deciding/);
    await lab.reads("#alerts", /hang\.soar: Timed out on turn 1/);
    await lab.press("Restart without it");
    await lab.reads("#players .badge", "R");
    await lab.press("Step");
    await lab.reads("#count-turn", "1");
  },

  async "an agent that crashes is mended and restarted"(t, browser) {
    const lab = await Lab.start(t, ["crash.soar", "--memory", "400"], { "crash.soar": CRASH });
    await lab.open(browser);
    await lab.type("run 3");
    await lab.reads("#alerts", /crash\.soar: Crashed on turn 1/);
    lab.write("crash.soar", "source roamer.soar");
    await lab.press("Restart");
    await lab.reads("#trace", "Loaded 3 rules.");
    await lab.type("run 3");
    await lab.reads("#count-turn", "2");

    lab.process.kill();
    await lab.reads("#alerts", /The lab has stopped/);
  },

  async "a stalled agent runs on once its file is mended"(t, browser) {
    const lab = await (await Lab.start(t, ["snacker.soar"])).open(browser);
    await lab.fullSpeed();
    await lab.press("Run");
    await lab.reads("#alerts", /red has stalled/);
    lab.edit("snacker.soar", "<< normalfood bonusfood >>", "<> wall");
    await lab.reads("#trace", /Reloaded/);
    assert.doesNotMatch(await lab.step(), /Stalled/);
    await lab.reads("#alerts, .trouble", "\n");
    await lab.press("Run");
    await lab.passes((await lab.turn()) + 50);
  },

  async "a stalled agent is halted so that the others can finish"(t, browser) {
    const lab = await (await Lab.start(t, ["once.soar", "greedy"])).open(browser);
    await lab.reads("#players .badge", "R\nB");
    await lab.fullSpeed();
    await lab.press("Run");
    await lab.press("Show why");
    await lab.reads("#findings", /Stalled on turn 2.*operator no-change/is);
    await lab.press("Halt it and run the others");
    await lab.reads("#result", /food gone1\. Bblue/);
  },
};
