// Files that change under an agent, and what is then said of it.

import assert from "node:assert/strict";
import { Lab } from "./harness.js";

export const tests = {
  async "a slip leaves the rules alone, a missing file is awaited, and Restart keeps the seat"(
    t,
    browser,
  ) {
    const lab = await (await Lab.start(t, ["roamer.soar"])).open(browser);
    await lab.reads("#trace", /Loaded/);
    const [good, rules] = [lab.read("roamer.soar"), await lab.command("print --all --full")];
    lab.write(
      "roamer.soar",
      `sp {early (state <s> ^io) --> (<s> ^a b)}\n${good.replace(/\)(?=[^)]*$)/, "")}`,
    );
    await lab.reads("#alerts", /red did not reload: roamer\.soar:\d+/);
    assert.equal(await lab.command("print --all --full"), rules);

    await lab.menu("Restart Soar");
    await lab.reads("#alerts", /red did not load: roamer\.soar:\d+/);
    lab.write("roamer.soar", "source apply.soar");
    await lab.reads("#alerts", /cannot read .*apply\.soar/);
    lab.write("apply.soar", good);
    await lab.reads("#alerts", "");
    await lab.command("run 3");
    await lab.reads("#count-turn", "2");
  },

  async "Findings and `stalled` are of the agent as it is now"(t, browser) {
    const lab = await Lab.start(t, ["slip.soar"], {
      "slip.soar": "sp {slip (state <s> ^io.input-link.my-locaton) --> (<s> ^operator.name go)}",
    });
    await lab.open(browser);
    await lab.fullSpeed();
    const stall = async () => {
      await lab.press("Run");
      await lab.reads("#players", /stalled/);
    };
    await stall();
    await lab.command("init-soar");
    await lab.reads("#alerts, #players .trouble", "\n⚠ 1");
    await lab.reads("#findings", /my-locaton/);
    await stall();
    await lab.command("excise --all");
    await lab.command("source roamer.soar");
    await lab.reads("#findings", /Nothing looks wrong/);
    await lab.reads("#alerts, #players .trouble", "\n");
  },
};
