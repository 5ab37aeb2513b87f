// The map editor loses nothing.

import assert from "node:assert/strict";
import { Lab, eventually } from "./harness.js";

const ROOM = "#########\n#@nnnnn@#\n#nnnnnnn#\n#########\n";
const LANE = "########\n#>....@#\n#......#\n########\n";

async function start(t, browser, flags, map) {
  const lab = await Lab.start(t, [...flags, "--map", "room.txt"], { "room.txt": map });
  return lab.open(browser, { reducedMotion: "reduce" });
}

async function save(lab) {
  await lab.press("Save and play");
  await lab.page.waitForSelector("dialog", { state: "detached" });
  return lab.read("room.txt");
}

export const tests = {
  async "Edit keeps a map's start cells and its file, in the middle of a game"(t, browser) {
    for (const [flags, map] of [
      [["greedy"], ROOM],
      [["--game", "tanksoar", "patrol"], LANE],
    ]) {
      const lab = await start(t, browser, flags, map);
      const { page } = lab;
      await lab.press("Step");
      await lab.reads("#count-turn", "1");
      await lab.press("Edit map");
      assert.equal(await page.getByLabel("File", { exact: true }).inputValue(), "room.txt");
      await page.focus("dialog .frame canvas");
      for (const key of ["ArrowDown", "#"]) await page.keyboard.press(key);
      await lab.press("Play without saving");
      await lab.reads("#count-turn", "0");

      await lab.press("Edit map");
      await lab.press("Save and play");
      await lab.reads("dialog .error", /room\.txt exists already/);
      assert.equal(await save(lab), map.replace(/(?<=@#\n#)./, "#"));
    }
  },

  async "a drawing outlasts a game on it, another map, and an edit of that"(t, browser) {
    const lab = await start(t, browser, ["greedy"], ROOM);
    const { page } = lab;
    const paint = async () => {
      await lab.press("Edit map");
      await page.focus("dialog .frame canvas");
      for (const key of ["ArrowDown", "b"]) await page.keyboard.press(key);
    };
    await paint();
    await page.getByLabel("Width", { exact: true }).fill("2");
    await page.keyboard.press("Enter");
    await lab.reads("dialog [role=status]", /from 3 to 1024/);
    await lab.press("Play without saving");
    await eventually(async () => assert.equal(await page.inputValue("#map"), "unsaved drawing"));
    await page.selectOption("#map", "open");
    await eventually(async () => assert.equal((await lab.view()).map, "open"));
    await paint();
    await lab.press("Cancel");

    await lab.press("Edit map");
    await lab.press("9 × 4");
    await page.getByLabel("File", { exact: true }).fill("kept.txt");
    await save(lab);
    assert.equal(lab.read("kept.txt"), ROOM.replace("#nnnnnnn#", "#bnnnnnn#"));
  },

  async "a drawing survives Esc, Clear, Enter and a quick hand"(t, browser) {
    const lab = await start(t, browser, ["greedy"], ROOM);
    const { page } = lab;
    const canvas = "dialog .frame canvas";
    await lab.press("Step");
    await lab.reads("#count-turn", "1");
    await lab.press("Edit map");
    const untouched = await lab.picture(canvas);

    const { x, y, width, height } = await page.locator(canvas).boundingBox();
    const side = Math.floor(Math.min(width / 9, height / 4, 96));
    const centre = (column) => [x + width / 2 + (column - 4) * side, y + height / 2 + side / 2];
    await page.mouse.move(...centre(2));
    await page.mouse.down();
    await page.mouse.move(...centre(6));
    await page.mouse.up();

    await page.keyboard.press("Escape");
    await page.reload();
    await lab.press("Edit map");
    await lab.reads("dialog .hint", /left unsaved/);
    const drawn = await lab.picture(canvas);
    await lab.press("Undo");
    assert.ok(drawn !== untouched && drawn !== (await lab.picture(canvas)));
    await lab.press("Redo");
    for (const tool of ["Clear", "Copy the game's board"]) {
      await lab.press(tool);
      assert.ok((await lab.picture(canvas)) !== drawn);
      await page.keyboard.press("Control+z");
      assert.ok((await lab.picture(canvas)) === drawn);
    }

    const field = page.getByLabel("Width", { exact: true });
    await field.fill("4");
    await page.keyboard.press("Enter");
    await eventually(async () => assert.ok((await lab.picture(canvas)) !== drawn));
    assert.deepEqual([lab.read("room.txt"), await lab.turn()], [ROOM, 1]);
    await lab.press("Undo");
    assert.equal(await field.inputValue(), "9");
    assert.equal(await save(lab), "#########\n#@nnnnn@#\n#n#####n#\n#########\n");
  },
};
