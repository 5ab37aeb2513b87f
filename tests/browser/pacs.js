// Pacs, in the lab and in a replay's page.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Lab } from "./harness.js";

const MAZE =
  "###########\n#0........#\n#.#######.#\n#.#a....#.#\n#.#####.#.#\n#.........#\n###########\n";

export const tests = {
  async "the lab shows fog and belief turn by turn, and a replay's page shows fog"(t, browser) {
    const lab = await Lab.start(t, ["--game", "pacs", "forager", "greedy"]);
    const { page } = await lab.open(browser, { reducedMotion: "reduce" });
    await lab.reads("#players .name[title]", "yellow forager\nblue greedy");
    await lab.reads("#trace", /Loaded/);
    await lab.reads("#believer", "What yellow can work out");
    // Starts are mirrored, so at first each enemy can be in only one cell.
    await lab.reads("#suspects", /^([a-e] (1 cell|seen))+$/);
    const first = await lab.picture("#belief");
    for (let turn = 1; turn <= 4; turn++) {
      await lab.press("Step");
      await lab.reads("#count-turn", String(turn));
    }
    await lab.reads("#suspects", /\d cells/);
    await lab.reads("#memory", /\^input-link I2/);
    assert.ok((await lab.picture("#belief")) !== first);
    await page.getByLabel("Timeline").fill("0");
    await lab.reads("#count-turn", "0");
    assert.ok((await lab.picture("#belief")) === first);

    const showsFog = async () => {
      const pictures = new Set();
      for (const label of ["What yellow sees", "What blue sees", "Whole board"]) {
        await page.selectOption("#fog", { label });
        pictures.add(await lab.picture("#board"));
      }
      assert.equal(pictures.size, 3);
    };
    await showsFog();

    await lab.choose("blue");
    await lab.reads("#believer", "What blue can work out");
    await lab.add("random");
    await lab.reads("#players .name[title]", "yellow forager\nblue random");
    lab.write("small.txt", MAZE);
    await page.selectOption("#map", { label: "From a file…" });
    await lab.press("small.txt");
    await lab.press("Open");
    await lab.reads("#count-points", "28");
    await lab.fullSpeed();
    await lab.press("Run");
    await lab.reads("#result", /Game over/);

    await lab.eaters("pacs", "play", "greedy", "random", "--seed", "1", "--record", "game.jsonl");
    await lab.eaters("replay", "game.jsonl", "--html", "game.html");
    await page.goto(pathToFileURL(join(lab.folder, "game.html")).href);
    await lab.reads("#count-turn", "0");
    await showsFog();
  },
};
