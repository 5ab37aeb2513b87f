// Outside debuggers, played by Soar's own Python client.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Lab, setting } from "./harness.js";

function attach(t, port) {
  const script = fileURLToPath(new URL("debugger.py", import.meta.url));
  const client = spawn(setting("EATERS_PYTHON"), [script, port], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  t.after(() => client.kill("SIGKILL"));
  const lines = createInterface(client.stdout)[Symbol.asyncIterator]();
  const command = async (line) => {
    client.stdin.write(`${line}\n`);
    return (await lines.next()).value;
  };
  return { command, die: () => client.kill("SIGKILL") };
}

export const tests = {
  async "a client's step, run and stop drive the world, and its death does no harm"(t, browser) {
    const lab = await Lab.start(t, ["roamer.soar", "--debugger", "0"], {});
    await lab.open(browser);
    await lab.reads("#trace", /Loaded/);
    await lab.reads("#attached", /0 attached/);
    const [port] = (await lab.texts("#attached")).match(/\d+/);
    const client = attach(t, port);

    await client.command("step");
    await lab.reads("#attached", /1 attached/);
    await client.command("step");
    await lab.reads("#count-turn", "1");
    await client.command("run 3");
    await lab.reads("#count-turn", "4");
    await lab.reads("#trace", / 5: +O: O\d+ \(roam\)/);
    assert.match(await client.command("print --depth 2 i2"), /\^name red/);

    // Either side stops a run that the other began.
    const run = client.command("run");
    await lab.passes(6);
    await lab.press("Stop");
    await run;
    await lab.isRunning(false);
    await lab.press("Run");
    await lab.passes(await lab.turn());
    await client.command("stop");
    await lab.isRunning(false);

    client.command("run");
    await lab.isRunning(true);
    client.die();
    await lab.isRunning(false);
    await lab.reads("#attached", /0 attached/);
    await lab.step();
    const turn = await lab.turn();

    await attach(t, port).command("step");
    await lab.reads("#count-turn", String(turn + 1));

    // The port outlasts a restart, and a second lab cannot have it.
    await lab.menu("Restart Soar");
    await lab.reads("#trace", "Loaded 3 rules.");
    await attach(t, port).command("run 2");
    await lab.reads("#count-turn", "1");
    const stderr = new RegExp(`cannot listen for debuggers .*${port}`);
    await assert.rejects(lab.eaters("lab", "--no-open", "--debugger", port), { code: 2, stderr });
  },
};
