// The dialog that adds a player.

import { call } from "./api.js";
import { browser } from "./browse.js";
import { ask, labelled } from "./dialog.js";
import { byId, element } from "./dom.js";

/** @import { Lab } from "./lab.js" */

const COLORS = ["red", "blue", "yellow", "green", "purple", "black", "orange"];

/** @type {(lab: Lab) => void} */
export function addPlayer(lab) {
  const { openSeats, examples, builtIn } = lab.facts;
  const files = browser("agent", ["soar"]);
  /** @type {(label: string, names: string[]) => HTMLElement} */
  const group = (label, names) =>
    element("optgroup", { label }, ...names.map((name) => new Option(name)));
  const kind = element(
    "select",
    { onchange: () => (files.element.hidden = kind.value !== "file") },
    new Option("A Soar file", "file"),
    openSeats && new Option("You, on the arrow keys", "human"),
    group("Example Soar agents", examples),
    group("Built-in players", builtIn),
  );
  const free = COLORS.filter((it) => lab.view.scene.players.every(({ color }) => color !== it));
  const color = element("select", {}, ...free.map((it) => new Option(it)));
  const name = element("input", { placeholder: "its colour", maxLength: 100 });

  const create = async () => {
    const player = { file: { file: files.field.value.trim() }, human: "human" }[kind.value] ?? {
      named: kind.value,
    };
    if (kind.value === "file" && !files.field.value.trim()) throw new Error("Choose a file.");
    const entrant = openSeats ? { color: color.value, name: name.value.trim() || null } : {};
    await call("new", { player, entrant, seat: lab.seat });
    lab.seek(Infinity);
    if (openSeats) lab.choose(name.value.trim() || color.value);
    if (kind.value === "human") dialog.addEventListener("close", () => byId("board").focus());
  };
  const looks = element(
    "div",
    { className: "pair" },
    labelled("Colour", color),
    labelled("Name", name),
  );
  const title = openSeats ? "New eater" : `New game, with another player for ${lab.role?.name}`;
  const dialog = ask(title, [labelled("Player", kind), files.element, openSeats && looks], {
    Create: create,
  });
}
