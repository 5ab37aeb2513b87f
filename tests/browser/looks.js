// Charts, boards and the layout tell the truth, and can be read.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Lab, eventually } from "./harness.js";

const STILL = { reducedMotion: "reduce" };

/** Has a page keep the lines and the words of the latest chart that it drew, in `chart`. */
function watchChart() {
  const pen = CanvasRenderingContext2D.prototype;
  const after = (name, note) => {
    const real = pen[name];
    pen[name] = function (...values) {
      if (this.canvas.closest(".timeline")) note(...values);
      return real.apply(this, values);
    };
  };
  let line;
  after("reset", () => (globalThis.chart = { lines: [], words: [] }));
  after("beginPath", () => (line = []));
  after("lineTo", (x, y) => line.push(y));
  after("stroke", () => globalThis.chart.lines.push(line));
  after("fillText", (text) => globalThis.chart.words.push(text));
}

/** The lowest contrast of some elements' text with all that is behind it, as WCAG reckons it. */
function lowestContrast(elements) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colors) => {
    for (pen.fillStyle of colors) pen.fillRect(0, 0, 1, 1);
    const linear = (c) => (c <= 10 ? c / 3294 : ((c / 255 + 0.055) / 1.055) ** 2.4);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const layers = (node) =>
    node ? [...layers(node.parentElement), getComputedStyle(node).backgroundColor] : [];
  const ratios = elements.map(
    (node) => luminance(layers(node)) / luminance([getComputedStyle(node).color]),
  );
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}

export const tests = {
  async "the chart has a line for each player, and a page follows one eater"(t, browser) {
    const files = {
      "pens.txt": "#########\n#@nnnnnn#\n#########\n#@#@#####\n#########\n",
      "east.txt": "(move: east) (move: east)",
      "bump.txt": "(move: north) (move: north) (wait) (wait)",
    };
    const players = ["script:east.txt", "script:bump.txt", "script:bump.txt"];
    const lab = await (await Lab.start(t, [...players, "--map", "pens.txt"], files)).open(browser);
    const { page } = lab;
    await page.addInitScript(watchChart);
    await page.reload();
    const step = async (turn) => {
      await lab.press("Step");
      await lab.reads("#count-turn", String(turn));
    };
    await step(1);
    await step(2);
    await lab.press("Destroy");
    await lab.reads("#players .badge", "B\nY");
    await lab.add("human");
    await step(3);
    const showsChart = () =>
      eventually(async () => {
        const { lines, words } = await page.evaluate(() => globalThis.chart);
        const trends = lines.map((heights) => Math.sign(heights[0] - heights.at(-1)));
        assert.deepEqual(trends, [1, -1, -1, 0]);
        assert.ok(words.includes("-10 points"));
      });
    await showsChart();

    await lab.download("as a web page", "game.html");
    await page.goto(pathToFileURL(join(lab.folder, "game.html")).href);
    await showsChart();
    await page.locator("#players button", { hasText: "blue" }).click();
    await page.keyboard.press("End");
    await lab.reads("#result", /^Stopped/);
    await lab.reads("#seer, [aria-pressed=true] .badge", "B\nWhat blue sees");
  },

  async "a large board is zoomed on the chosen eater, dragged, and fitted again"(t, browser) {
    const lab = await Lab.start(t, ["greedy", "random", "--map", "open:60"]);
    const { page } = await lab.open(browser, STILL);
    await lab.reads("#players .badge", "R\nB");
    const { x, y, width, height } = await page.locator("#board").boundingBox();
    const cellAt = async (across, down) => {
      await lab.picture("#board");
      await page.mouse.move(x + across * width, y + down * height);
      return (await page.getAttribute("#board", "title")).match(/-?\d+/g).map(Number);
    };
    const corners = async () => [await cellAt(0.005, 0.005), await cellAt(0.995, 0.995)];
    const whole = await lab.picture("#board");
    await lab.press("Zoom in");
    await page.keyboard.press("z");
    const { pieces } = (await lab.view()).frame;
    for (const [seat, name] of ["red", "blue"].entries()) {
      await lab.choose(name);
      const [[left, top], [right, bottom]] = await corners();
      const [column, row] = pieces[seat].path[0];
      assert.ok(right - left < 25 && left <= column && column <= right);
      assert.ok(top <= row && row <= bottom);
    }

    const before = await cellAt(0.5, 0.5);
    const towards = before[0] > 30 ? 0.8 : 0.2;
    await page.mouse.down();
    await page.mouse.move(x + towards * width, y + height / 2);
    await page.mouse.up();
    assert.notDeepEqual(await cellAt(0.5, 0.5), before);
    assert.deepEqual(await cellAt(towards, 0.5), before);
    await lab.choose("red");
    for (let i = 0; i < 2; i++) await page.keyboard.press("Shift+Z");
    assert.ok((await lab.picture("#board")) === whole);

    await lab.download("as a web page", "game.html");
    await page.goto(pathToFileURL(join(lab.folder, "game.html")).href);
    await lab.reads("#count-turn", "0");
    const small = await lab.picture("#board");
    await lab.press("Zoom in");
    assert.ok((await lab.picture("#board")) !== small);
  },

  async "what has changed can be read in both themes"(t, browser) {
    const lab = await (await Lab.start(t, ["roamer.soar"])).open(browser);
    await lab.step();
    await lab.step();
    for (const kind of ["id", "constant"]) await lab.page.waitForSelector(`#memory mark.${kind}`);
    for (const colorScheme of ["light", "dark"]) {
      await lab.page.emulateMedia({ colorScheme });
      const contrast = await lab.page.locator("mark").evaluateAll(lowestContrast);
      assert.ok(contrast >= 4.5, `${contrast} in ${colorScheme}`);
    }
  },

  async "every game fits a phone, a projector and a small laptop"(t, browser) {
    for (const game of ["eaters greedy", "tanksoar patrol", "pacs greedy random", "none"]) {
      const lab = await Lab.start(t, ["--game", ...game.split(" ")]);
      const { page } = await lab.open(browser, { viewport: { width: 390, height: 844 } });
      const box = (selector) => page.locator(selector).boundingBox();
      for (const [width, height] of [
        [390, 844],
        [800, 600],
        [1024, 768],
      ]) {
        await page.setViewportSize({ width, height });
        await page.reload();
        await lab.reads("#traced", /Trace of/);
        const place = () => [scrollY, document.documentElement.scrollWidth];
        assert.deepEqual(await page.evaluate(place), [0, width], `${game} at ${width}`);
        assert.ok((await box("#search")).width >= 80, `Search in ${game} at ${width}`);
      }
      assert.equal((await box("#more")).y, (await box("#run")).y, game);
    }
  },

  async "Map does not name the live game's map over a replay"(t, browser) {
    const lab = await (await Lab.start(t, ["greedy", "--map", "maze"])).open(browser);
    await lab.eaters("run", "greedy", "--map", "tiny", "--record", "game.jsonl");
    await lab.page.setInputFiles("#replay-file", join(lab.folder, "game.jsonl"));
    await lab.reads("#map :checked", "the replay's");
    await lab.press("Close replay");
    await lab.reads("#map :checked", "maze");
  },
};
