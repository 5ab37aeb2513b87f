// Every test of the page, in one browser. See .ci/page for what they need.

import { after, describe, test } from "node:test";
import { launch } from "./chromium.js";

const browser = await launch();
after(() => browser.close());

for (const subject of ["tutorial", "features", "faults", "debuggers", "pacs", "safety"]) {
  const { tests } = await import(`./${subject}.js`);
  describe(subject, () => {
    for (const [name, body] of Object.entries(tests)) test(name, (t) => body(t, browser));
  });
}
