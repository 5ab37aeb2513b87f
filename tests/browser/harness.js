// A real `eaters lab` in a folder of its own, and a page on it with a student's ways of using it.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

/** Long enough for a loaded machine. A test that passes never waits for it. */
export const PATIENCE = Number(process.env.EATERS_PATIENCE ?? 60_000);

export function setting(name) {
  assert.ok(process.env[name], `Set ${name}, as .ci/page describes.`);
  return process.env[name];
}

/** Waits until `check` no longer throws. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(15)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class Lab {
  /** `context` is a test's, or anything else with an `after` that takes what tidies up. */
  static async start(context, flags = [], files = {}, { opensBrowser = false, env = {} } = {}) {
    const lab = new Lab();
    lab.outside = mkdtempSync(join(tmpdir(), "eaters-lab-"));
    mkdirSync((lab.folder = join(lab.outside, "work")));
    cpSync(new URL("agents", import.meta.url), lab.folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) lab.write(name, text);

    const program = resolve(setting("EATERS_BIN"));
    const seed = flags.includes("--seed") || flags.includes("--attach") ? [] : ["--seed", "1"];
    // This stands in for the browser, and only writes down what it is given.
    writeFileSync(join(lab.outside, "xdg-open"), '#!/bin/sh\necho "$@" > opened\n', {
      mode: 0o755,
    });
    const noOpen = opensBrowser ? [] : ["--no-open"];
    lab.process = spawn(program, ["lab", ...noOpen, ...seed, ...flags], {
      cwd: lab.folder,
      env: { ...process.env, ...env, PATH: lab.outside + delimiter + process.env.PATH },
    });
    const closed = once(lab.process, "close");
    lab.said = "";
    lab.process.stderr.on("data", (text) => (lab.said += text));
    lab.errors = [];
    context.after(async () => {
      await lab.page?.context().close();
      lab.process.kill();
      await closed;
      rmSync(lab.outside, { recursive: true, force: true });
      assert.deepEqual(lab.errors, []);
    });
    const printed = once(createInterface(lab.process.stdout), "line");
    [lab.url] = await Promise.race([printed, closed]);
    assert.match(String(lab.url), /^http:\/\/127\.0\.0\.1:\d+\//, lab.said);
    return lab;
  }

  async open(browser, options = {}) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 720 },
      ...options,
    });
    context.setDefaultTimeout(PATIENCE);
    context.on("weberror", (error) => this.errors.push(error.error().stack));
    this.page = await context.newPage();
    await this.page.goto(this.url);
    await this.reads("#count-turn", "0");
    return this;
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  edit(name, from, to) {
    assert.ok(this.read(name).includes(from));
    this.write(name, this.read(name).replace(from, to));
  }

  /** Runs another command of the program in the lab's folder. It throws unless that succeeds. */
  eaters(...words) {
    return promisify(execFile)(resolve(setting("EATERS_BIN")), words, { cwd: this.folder });
  }

  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).last().click();
  }

  async menu(name) {
    await this.page.click("#more");
    await this.page.locator("#menu").getByText(name).click();
  }

  /** Saves what an item of the menu downloads, in the lab's folder. */
  async download(item, file) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.menu(item)]);
    await download.saveAs(join(this.folder, file));
  }

  /** Asks the server, as another tab would. */
  async call(call, details) {
    const body = JSON.stringify({ call, ...details });
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`${this.url}call`, { method: "POST", headers, body });
    assert.ok(response.ok, await response.clone().text());
    return response.json();
  }

  view() {
    return this.call("view");
  }

  async texts(selector) {
    return (await this.page.locator(selector).allTextContents()).join("\n");
  }

  /** Waits until what a selector finds has this text, or matches this pattern. */
  reads(selector, expected) {
    const compare = typeof expected === "string" ? assert.equal : assert.match;
    return eventually(async () => compare(await this.texts(selector), expected));
  }

  async turn() {
    return Number(await this.texts("#count-turn"));
  }

  passes(turn) {
    return eventually(async () => assert.ok((await this.turn()) > turn));
  }

  async isRunning(expected) {
    await this.page.waitForSelector(`#stop:${expected ? "enabled" : "disabled"}`);
  }

  async fullSpeed() {
    await this.page.getByLabel("Speed").fill("6");
    await this.reads("#pace", "full");
  }

  /** Adds a Soar file by its path, or another player by its name in the list. */
  async add(player) {
    await this.press("New…");
    if (player.endsWith(".soar")) await this.page.getByLabel("File", { exact: true }).fill(player);
    else await this.page.getByRole("dialog").getByLabel("Player").selectOption(player);
    await this.press("Create");
    await this.page.waitForSelector("dialog", { state: "detached" });
  }

  async choose(name) {
    await this.page
      .locator("#players [role=option]", { hasText: new RegExp(`^.${name} `) })
      .click();
    await this.reads("#traced", `Trace of ${name}`);
  }

  async type(line) {
    await this.page.fill("#command", line);
    await this.page.keyboard.press("Enter");
  }

  /** Does something, and gives all that it adds to the trace. An echo shows where that ends. */
  async traced(deed) {
    const start = `echo ${this.mark()}`;
    await this.type(start);
    await deed();
    return this.tracedSince(start);
  }

  mark() {
    return `mark${(this.marks = (this.marks ?? 0) + 1)}.`;
  }

  async tracedSince(line) {
    const end = this.mark();
    await this.type(`echo ${end}`);
    await eventually(async () => assert.ok((await this.texts("#trace .answer")).includes(end)));
    await this.hasCaughtUp();
    const passages = await this.page.locator("#trace pre").allTextContents();
    return passages
      .slice(passages.lastIndexOf(line) + 1, passages.indexOf(`echo ${end}`))
      .join("\n");
  }

  /** The trace and the board are fetched apart, so either may be a moment behind the other. */
  hasCaughtUp() {
    return eventually(async () => {
      const { running, last } = await this.view();
      assert.ok(running || last === (await this.turn()));
    });
  }

  async command(line) {
    await this.type(line);
    return this.tracedSince(line);
  }

  step() {
    return this.traced(() => this.press("Step"));
  }

  /** The pixels of a canvas, once its animation has ended. */
  picture(selector) {
    return this.page.locator(selector).evaluate(async (canvas) => {
      for (let before, same = 0; ; before = canvas.toDataURL()) {
        await new Promise(requestAnimationFrame);
        same = before === canvas.toDataURL() ? same + 1 : 0;
        if (same === 2) return before;
      }
    });
  }
}
