// Going back, breakpoints, and the panes that explain an agent.

import assert from "node:assert/strict";
import { Lab } from "./harness.js";

const COUNTER = `sp {begin (state <s> ^superstate nil -^count) --> (<s> ^operator.name begin)}
sp {apply*begin (state <s> ^operator.name begin) --> (<s> ^count 1)}
sp {add (state <s> ^count { <n> < 9 }) --> (<s> ^operator.name add)}
sp {apply*add (state <s> ^operator.name add ^count <n>) --> (<s> ^count <n> - (+ <n> 1))}
sp {big (state <s> ^count > 4) --> (<s> ^size big)}
sp {unused (state <s> ^count 100) --> (halt)}`;

async function counting(t, browser, more = "") {
  const lab = await Lab.start(t, ["--game", "none", "a.soar"], { "a.soar": `${COUNTER}\n${more}` });
  await lab.open(browser);
  await lab.reads("#trace", /Loaded/);
  return lab;
}

export const tests = {
  async "the inspector follows the timeline, and the game goes on from there"(t, browser) {
    const lab = await (await Lab.start(t, ["roamer.soar", "roamer.soar"])).open(browser);
    const { page } = lab;
    await lab.reads("#players .badge", "R\nB");
    await lab.press("input");
    await lab.command("run 8");
    await lab.reads("#memory", /\^score/);
    const [memory, board] = [await lab.texts("#memory"), await lab.picture("#board")];
    await lab.command("run 30");
    await lab.reads("#count-turn", "37");

    await page.getByLabel("Timeline").fill("7");
    await lab.reads("#memory", memory);
    await page.click("#tab-operators");
    await lab.reads("#goals", /S1/);
    lab.write(
      "roamer.soar",
      `${lab.read("roamer.soar")}\nsp {new (state <s> ^io) --> (write |New rule|)}`,
    );
    await lab.press("Rewind to here");
    await lab.reads("#past-last", "of 7");
    assert.ok((await lab.picture("#board")) === board);
    await lab.reads("#trace", /Went back to turn 7\.[^]*Reloaded 1 rule/);
    assert.match(await lab.step(), /New rule/);
    await lab.reads("#count-turn", "8");
  },

  async "an earlier turn has its own trace, memory, status, banners and findings"(t, browser) {
    const lab = await counting(t, browser);
    const { page } = lab;
    await lab.press("Run");
    await lab.reads("#alerts", /stalled/);
    await page.fill("#past-turn", "3");
    await lab.reads("#status", "a.soar · decision 3");
    await lab.reads("#trace", /3: +O: O3 \(add\)\s*$/);
    await lab.reads("#memory", /\^count 2.*\^operator O3/s);
    await lab.reads("#alerts", "");
    assert.doesNotMatch(await lab.texts("#findings"), /Stalled/);

    await page.locator("#trace .id", { hasText: "O3" }).click();
    await lab.reads("#memory", "^name add");
    assert.equal(await page.inputValue("#past-turn"), "3");
  },

  async "Why is closed when its timetag comes to mean another element"(t, browser) {
    const lab = await counting(t, browser);
    const { page } = lab;
    const askAboutCount = async () => {
      await page.locator("#memory [role=treeitem]", { hasText: "^count" }).click();
      await lab.reads("#why", /\(S1 \^count 1\)/);
    };
    lab.write("b.soar", COUNTER.replaceAll("count", "tally"));
    await lab.command("run 2");
    await askAboutCount();
    await lab.command("excise --all; init-soar; source b.soar; run 2");
    await lab.reads("#memory", /tally/);
    await lab.reads("#why", "");

    await lab.command("excise --all; init-soar; source a.soar; run 2");
    await askAboutCount();
    await lab.press("Open…");
    await page.getByLabel("File", { exact: true }).fill("b.soar");
    await lab.press("Open");
    await lab.reads("#status", "b.soar · decision 0");
    await lab.reads("#why", "");
  },

  async "a past that cannot be rebuilt is not shown"(t, browser) {
    const lab = await counting(
      t,
      browser,
      "sp {clock (state <s> ^count) --> (<s> ^at (timestamp))}",
    );
    await lab.command("run 6");
    await lab.page.fill("#past-turn", "3");
    await lab.reads(
      "#pane-note",
      /Turn 3 cannot be rebuilt exactly: the rule clock uses `timestamp`/,
    );
    assert.doesNotMatch(await lab.texts("#memory"), /count/);
  },

  async "each kind of breakpoint stops a run"(t, browser) {
    const lab = await counting(t, browser);
    const { page } = lab;
    await page.click("#tab-breakpoints");
    for (const [kind, text, says] of [
      ["operator", "add", /\(O2 \^name add\) was selected/],
      ["rule", "big", /the rule big fired/],
      ["condition", "(state <s> ^count 7)", /\^count 7\) came to match/],
      ["impasse", "", /an impasse \(state no-change\) made S2/],
    ]) {
      await page.selectOption("#break-kind", kind);
      await page.fill("#break-text", text);
      await lab.press("Add");
      await lab.reads("#breakpoints button", "Remove");
      await lab.press("Run");
      await lab.reads("#alerts", says);
      await lab.press("Remove");
      await lab.reads("#breakpoints button", "");
    }
    await page.selectOption("#break-kind", "rule");
    await page.fill("#break-text", "bgi");
    await page.keyboard.press("Enter");
    await lab.reads("#breakpoints", /bgi fires There is no such rule/);
  },

  async "an element leads to its rule, and to what that matched"(t, browser) {
    const lab = await counting(t, browser);
    const { page } = lab;
    await lab.command("run 7");
    await page.click('[title^="size,"]');
    await lab.reads("#why", /\(S1 \^size big\)big a\.soar:5I-support.*\(S1 \^count 6\)/);
    await lab.press("(S1 ^count 6)");
    await lab.reads("#why", /apply\*add a\.soar:4O-support/);
    await lab.press("apply*add");
    await lab.reads("#source pre", COUNTER.split("\n")[3]);
  },

  async "the Rules pane has firings, values, and chunks as they come"(t, browser) {
    const lab = await counting(
      t,
      browser,
      `chunk always\nrl --set learning on
      sp {worth (state <s> ^operator <o> +) (<o> ^name add) --> (<s> ^operator <o> = 0.5)}
      sp {result (state <s> ^superstate <top>) (<top> ^count 9) --> (<top> ^finished yes)}`,
    );
    const { page } = lab;
    await page.click("#tab-rules");
    await page.selectOption("#rule-filter", "chunks");
    await lab.reads("#rules", /no chunks/);
    await lab.command("run 11");
    await lab.reads("#rules button", /^chunk\S*result/);
    await page.selectOption("#rule-filter", "learning");
    await lab.reads("#rules button", /^worth0\.[0-4]\d\d8$/);
    await page.selectOption("#rule-filter", "never-fired");
    await lab.reads("#rules button", /^unused0$/m);
  },

  async "a chunk is explained once Soar records its learning"(t, browser) {
    const lab = await counting(
      t,
      browser,
      `chunk always
      sp {notice (state <s> ^superstate.count 9) --> (<s> ^enough |<b>yes</b>|)}
      sp {result (state <s> ^enough <how> ^superstate <top>) --> (<top> ^finished <how>)}`,
    );
    const { page } = lab;
    await page.click("#tab-rules");
    await page.selectOption("#rule-filter", "chunks");
    await lab.command("run 11");
    await page.click("#rules button");
    await lab.press("Record from now on");
    await lab.reads(
      "#source",
      /now records how chunks are learnt, but it has no record of this one/,
    );

    await lab.command("production excise --chunks; soar init; run 11");
    await lab.reads("#rules button", /^chunk\S*result/);
    await page.click("#rules button");
    await lab.reads("#source article", /\^count 9\)tested by notice → result/);
    await lab.reads("#source article", /\^finished \|<b>yes<\/b>\| \+\)the result of result/);
    await page.click("#source article button >> nth=0");
    await lab.reads("#source pre", /^sp \{notice/);
    assert.match(await lab.command("visualize ebc_analysis"), /Rules tab shows how a chunk/);
  },

  async "semantic memory and episodes are browsed, in place of visualize"(t, browser) {
    const lab = await counting(
      t,
      browser,
      `smem --enable\nepmem --enable\nepmem --set trigger dc
      smem --add {(@1 ^name ann ^friend @2) (@2 ^name bo)}`,
    );
    const { page } = lab;
    await lab.command("run 5");
    await page.fill("#root", "@1");
    await lab.reads("#memory", "^friend @2 bo^name ann");
    await lab.press("episodes");
    await page.fill("#episode", "2");
    await lab.reads("#memory", /^\^count 2/);
    assert.match(await lab.command("visualize smem"), /The Memory tab shows/);
  },

  async "a rule is pasted with its comments and lines"(t, browser) {
    const lab = await counting(t, browser);
    await lab.command(
      "sp {pasted # says hello\n  (state <s> ^count) # once\n-->\n  (write |Hello|)}",
    );
    assert.match(await lab.command("run 2"), /Hello/);
  },
};
