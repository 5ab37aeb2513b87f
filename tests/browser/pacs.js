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
    await lab.reads("#players span.name", "yellow forager\nblue greedy");
    await lab.reads("#trace", /Loaded/);
    await lab.reads("#believer", "What yellow can work out");
    // Starts are mirrored, so at first each enemy can be in only one cell.
    await lab.reads("#suspects", /^(enemy [0-4] in (a known cell|sight))+$/);
    const first = await lab.picture("#belief");
    for (let turn = 1; turn <= 4; turn++) {
      await lab.press("Step");
      await lab.reads("#count-turn", String(turn));
    }
    await lab.reads("#suspects", /in 1 of \d+ cells/);
    await lab.reads("#memory", /\^input-link I2/);
    assert.ok((await lab.picture("#belief")) !== first);
    await page.getByLabel("Timeline").fill("0");
    await lab.reads("#count-turn", "0");
    assert.ok((await lab.picture("#belief")) === first);

    const showsFog = async () => {
      const pictures = new Set();
      for (const label of ["What yellow sees", "What blue sees", "Whole board"]) {
        await page.selectOption("#fog", { label });
        const name = label.split(" ")[1];
        if (name !== "board")
          await lab.reads(
            "#players > :is([aria-selected=true], [aria-pressed=true])",
            new RegExp(`^.${name}`),
          );
        pictures.add(await lab.picture("#board"));
      }
      assert.equal(pictures.size, 3);
    };
    await showsFog();

    await page.selectOption("#fog", { label: "What yellow sees" });
    await lab.reads("#believer", "What yellow can work out");
    await lab.choose("blue");
    await lab.reads("#fog :checked, #believer", "What blue sees\nWhat blue can work out");
    await lab.add("random");
    await lab.reads("#players span.name", "yellow forager\nblue random");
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

  async "a belief has a key, a pac its number, and only what is certain is 100%"(t, browser) {
    const lab = await Lab.start(t, ["--game", "pacs", "greedy", "greedy", "--seed", "8"]);
    await lab.open(browser);
    await lab.reads("#belief-key", /sure pellet.*possible pellet.*an enemy may be here/);
    await lab.fullSpeed();
    await lab.press("Run");
    await lab.reads("#result", /Game over/);

    let nearlySure = 0;
    for (let turn = 0, last = await lab.turn(); turn <= last; turn++) {
      const { layout, frame, belief } = await lab.call("view", { turn, believer: 0 });
      const marksOf = (seat) =>
        frame.pieces.filter((piece) => piece.seat === seat).map((piece) => piece.mark);
      assert.deepEqual([0, 1].map(marksOf).join(" "), "0,1 0,1");
      for (const [x, y, percent] of belief.pellets) {
        const isThere = ".*".includes(frame.cells[y * layout.width + x]);
        assert.ok(isThere || percent < 100, `(${x}, ${y}) after turn ${turn}`);
        nearlySure += percent === 99;
      }
      for (const { cells } of belief.enemies)
        assert.equal(
          cells.some((cell) => cell[2] === 100),
          cells.length === 1,
        );
    }
    assert.ok(nearlySure > 0);
  },
};
