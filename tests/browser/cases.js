// The lab, opened on a case of a scenario.

import { Lab } from "./harness.js";

const FILES = {
  "s.toml": `game = "eaters"
[[case]]
name = "eats <b>well</b>"
turns = 5
expect.min_score = 9999
expect.never_commands = ["jump"]
expect.ever = ["(state <s> ^operator.name move)"]`,
  "north.soar": `
sp {propose (state <s> ^io.input-link.random) --> (<s> ^operator.name move)}
sp {apply (state <s> ^operator.name move ^io.output-link <out>) --> (<out> ^move.direction north)}`,
};

export const tests = {
  async "Init-soar starts a case again"(t, browser) {
    const files = {
      "s.toml": `game = "none"\n[[case]]\nname = "a"\nturns = 2\nexpect.prints = ["hello"]`,
      "a.soar": "sp {say (state <s> ^superstate nil) --> (write hello)}",
    };
    const flags = ["--scenario", "s.toml", "--case", "a", "--agent", "a.soar"];
    const lab = await Lab.start(t, flags, files);
    await lab.open(browser);
    await lab.press("Run");
    await lab.reads("#tally", / at the end/);
    await lab.press("Init-soar");
    await lab.reads("#tally", /^0 of 1 met so far/);
  },

  async "no player can join or leave a case that has a Soar opponent"(t, browser) {
    const files = {
      ...FILES,
      "s.toml": `[[case]]\nname = "a"\nopponents = ["north.soar"]\nexpect.min_score = 1`,
    };
    const flags = ["--scenario", "s.toml", "--case", "a", "--agent", "north.soar"];
    const lab = await Lab.start(t, flags, files);
    await lab.open(browser);
    await lab.page.waitForSelector("#reload:enabled");
    for (const id of ["new", "clone", "destroy"]) await lab.page.waitForSelector(`#${id}:disabled`);
  },

  async "a case's expectations are met as its game is played"(t, browser) {
    const flags = ["--scenario", "s.toml", "--case", "eats <b>well</b>", "--agent", "north.soar"];
    const lab = await Lab.start(t, flags, FILES);
    await lab.open(browser);
    await lab.reads("#case h2", "Case: eats <b>well</b>");
    await lab.reads("#tally", "1 of 3 met so far");
    await lab.press("Run");
    await lab.reads("#tally", "2 of 3 met at the end");
    await lab.press("Start afresh");
    await lab.reads("#tally", "1 of 3 met so far");

    await lab.call("reset", { seed: "2", map: "open" });
    await lab.reads("#case .error", /another map or seed/);
    await lab.press("Back to the case's game");
    await lab.page.waitForSelector("#case .error", { state: "detached" });
  },
};
