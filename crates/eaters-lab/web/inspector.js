// The tabs that look into the chosen agent. Only the open one asks Soar anything.

import { call, coalesced, messageOf } from "./api.js";
import { byId, element, refill } from "./dom.js";
import { memoryPane } from "./memory.js";
import { matchesPane, operatorsPane } from "./panes.js";

/** @import { Lab } from "./lab.js" */

/**
 * @template T
 * @typedef {{query: () => object, show: (answer: T) => void}} Pane
 */

const TABS = ["memory", "operators", "matches", "findings"];

/** @type {(lab: Lab) => void} */
export function mountInspector(lab) {
  let open = sessionStorage.getItem("tab") ?? TABS[0];

  const update = coalesced(
    async () => {
      const [tab, pane] = [open, panes[open]];
      let note =
        lab.turn !== null && pane ? `This is the agent now, after turn ${lab.view.last}.` : "";
      let isUsable = !pane || lab.hasAgent;
      if (!isUsable) {
        note = "Choose a Soar agent to look inside it.";
      } else if (pane && !document.body.classList.contains("lecture")) {
        const asked = call("look", { name: lab.role?.name, at: { pane: tab, ...pane.query() } });
        await asked.then(pane.show, (error) => {
          note = messageOf(error);
          isUsable = tab === "memory";
        });
      }
      byId("pane-note").textContent = note;
      for (const name of TABS) byId(`pane-${name}`).hidden = name !== tab || !isUsable;
    },
    () => lab.rest,
  );
  /** @type {Record<string, Pane<any> | undefined>} */
  const panes = {
    memory: memoryPane(lab, update),
    operators: operatorsPane(update),
    matches: matchesPane(update),
  };

  /** @type {(tab: string) => void} */
  const choose = (tab) => {
    sessionStorage.setItem("tab", (open = tab));
    for (const name of TABS) {
      Object.assign(byId(`tab-${name}`), {
        ariaSelected: String(name === tab),
        tabIndex: name === tab ? 0 : -1,
      });
    }
    update();
  };
  for (const tab of TABS) byId(`tab-${tab}`).onclick = () => choose(tab);
  byId("tabs").onkeydown = (event) => {
    const shift = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[event.key];
    if (!shift) return;
    event.preventDefault();
    choose(TABS[(TABS.indexOf(open) + shift) % TABS.length]);
    byId(`tab-${open}`).focus();
  };
  byId("lecture").addEventListener("click", update);
  choose(open);

  lab.onChange(() => {
    const findings = lab.condition?.findings ?? [];
    byId("tab-findings").dataset.count = String(findings.length || "");
    refill(byId("findings"), findings, () => [
      findings.length === 0 &&
        element("p", { className: "hint" }, "Nothing looks wrong in its rules or its play."),
      ...findings.map(({ turn, message }) => {
        const go =
          turn !== null &&
          element("button", { onclick: () => lab.seek(turn) }, `Go to turn ${turn}`);
        return element("article", {}, element("pre", { className: "finding" }, message), go);
      }),
    ]);
    update();
  });
}
