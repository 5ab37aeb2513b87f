// A lab that is attached to a Python program's Soar.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { Lab, eventually, setting } from "./harness.js";

/** The lab also tries the host's port of 127.0.0.1, where no other program must be listening. */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

/** Starts a host that has no network. The lab reaches it through the socket file in its home. */
function startHost(t, home, port, thread) {
  const script = fileURLToPath(new URL("../attach/host.py", import.meta.url));
  const host = spawn("unshare", ["-rn", setting("EATERS_PYTHON"), script, port, thread], {
    env: { ...process.env, HOME: home },
    stdio: ["pipe", "ignore", "inherit"],
  });
  const die = () => host.kill("SIGKILL");
  t.after(die);
  return { evaluate: (expression) => host.stdin.write(`${expression}\n`), die };
}

export const tests = {
  async "it stops a host at a breakpoint, inspects it, and survives its restart"(t, browser) {
    // The path of a socket file must be short.
    const home = mkdtempSync("/tmp/eaters-home-");
    t.after(() => rmSync(home, { recursive: true, force: true }));
    const port = await freePort();
    const lab = await Lab.start(t, ["--attach", port], {}, { env: { HOME: home } });
    await lab.open(browser);
    const { page } = lab;
    await lab.reads("#alerts", new RegExp(`Nothing listens on port ${port}`));

    const host = startHost(t, home, port, "own");
    await lab.reads("#traced", "Trace of walker");
    await lab.reads("#runner", "Stopped");
    for (const absent of ["#reset", "#seed", "#rewind", "#new"])
      assert.ok(await page.locator(absent).isHidden(), absent);
    await page.click("#tab-breakpoints");
    await page.selectOption("#break-kind", "condition");
    await page.fill("#break-text", "(state <s> ^io.input-link.clock 5)");
    await lab.press("Add");
    await lab.reads("#breakpoints", /comes to match/);

    host.evaluate("kernel.RunAllAgentsForever()");
    await lab.reads("#runner", "The host's run is paused");
    await lab.reads("#alerts", /walker is at a breakpoint/);
    await lab.reads("#trace", / 5: +O: [LR]\d+ \((left|right)\)/);
    await page.click("#tab-operators");
    await lab.reads("#proposals", /\^name left \^time 5/);
    await page.click("#tab-memory");
    await lab.press("input");
    await lab.reads("#memory", /\^clock 5/);
    await page.locator("#memory").getByText("clock").click();
    await lab.reads("#why", /It is input/);
    await page.click("#tab-rules");
    await lab.reads("#rules", /apply\*step/);
    await page.click("#tab-links");
    await lab.reads("#links", /6\+ \^clock 5.*5\+ \^clock 4.*\+ \^step\.way (LEFT|RIGHT)/);
    assert.match(await lab.command("print i2"), /\^clock 5/);

    await lab.press("Step");
    await lab.reads("#status", /decision 6/);
    await lab.press("Run");
    await lab.reads("#runner", "The host is running Soar");
    await lab.press("Stop");
    await lab.press("End the host's run");
    await lab.reads("#runner", "Stopped");

    host.die();
    await lab.reads("#alerts", /has ended\. The lab will attach again/);
    await lab.reads("#trace", /O: [LR]\d+[^]*The connection to the host ended here/);
    await lab.reads("#agent", "walker (gone)");

    // The breakpoint is set again in the new agent.
    startHost(t, home, port, "caller");
    await lab.reads("#agent", "walker");
    await eventually(async () => assert.ok(await page.isEnabled("#run")));
    await lab.press("Run");
    await lab.reads("#alerts", /walker is at a breakpoint/);
    await lab.reads("#trace", /ended here[^]*starts here[^]* 5: +O:/);
    await lab.reads("#runner", "Stopped");
  },
};
