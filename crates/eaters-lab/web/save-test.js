// The dialog that saves the position on show as a case of a scenario.

import { call } from "./api.js";
import { ask, labelled, numberField } from "./dialog.js";
import { element } from "./dom.js";

/** @import { Lab } from "./lab.js" */
/** @import { Position, SavedTest } from "./page.js" */

/** @type {(lab: Lab) => Promise<void>} */
export async function saveTest(lab) {
  const { player } = lab;
  const { frame, seed, gameId } = lab.view;
  if (!player) return;
  /** @type {Position} */
  const position = await call("position", { gameId, turn: frame.turn, name: player.name });
  const file = element("input", {
    value: sessionStorage.getItem("scenario") ?? "tests.toml",
    required: true,
  });
  const name = element("input", { value: `seed ${seed}, turn ${frame.turn}`, required: true });
  const turns = numberField(10, 1);
  const score = numberField(player.score + 5);
  const x = numberField("", 0);
  const y = numberField("", 0);
  const bumps = numberField("", 0);
  const lively = element("input", { type: "checkbox", checked: true });
  /** @type {(field: HTMLInputElement) => ?number} */
  const given = (field) => (field.value ? field.valueAsNumber : null);

  const save = async () => {
    if (!x.value !== !y.value) throw new Error("Give both x and y, or neither.");
    const expect = {
      min_score: given(score),
      position: x.value ? [given(x), given(y)] : null,
      max_wall_bumps: given(bumps),
      never_stalls: lively.checked || null,
    };
    const details = {
      file: file.value,
      name: name.value,
      position,
      turns: given(turns) ?? 0,
      expect,
    };
    /** @type {SavedTest} */
    const { file: saved, command, standIn } = await call("save-test", details);
    sessionStorage.setItem("scenario", saved);
    const advice = standIn ? `Run it with your agent in place of ${standIn}:` : "Run it with:";
    ask("Saved", [element("p", {}, advice), element("pre", { className: "well" }, command)]);
  };
  /** @type {(...fields: HTMLElement[]) => HTMLElement} */
  const row = (...fields) => element("div", { className: "pair" }, ...fields);
  const about = `An agent will take the place of ${player.name} after turn ${frame.turn}, with its ${player.score} points, on this board and under these rules. Leave blank whatever does not matter.`;
  const leftOut = `Left out: ${position.leftOut.join("; ")}.`;
  ask(
    "Save position as a test",
    [
      element("p", { className: "hint" }, about),
      element("p", { className: "hint" }, leftOut),
      row(labelled("Scenario file", file), labelled("Name of the case", name)),
      row(
        labelled("Turns to play", turns),
        labelled("Least score", score),
        labelled("Most wall bumps", bumps),
      ),
      row(
        labelled("Final x", x),
        labelled("Final y", y),
        element("label", { className: "check" }, lively, "Never stalls"),
      ),
    ],
    { Save: save },
  );
}
