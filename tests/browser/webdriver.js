// Firefox and WebKit, in real windows on a screen of their own, driven by WebDriver.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { eventually } from "./harness.js";

function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  const found = names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  assert.ok(found, `Put ${names[0]} on the PATH, as .ci/page does.`);
  return found;
}

/** For each browser, its driver and what that is asked for. */
export const BROWSERS = {
  Firefox: () => [
    "geckodriver",
    { "moz:firefoxOptions": { binary: onPath("firefox-esr", "firefox") } },
  ],
  WebKit: () => ["WebKitWebDriver", {}],
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class Browser {
  /** `context` is a test's, which is left to tidy up. */
  static async start(context, name) {
    const [driver, capabilities] = BROWSERS[name]();
    const browser = new Browser();
    const [home, chores] = [mkdtempSync(join(tmpdir(), "eaters-browser-")), []];
    context.after(async () => {
      for (const chore of chores.toReversed()) await chore();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    });
    const start = (program, words, options) => {
      const child = spawn(onPath(program), words, options);
      const ended = once(child, "exit");
      chores.push(() => (child.kill(), ended));
      return child;
    };

    const screen = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"];
    const { stdout } = start("Xvfb", screen, { stdio: ["ignore", "pipe", "ignore"] });
    const DISPLAY = `:${parseInt(await once(stdout, "data"))}`;
    browser.env = { PATH: process.env.PATH, HOME: home, DISPLAY };
    const port = await freePort();
    start(driver, [`--port=${port}`], { env: browser.env, stdio: "ignore" });
    browser.url = `http://127.0.0.1:${port}`;
    await eventually(() => browser.ask("GET", "/status"));
    const session = await browser.ask("POST", "/session", {
      capabilities: { alwaysMatch: capabilities },
    });
    browser.url += `/session/${session.sessionId}`;
    chores.push(() => browser.ask("DELETE", ""));
    await browser.ask("POST", "/window/rect", { x: 0, y: 0, width: 1280, height: 900 });
    return browser;
  }

  async ask(method, path, details) {
    const response = await fetch(this.url + path, {
      method,
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(details),
    });
    const { value } = await response.json();
    assert.ok(response.ok, `${path}: ${JSON.stringify(value)}`);
    return value;
  }

  goto(url) {
    return this.ask("POST", "/url", { url });
  }

  /** Runs a function in the page. */
  evaluate(code, ...args) {
    return this.ask("POST", "/execute/sync", { script: `return (${code})(...arguments)`, args });
  }

  /** Waits until what a selector finds has text that matches. */
  reads(selector, pattern) {
    const texts = (wanted) =>
      [...document.querySelectorAll(wanted)].map((node) => node.textContent).join("\n");
    return eventually(async () => assert.match(await this.evaluate(texts, selector), pattern));
  }

  /** Clicks an element, this share of the way across it. */
  async click(selector, across = 0.5) {
    const { x, y, width, height } = await this.evaluate(
      (wanted) => document.querySelector(wanted).getBoundingClientRect().toJSON(),
      selector,
    );
    const actions = [
      { type: "pointerMove", x: Math.round(x + across * width), y: Math.round(y + height / 2) },
      { type: "pointerDown", button: 0 },
      { type: "pointerUp", button: 0 },
    ];
    await this.ask("POST", "/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  /** Keys come from the screen's keyboard, since WebDriver's own pass a browser's shortcuts by. */
  press(...keys) {
    return this.xdotool("key", ...keys);
  }

  xdotool(...words) {
    return promisify(execFile)(onPath("xdotool"), words, { env: this.env });
  }
}
