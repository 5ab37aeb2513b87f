// What the page has in place of a game, when the lab is attached to another program's Soar.

import { call, coalesced } from "./api.js";
import { byId, element, refill, releaseKeys } from "./dom.js";

/** @import { Lab } from "./lab.js" */
/** @import { LinkChange, LinkChanges, Runner } from "./page.js" */

/** @type {Record<Runner, string>} */
const RUNNERS = {
  nobody: "Stopped",
  lab: "The lab is running Soar",
  host: "The host is running Soar",
  "paused-host": "The host's run is paused",
};

/** @type {(lab: Lab) => void} */
export function mountAttached(lab) {
  if (!lab.view.host) return;
  document.body.classList.add("attached");
  document.title = byId("title").textContent = `Soar on port ${lab.view.host.port}`;

  const runner = element("b", { id: "runner", role: "status" });
  const endRun = element(
    "button",
    { title: "As the command stop does", onclick: () => lab.stop("end-run") },
    "End the host's run",
  );
  byId("reset").after(runner, endRun);
  const agents = element("select", { id: "agent", ariaLabel: "Agent" });
  agents.onchange = () => lab.choose(agents.value);
  releaseKeys(agents);
  byId("new").before(agents);
  byId("reload").title = "Read the files that you have sourced again (L)";

  const updateLinks = coalesced(
    () => showLinks(lab),
    () => lab.rest,
  );
  byId("tab-links").addEventListener("click", updateLinks);
  byId("tab-links").addEventListener("focus", updateLinks);

  lab.onChange(() => {
    const { host, frame, present } = lab.view;
    if (!host) return;
    runner.textContent = host.trouble ? "" : RUNNERS[host.runner];
    endRun.hidden = host.runner !== "paused-host";
    // Their keys would press them even though they are hidden.
    for (const id of ["new", "reset"]) byId(id, HTMLButtonElement).disabled = true;

    const choices = frame.players.map(({ name }) => {
      const isThere = present.players.some((player) => player.name === name);
      return [isThere ? name : `${name} (gone)`, name];
    });
    refill(agents, choices, () => choices.map(([text, name]) => new Option(text, name)));
    agents.hidden = choices.length === 0;
    agents.value = lab.player?.name ?? "";
    updateLinks();
  });
}

/** @type {(lab: Lab) => Promise<void>} */
async function showLinks(lab) {
  if (byId("tab-links").ariaSelected !== "true") return;
  /** @type {LinkChanges[]} */
  const recent = await call("links", { name: lab.player?.name ?? "" });
  const heads = ["Decision", "Input link", "Output link"].map((head) => element("th", {}, head));
  refill(byId("links"), recent, () => [
    recent.length === 0
      ? element("p", { className: "hint" }, "Changes to its links appear here, newest first.")
      : element("table", {}, element("tr", {}, ...heads), ...recent.map(row)),
  ]);
}

/** @type {(changes: LinkChanges) => HTMLElement} */
function row({ first, last, input, output }) {
  const when = first === null ? `by ${last}` : first === last ? `${last}` : `${first} to ${last}`;
  const title = first === last ? "" : "Only the net change is known.";
  const cells = [input, output].map((changes) => element("td", {}, ...changes.map(line)));
  return element("tr", {}, element("th", { title }, when), ...cells);
}

/** @type {(change: LinkChange) => HTMLElement} */
function line({ kind, what }) {
  if (kind === "more") return element("small", {}, `and ${what} more`);
  return element("div", { className: kind }, `${kind === "added" ? "+" : "−"} ${what}`);
}
