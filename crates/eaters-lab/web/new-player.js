// The dialog that adds a player.

import { call } from "./api.js";
import { browser } from "./browse.js";
import { ask, labelled } from "./dialog.js";
import { byId, element } from "./dom.js";
import { extras } from "./game/lab.js";
import { counted, lossList, unsavedWork } from "./losses.js";

/** @import { Lab } from "./lab.js" */

/**
 * What a new player would cost. Where every seat is always taken, all of them start afresh.
 * @type {(lab: Lab) => Promise<string[]>}
 */
export async function lostToNewcomer(lab) {
  if (lab.facts.openSeats) return [];
  const { players } = lab.view.present;
  const losses = await unsavedWork(
    lab,
    players.map(({ name }) => name),
  );
  for (const { name, breakpoints } of players)
    if (breakpoints.length > 0)
      losses.push(`${name}: ${counted(breakpoints.length, "breakpoint")}`);
  return losses;
}

/** @type {(lab: Lab) => Promise<void>} */
export async function addPlayer(lab) {
  const losses = await lostToNewcomer(lab);
  const { maxSeats, examples, builtIn } = lab.facts;
  const files = browser("agent", ["soar"]);
  /** @type {(label: string, names: string[]) => HTMLElement} */
  const group = (label, names) =>
    element("optgroup", { label }, ...names.map((name) => new Option(name)));
  const kind = element(
    "select",
    { onchange: () => (files.element.hidden = kind.value !== "file") },
    new Option("A Soar file", "file"),
    extras.keys && new Option("You, on the arrow keys", "human"),
    examples.length > 0 && group("Example Soar agents", examples),
    builtIn.length > 0 && group("Built-in players", builtIn),
  );
  const form = extras.entrantForm?.(lab);

  const create = async () => {
    const player = { file: { file: files.field.value.trim() }, human: "human" }[kind.value] ?? {
      named: kind.value,
    };
    if (kind.value === "file" && !files.field.value.trim()) throw new Error("Choose a file.");
    const { name, entrant } = form?.read() ?? { entrant: {} };
    await call("new", { player, entrant, seat: lab.seat });
    lab.seek(Infinity);
    if (name) lab.choose(name);
    if (kind.value === "human") dialog.addEventListener("close", () => byId("board").focus());
  };
  const usual =
    maxSeats === 1 ? "Open an agent" : `New game, with another player for ${lab.player?.name}`;
  const dialog = ask(
    form?.title ?? usual,
    [
      kind.length > 1 && labelled("Player", kind),
      files.element,
      form?.fields,
      losses.length > 0 && lossList(losses),
    ],
    {
      [maxSeats === 1 ? "Open" : "Create"]: create,
    },
  );
}
