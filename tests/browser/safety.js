// Who may use a lab, and what its page may reach. Every request goes to the test's own lab.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { Lab, eventually } from "./harness.js";

async function send(url, headers = {}, body = undefined) {
  const sent = request(url, { method: body ? "POST" : "GET", headers, agent: false });
  const [response] = await once(sent.end(body), "response");
  sent.on("error", () => {});
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const call = (lab, details, headers) =>
  send(
    `${lab.url}call`,
    { "Content-Type": "application/json", ...headers },
    JSON.stringify(details),
  );

export const tests = {
  async "the browser is given a file that only its user can read, and not the address"(t, browser) {
    const lab = await Lab.start(t, [], {}, { opensBrowser: true });
    const given = await eventually(() => lab.read("opened").match(/^\/.+\.html/)[0]);
    assert.ok(!lab.read("opened").includes(new URL(lab.url).pathname.slice(1, -1)));
    assert.equal(statSync(given).mode & 0o777, 0o600);
    lab.page = await (await browser.newContext()).newPage();
    await lab.page.goto(pathToFileURL(given).href, { waitUntil: "commit" });
    await lab.page.waitForURL(lab.url);
    await lab.reads("#count-turn", "0");
    assert.ok(!existsSync(given));
  },

  async "only the lab's own page, with its token, is answered"(t) {
    const [lab, other] = await Promise.all([Lab.start(t), Lab.start(t)]);
    const { origin, port, pathname } = new URL(lab.url);
    const page = await send(lab.url);
    assert.equal(page.status, 200);
    assert.match(page.headers["content-security-policy"], /default-src 'self'/);
    assert.equal((await call(lab, { call: "facts" }, { Origin: origin })).status, 200);
    assert.equal((await send(lab.url, { Host: `localhost:${port}` })).status, 200);

    for (const path of [
      "/",
      "/call",
      "/main.js",
      `${pathname.slice(0, -2)}/`,
      new URL(other.url).pathname,
    ]) {
      assert.equal((await send(origin + path)).status, 403, path);
    }
    const strangers = [
      { Host: `lab.example:${port}` },
      { Origin: "null" },
      { Origin: new URL(other.url).origin },
    ];
    for (const headers of strangers) {
      assert.equal((await call(lab, { call: "facts" }, headers)).status, 403);
    }
    const long = { call: "execute", name: "red", line: "x".repeat(2 << 20) };
    assert.equal((await call(lab, long)).status, 413);
    assert.equal((await call(lab, { call: "nonsense" })).status, 422);

    const stderr = new RegExp(`cannot listen on port ${port}`);
    await assert.rejects(lab.eaters("lab", "--no-open", "--port", port), { code: 2, stderr });
    assert.equal(JSON.parse((await call(lab, { call: "view" })).body).debugger, null);
  },

  async "files outside the lab's folders are neither read nor written"(t) {
    const lab = await Lab.start(t, [], { "notes.toml": "[package]\n" });
    writeFileSync(join(lab.outside, "other.soar"), "");
    symlinkSync(lab.outside, join(lab.folder, "out"));
    symlinkSync(join(lab.outside, "map.txt"), join(lab.folder, "dangling.txt"));
    const refuses = async (details, reason) => {
      const { status, body } = await call(lab, details);
      assert.equal(status, 422, JSON.stringify(details));
      assert.match(body, reason);
    };
    const map = { call: "save-map", drawing: "#@n#", replace: true };
    const test = {
      call: "save-test",
      name: "x",
      position: { keys: "", opponents: [], player: null, leftOut: [] },
      turns: 1,
      expect: { min_score: 1 },
    };
    for (const folder of ["..", "parts/../..", "out", lab.outside]) {
      await refuses({ call: "list", folder, extensions: ["soar"] }, /outside/);
      await refuses(
        { call: "new", player: { file: `${folder}/other.soar` }, entrant: {}, seat: 0 },
        /outside/,
      );
      await refuses({ call: "reset", seed: "1", map: `${folder}/missing.txt` }, /outside/);
      await refuses({ ...map, file: `${folder}/map.txt` }, /outside/);
      await refuses({ ...test, file: `${folder}/tests.toml` }, /outside/);
    }
    await refuses({ ...map, file: "dangling.txt" }, /does not exist/);
    await refuses({ ...test, file: "notes.toml" }, /not a scenario/);
    await refuses(
      { call: "new", player: { named: "../other.soar" }, entrant: {}, seat: 0 },
      /no built-in/,
    );
    assert.ok(!existsSync(join(lab.outside, "map.txt")));
    assert.doesNotMatch(
      (await call(lab, { call: "list", folder: "", extensions: [] })).body,
      /"out"/,
    );
  },

  async "whatever an agent writes stays text"(t, browser) {
    const markup = "<img src=x><b>bold</b>";
    const rule = `sp {say (state <s> ^superstate nil) --> (write |${markup}|) (<s> ^|${markup}| |${markup}|)}`;
    const lab = await (await Lab.start(t, ["say.soar"], { "say.soar": rule })).open(browser);
    await lab.type("step");
    for (const pane of ["#trace", "#memory"]) await lab.reads(pane, new RegExp(markup));
    assert.equal(await lab.page.locator("main img").count(), 0);
  },
};
