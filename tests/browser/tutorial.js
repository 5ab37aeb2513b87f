// The Eaters chapter of the Soar tutorial, action by action, as the tutorial has them.

import assert from "node:assert/strict";
import { Lab, eventually } from "./harness.js";

const SHAFT = "#####\n#n.n#\n#nnn#\n#nbn#\n#nnn#\n#nnn#\n#n@n#\n#####\n";
const count = (text, pattern) => text.match(new RegExp(pattern, "g"))?.length ?? 0;

export const tests = {
  async "the game window, actions 1 to 14"(t, browser) {
    const lab = await (await Lab.start(t)).open(browser);
    const { page } = lab;

    // 1: a random board with no eaters.
    await lab.reads("#nobody:visible", /Nobody is playing/);
    const food = Number(await lab.texts("#count-food"));
    assert.ok(food > 100);

    // 2 and 3: browse to a file and pick a colour. The eater is listed, with its debugger.
    await lab.press("New…");
    await lab.press("parts/");
    await lab.reads(".files button", "../\ntidy.soar\nwalk.soar");
    await lab.press("../");
    await lab.press("snacker.soar");
    await page.getByLabel("Colour").selectOption("green");
    await lab.press("Create");
    await lab.reads("#players span.name", "green snacker.soar");
    await lab.reads("#traced", "Trace of green");
    await lab.press("New…");
    assert.equal(await page.getByLabel("File", { exact: true }).inputValue(), "snacker.soar");
    await lab.press("Cancel");

    // 11: Step is one decision. The first only selects an operator.
    assert.match(await lab.step(), /1: +O: O\d+ \(snack\)/);
    assert.equal(await lab.turn(), 0);
    const [place, view] = [await lab.texts("#place"), await lab.picture("#view")];
    assert.match(await lab.step(), /2: +O: O\d+ \(snack\)/);
    await lab.reads("#count-turn", "1");
    assert.notEqual(await lab.texts("#place"), place);
    assert.notEqual(await lab.picture("#view"), view);

    // 4: Run and Stop.
    await lab.press("Run");
    await lab.passes(2);
    await lab.press("Stop");
    await lab.isRunning(false);
    assert.ok(Number(await lab.texts(".score")) >= 15);

    // 5: with no food beside it, substates pile up, and the lab says why.
    await lab.fullSpeed();
    await lab.press("Run");
    await lab.reads("#alerts", /green has stalled/);
    await lab.reads("#trace .finding", /Stalled on turn \d+.*no operator is proposed/is);
    await page.click("#tab-operators");
    await lab.reads("#goals", /S1 top state(S\d+ state no-change){99}/);

    // 6, 7 and 8: more eaters at any time, each with its own view and debugger.
    await lab.add("roamer.soar");
    await lab.reads("#traced", "Trace of red");
    const redView = await lab.texts("#place");
    await lab.press("Clone");
    await lab.reads("#players span.name", "green snacker.soar\nred roamer.soar\nblue roamer.soar");
    await lab.choose("blue");
    assert.notEqual(await lab.texts("#place"), redView);

    // 9: Destroy.
    await lab.choose("green");
    await lab.press("Destroy");
    await lab.reads("#players span.name", "red roamer.soar\nblue roamer.soar");

    // 10: Reload replaces the rules, and keeps the situation.
    await lab.menu("Reload agents when");
    await page.keyboard.press("Escape");
    await lab.step();
    const turn = await lab.turn();
    lab.edit("roamer.soar", "^name roam", "^name ramble");
    assert.match(await lab.traced(() => lab.press("Reload")), /Reloaded 1 rule/);
    assert.equal(await lab.turn(), turn);
    assert.match(await lab.step(), /\(ramble\)/);

    // 12: Reset, another map, and the counters.
    await lab.press("Reset");
    await lab.reads("#count-turn", "0");
    await lab.reads("#count-food", String(food - 2));
    await lab.reads(".score", "0\n0");
    await page.selectOption("#map", "maze");
    await eventually(async () => assert.notEqual(await lab.texts("#count-food"), String(food - 2)));

    // 13: a syntax error is reported with its place, and makes no eater.
    lab.write("parts/mine.soar", "\nsp {mine (state <s> ^superstate nil --> (halt)}\n");
    await lab.press("New…");
    await page.getByLabel("File", { exact: true }).fill("parts/mine.soar");
    await lab.press("Create");
    await lab.reads("dialog .error", /mine\.soar:2/);
    await lab.press("Cancel");

    // 14: a contest, with a ranking.
    await lab.add("planner");
    await lab.press("Run");
    await lab.reads("#result", /Game over: food gone1\. .*2\. .*3\. /);
    const scores = (await page.locator("#result b").allTextContents()).map(Number);
    const listed = (await page.locator(".score").allTextContents()).map(Number);
    assert.deepEqual(
      scores,
      listed.toSorted((a, b) => b - a),
    );
  },

  async "the debugger, actions 15 to 28"(t, browser) {
    const lab = await Lab.start(t, ["once.soar", "--map", "shaft.txt"], { "shaft.txt": SHAFT });
    const { page } = await lab.open(browser);

    // 17: at watch level 3, the first step selects, and the second moves and ends in an impasse.
    await lab.command("watch 3");
    await eventually(async () => assert.equal(await page.inputValue("#watch"), "3"));
    assert.match(await lab.command("step"), /Firing once\*propose.*1: +O: O1 \(go-up\)/s);
    await lab.reads("#place", "view from (2, 6)");
    assert.match(await lab.command("step"), /Firing walk\*command.*S2 \(operator no-change\)/s);
    await lab.reads("#place", "view from (2, 5)");

    // 22 and 24: the usual identifiers, and printing.
    assert.match(
      await lab.command("print --depth 2 s1"),
      /\^io I1.*\^input-link I2 \^output-link I3/s,
    );
    assert.match(await lab.command("print -d 2 i2"), /\^name red/);
    assert.match(await lab.command("print 1"), /\(S1 \^/);
    const rightClick = () =>
      page.locator("#trace .id", { hasText: /^I3$/ }).last().click({ button: "right" });
    assert.match(await lab.traced(rightClick), /print I3\n\(I3 \^move M\d\)/);

    // 18 and 19: input changes with each move, and old commands pile up.
    await lab.press("Destroy");
    await lab.press("Reset");
    await lab.reads("#count-turn", "0");
    await lab.add("climber.soar");
    await lab.command("step");
    await lab.command("watch 4 --timetags");
    assert.match(await lab.command("step"), /<=WM: \(\d+: E\d+ \^y 6\)/);
    await lab.reads("#trace", /=>WM: \(\d+: E\d+ \^y 5\)/);
    await lab.command("watch 1");
    await lab.command("step");
    assert.equal(count(await lab.command("print --depth 2 i3"), "\\^status complete"), 2);

    // 21: stopped before input, the new command has no status yet. A rule removes the old ones.
    await lab.command("source parts/tidy.soar");
    await lab.command("soar stop-phase input");
    await lab.step();
    const link = await lab.command("print --depth 2 i3");
    assert.deepEqual([count(link, "\\^direction north"), count(link, "\\^status")], [1, 0]);
    await lab.reads("#place", "view from (2, 3)");

    // 23: one phase at a time. The world moves when the output phase ends.
    for (const phase of ["input", "propose", "decide", "apply"]) {
      await lab.command("run 1 -p");
      assert.equal(await lab.turn(), 3, phase);
    }
    await lab.type("run 1 -p");
    await lab.reads("#count-turn", "4");

    // 25 is Soar's own fault, which is shown like any other. 26 and 27: matches and preferences.
    await lab.command("soar stop-phase apply");
    await lab.step();
    assert.match(await lab.command("wmes o1"), /depth expected/);
    assert.match(await lab.command("matches"), /Assertions.*walk\*command/s);
    assert.match(await lab.command("matches climb*propose --timetags"), /1 complete matches/);
    assert.match(await lab.command("matches climb*propose --wmes"), /\^eater E\d+/);
    assert.match(await lab.command("preferences s1 operator"), /acceptables:\s+O\d+ \(go-up\) \+/);
    assert.match(await lab.command("preferences I3 move --names"), /From walk\*command/);

    // 28: a monitor rule's text is in the trace. 20: at the wall, substates appear.
    await lab.command(
      "sp {monitor (state <s> ^io.input-link.eater.y <y>) --> (write (crlf) |Row | <y>)}",
    );
    await lab.command("watch 3 --timetags");
    assert.match(await lab.command("run 3"), /Row 1.*operator no-change/s);
    await lab.reads("#place", "view from (2, 1)");

    // 16: the trace is searched.
    await page.fill("#search", "o: o");
    await lab.reads("#trace", /^( +\d+: +O: O\d+ \(go-up\)\n?){6}$/);
    await page.fill("#search", "");

    // init-soar resets only the mind, and the command line has a history.
    const turn = await lab.turn();
    await lab.command("init-soar");
    assert.match(await lab.step(), / 1: +O: O1 \(go-up\)/);
    assert.equal(await lab.turn(), turn);
    await lab.type("print --stack");
    await page.press("#command", "ArrowUp");
    assert.equal(await page.inputValue("#command"), "print --stack");

    // 15: a run is started from the command line and stopped by the button, and the other way about.
    await lab.press("Destroy");
    await lab.reads("dialog .losses", /1 typed rule/);
    await lab.press("Destroy");
    await page.selectOption("#map", "random-walls");
    await lab.reads("#count-turn", "0");
    await lab.add("roamer.soar");
    await lab.reads("#trace", "Loaded 3 rules.");
    for (const line of ["run", "run 5000"]) {
      await lab.type(line);
      await lab.isRunning(true);
      await lab.press("Stop");
      await lab.isRunning(false);
    }
    await lab.press("Run");
    await lab.passes(await lab.turn());
    assert.match(await lab.command("print s1"), /\^superstate nil/);
    await lab.isRunning(true);
    await lab.type("stop");
    await lab.isRunning(false);
  },

  async "finding mistakes, actions 29 to 32"(t, browser) {
    const lab = await Lab.start(t, ["--map", "shaft.txt"], { "shaft.txt": SHAFT });
    const { page } = await lab.open(browser);
    lab.edit("snacker.soar", ".content", ".contant");
    lab.edit("parts/walk.soar", "^move.", "^moves.");

    // 29: a state no-change at once. The check and the matches both point at the attribute.
    await lab.add("snacker.soar");
    await lab.reads("#trace .finding", /snacker\.soar:\d+: .*contant/);
    assert.match(await lab.step(), /1: +==>S: S2 \(state no-change\)/);
    assert.match(await lab.command("matches snack*propose"), />>>> .*\^contant/);
    await page.click("#tab-matches");
    await page.selectOption("#rule", "snack*propose");
    await lab.reads(".failing", /\^contant/);

    // 30: saving the fix reloads it, and an operator is selected.
    lab.edit("snacker.soar", ".contant", ".content");
    await lab.reads("#trace", /Reloaded 1 rule/);
    assert.match(await lab.step(), /2: +O: O\d \(snack\)/);
    assert.match(await lab.command("matches"), /walk\*command/);

    // 31: the eater stays, and its command gets no status.
    await lab.step();
    const link = await lab.command("print --depth 2 i3");
    assert.match(link, /\^moves/);
    assert.doesNotMatch(link, /\^status/);
    await lab.reads("#place", "view from (2, 6)");
    await page.click("#tab-findings");
    await lab.reads("#findings", /On turn 2, .*moves/);

    // 32: the fix is in a file that the agent sources, and then the eater moves.
    lab.edit("parts/walk.soar", "^moves.", "^move.");
    await lab.reads("#trace", /Reloaded 1 rule.*Reloaded 1 rule/s);
    await lab.step();
    await lab.step();
    await eventually(async () => assert.notEqual(await lab.texts("#place"), "view from (2, 6)"));
  },
};
