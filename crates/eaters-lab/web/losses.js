// Saying what would be lost, before doing something that replaces an agent.

import { call } from "./api.js";
import { ask } from "./dialog.js";
import { element } from "./dom.js";

/** @import { Lab } from "./lab.js" */
/** @import { Work } from "./page.js" */

/** An agent that has not answered in this many milliseconds is busy or has hung. */
const PATIENCE_MS = 2000;

/** @type {(count: number, thing: string) => string} */
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/**
 * What some agents have that is in none of their files, as a phrase for each that has anything.
 * `keepsSemanticMemory` is for a deed that leaves that memory as it is.
 * @type {(lab: Lab, names: string[], keepsSemanticMemory?: boolean) => Promise<string[]>}
 */
export async function unsavedWork({ view }, names, keepsSemanticMemory = false) {
  if (view.death) return [];
  const agents = view.present.players.filter(
    ({ name, kind }) => kind === "soar" && names.includes(name),
  );
  const phrases = agents.map(({ name }) =>
    describe(name, call("look", { name, at: { pane: "work" } }), keepsSemanticMemory),
  );
  return (await Promise.all(phrases)).filter(Boolean);
}

/**
 * What the agents have learnt or been given since an earlier turn, as a phrase for each that has anything.
 * @type {(lab: Lab, turn: number) => Promise<string[]>}
 */
export async function workSince({ view }, turn) {
  if (view.death) return [];
  // This may take long, and is no sign that an agent has hung.
  await call("visit", { turn });
  const agents = view.present.players.filter(({ kind }) => kind === "soar");
  const phrases = agents.map(({ name }) => describe(name, call("work-since", { name, turn })));
  return (await Promise.all(phrases)).filter(Boolean);
}

/** @type {(name: string, answer: Promise<Work>, keepsSemanticMemory?: boolean) => Promise<string>} */
async function describe(name, answer, keepsSemanticMemory = false) {
  /** @type {Promise<undefined>} */
  const silence = new Promise((resume) => setTimeout(resume, PATIENCE_MS));
  const work = await Promise.race([answer.catch(() => undefined), silence]);
  if (!work) return `${name}: any typed rules, and all that it has learnt`;
  /** @type {[number, string][]} */
  const counts = [
    [work.chunks, "chunk"],
    [work.typedRules, "typed rule"],
    [work.learntValues, "learnt value"],
    [keepsSemanticMemory ? 0 : work.semanticObjects, "semantic-memory object"],
    [work.episodes, "episode"],
  ];
  const things = counts.filter(([count]) => count > 0).map((count) => counted(...count));
  return things.length > 0 ? `${name}: ${things.join(", ")}` : "";
}

/** @type {(losses: string[]) => HTMLElement} */
export const lossList = (losses) =>
  element(
    "div",
    { className: "losses" },
    "This discards:",
    element("ul", {}, ...losses.map((loss) => element("li", {}, loss))),
  );

/**
 * Does something at once if it loses nothing, and otherwise asks first.
 * @param {string} label What the button that does it says.
 * @param {string[]} losses
 * @param {() => unknown} deed
 * @returns {void}
 */
export function confirmLosses(label, losses, deed) {
  if (losses.length === 0) deed();
  // The dialog does not wait for the deed, whose failure the page shows as it does any other.
  else if (!document.querySelector("dialog[open]"))
    ask(`${label}?`, [lossList(losses)], { [label]: async () => void deed() });
}
