// Every test of the page, in one browser. See .ci/page for what they need.

import { after, before, describe, test } from "node:test";
import { launch } from "./chromium.js";
import { tests as controls } from "./controls.js";
import { tests as debuggers } from "./debuggers.js";
import { tests as debugging } from "./debugging.js";
import { tests as editor } from "./editor.js";
import { tests as faults } from "./faults.js";
import { tests as features } from "./features.js";
import { tests as looks } from "./looks.js";
import { tests as noGame } from "./no-game.js";
import { tests as pacs } from "./pacs.js";
import { tests as reloading } from "./reloading.js";
import { tests as safety } from "./safety.js";
import { tests as saving } from "./saving.js";
import { tests as tanksoar } from "./tanksoar.js";
import { tests as tutorial } from "./tutorial.js";

describe("the lab", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());

  const all = {
    ...tutorial,
    ...features,
    ...faults,
    ...debuggers,
    ...noGame,
    ...tanksoar,
    ...pacs,
    ...safety,
    ...controls,
    ...editor,
    ...saving,
    ...looks,
    ...debugging,
    ...reloading,
  };
  for (const [name, body] of Object.entries(all)) {
    test(name, { timeout: 300_000 }, (t) => body(t, browser));
  }
});
