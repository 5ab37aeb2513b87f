// Every test of the page, in one browser. See .ci/page for what they need.

import { after, before, describe, test } from "node:test";
import { launch } from "./chromium.js";

/** The modules beside this one that export `tests`. */
const SUBJECTS = [
  "first-eater",
  "tutorial",
  "features",
  "faults",
  "debuggers",
  "attaching",
  "no-game",
  "tanksoar",
  "pacs",
  "worlds",
  "safety",
  "controls",
  "editor",
  "saving",
  "looks",
  "debugging",
  "cases",
  "reloading",
  "losses",
  "every-control",
];
const modules = await Promise.all(SUBJECTS.map((subject) => import(`./${subject}.js`)));

describe("the lab", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());

  for (const [index, { tests }] of modules.entries()) {
    for (const [name, body] of Object.entries(tests)) {
      test(`${SUBJECTS[index]}: ${name}`, { timeout: 300_000 }, (t) => body(t, browser));
    }
  }
});
