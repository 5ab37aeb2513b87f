// With no game, the debugger takes the whole page and gains the Java debugger's buttons.

import { browser } from "../browse.js";
import { ask } from "../dialog.js";
import { byId, element } from "../dom.js";
import { confirmLosses, unsavedWork } from "../losses.js";

/** @import { Lab } from "../lab.js" */

/** Each button's label, and the command that it types. */
const BUTTONS = [
  ["Run 1 -p", "run 1 --phase"],
  ["Init-soar", "init-soar"],
];
const EXCISE_ALL = "excise --all; init-soar";

/** @type {import("../game/lab.js").Extras} */
export const extras = { mount };

/** @type {(lab: Lab) => void} */
function mount(lab) {
  /** @type {(line: string) => Promise<void>} */
  const execute = (line) => lab.send("execute", { name: lab.player?.name, line });
  // A case's input and expectations start again only with the game.
  /** @type {(line: string) => Promise<void>} */
  const press = (line) =>
    line === "init-soar" && lab.view.case
      ? lab.send("reset", { seed: lab.view.seed })
      : execute(line);
  const source = () => {
    const files = browser("agent", ["soar"]);
    const path = () => files.field.value.trim().replace(/[\\"]/g, "\\$&");
    ask("Add a file's rules to the agent", [files.element], {
      async Source() {
        if (!path()) throw new Error("Choose a file.");
        await execute(`source "${path()}"`);
      },
    });
  };
  const exciseAll = async () => {
    const losses = await unsavedWork(lab, [lab.player?.name ?? ""], true);
    confirmLosses("Excise", losses, () => execute(EXCISE_ALL));
  };
  const buttons = [
    element("button", { title: "Add a file's rules to these", onclick: source }, "Source…"),
    ...BUTTONS.map(([label, title]) =>
      element("button", { title, onclick: () => press(title) }, label),
    ),
    element("button", { title: EXCISE_ALL, onclick: exciseAll }, "Excise all"),
  ];
  const status = element("span", { id: "status", className: "name", role: "status" });
  byId("reload").after(...buttons, status);
  Object.assign(byId("new"), { textContent: "Open…", title: "A new agent, from a file (N)" });
  byId("reset").title = "Init-soar, with the seed and the trace started again (R)";
  byId("lecture").onclick = null;
  document.body.classList.add("no-board");
  document.title = byId("title").textContent = "Soar lab";

  lab.onChange(() => {
    for (const button of buttons) button.disabled = !lab.hasAgent;
    const { player, condition, view } = lab;
    const state = condition?.status === "playing" ? view.ending?.reason : condition?.status;
    const facts = [player?.label, condition && `decision ${condition.decisions}`, state];
    if (state === "halted" && !lab.isPast) facts.push("Init-soar starts it again");
    status.textContent = facts.filter(Boolean).join(" · ");
  });
}
