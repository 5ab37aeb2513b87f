// The lab as a debugger for any Soar agent.

import assert from "node:assert/strict";
import { Lab } from "./harness.js";

const HELLO = "sp {hello (state <s> ^type state) --> (write |Hello there|) (halt)}";
const counter = (limit) => `
sp {begin (state <s> ^superstate nil -^count) --> (<s> ^operator.name begin)}
sp {apply*begin (state <s> ^operator.name begin) --> (<s> ^count 1)}
sp {add (state <s> ^count <n>) --> (<s> ^operator.name add)}
sp {apply*add (state <s> ^operator.name add ^count <n>) --> (<s> ^count <n> - (+ <n> 1))}
sp {done (state <s> ^count ${limit}) --> (halt)}`;
const FILES = { "hello.soar": HELLO, "my count.soar": counter(3000) };

export const tests = {
  async "with no game, the debugger has the page and the tutorial's buttons"(t, browser) {
    const lab = await Lab.start(t, ["--game", "none"], FILES);
    const { page } = await lab.open(browser);
    await lab.reads("#trace-note", /no rules yet/);
    assert.equal(await page.isVisible("#board"), false);
    assert.ok((await page.locator("#console").boundingBox()).x < 20);

    await lab.command("source hello.soar");
    await lab.press("Run");
    await lab.reads("#trace", /Hello there/);
    await lab.reads("#status", /halted/);
    assert.match(await lab.command("run"), /halted/);
    assert.match(await lab.command("print-stack"), /Use `print --stack`/);
    assert.match(await lab.command("wmes s1"), /Use `print --internal s1`/);

    await lab.press("Excise all");
    await lab.reads("#status", "decision 0");
    await lab.press("Source…");
    await page.getByLabel("File", { exact: true }).fill("my count.soar");
    await lab.press("Source");
    await page.waitForSelector("dialog", { state: "detached" });
    assert.match(await lab.step(), /O1 \(begin\)/);
    await lab.press("Run 1 -p");
    await lab.reads("#memory", /\^count 1/);
    // At the pace of a game, this would take ten minutes.
    await lab.press("Run");
    await lab.reads("#status", /decision 3000 · halted/);
    await lab.press("Init-soar");
    await lab.reads("#status", "decision 0");
  },

  async "with no game, a slip is found as the file loads and its stall explained"(t, browser) {
    const slip = counter(9).replace("^operator.name add ^count", "^operator.name dad ^count");
    const lab = await Lab.start(t, ["--game", "none", "a.soar"], { "a.soar": slip });
    await lab.open(browser);
    await lab.reads("#findings", /a.soar:5: warning: .* named dad. Did you mean add\?/);
    await lab.command("run 2");
    await lab.press("Init-soar");
    await lab.press("Run");
    // The two decisions before the init are still turns of the timeline.
    await lab.reads("#findings", /Stalled on turn 5. Operator no-change/);
    lab.write("a.soar", counter(9));
    await lab.reads("#trace", /Reloaded/);
    await lab.press("Run");
    await lab.reads("#status", /halted/);
    await lab.reads("#findings", /Nothing looks wrong/);
  },

  async "an agent that ignores the links is offered a lab with no game"(t, browser) {
    const lab = await Lab.start(t, ["my count.soar", "hello.soar"], FILES);
    const { page } = await lab.open(browser);
    await lab.reads("#alerts", /red uses neither the input link.*blue uses neither/);
    await page.getByRole("button", { name: "Open it with no game" }).first().click();
    await page.waitForSelector("body.no-board");
    await lab.press("Run");
    await lab.reads("#status", /my count.soar · decision 3000 · halted/);

    await page.goto(lab.url);
    await lab.press("Open it with no game");
    await page.waitForSelector("body.no-board");
    await lab.reads("#status", "hello.soar · decision 0");

    await lab.type("sp {typed (state <s> ^io) --> (<s> ^typed yes)}");
    await lab.reads("#trace .typed", /typed yes/);
    await page.goto(lab.url);
    await lab.press("Open it with no game");
    await lab.reads("#alerts", /typed rules or learning that this would discard/);
  },
};
