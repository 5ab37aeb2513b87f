// The tabs that look into the chosen agent. Only the open one asks Soar anything.

import { call, coalesced, messageOf } from "./api.js";
import { breakpointsPane } from "./breakpoints.js";
import { byId, element, refill } from "./dom.js";
import { memoryPane } from "./memory.js";
import { matchesPane, operatorsPane } from "./panes.js";
import { rulesPane } from "./rules.js";

/** @import { Lab } from "./lab.js" */

/**
 * @template T
 * @typedef {object} Pane
 * @property {() => object} query
 * @property {(answer: T) => void} show
 * @property {() => void} [clear] Empties a pane whose controls are still wanted after a refusal.
 * @property {boolean} [isTimeless] Whether it is about the present, whatever turn is on show.
 */

const TABS = ["memory", "operators", "matches", "rules", "breakpoints", "findings"];
/** The timeline must rest on a turn for this many milliseconds before the game is played again up to it. */
const REST_MS = 120;

/** @type {(lab: Lab) => void} */
export function mountInspector(lab) {
  let open = sessionStorage.getItem("tab") ?? TABS[0];
  /** The game and turn that the panes are of, and the latest answer about an earlier turn. */
  let [shownTime, past] = ["", { question: "", answer: Promise.resolve(null) }];
  const timeNow = () =>
    lab.turn === null || panes[open]?.isTimeless ? "" : `${lab.view.gameId} ${lab.turn}`;
  /** @type {() => void} Ends the wait for an answer, if that is no longer of the turn on show. */
  let checkTime = () => {};

  /** @type {(tab: ?string, note: string) => void} */
  const reveal = (tab, note) => {
    byId("pane-note").textContent = note;
    for (const name of TABS) byId(`pane-${name}`).hidden = name !== tab;
  };

  const update = coalesced(
    async () => {
      const [tab, pane, time] = [open, panes[open], timeNow()];
      if (!pane || document.body.classList.contains("lecture")) return reveal(tab, "");
      // An agent's past is there even if it has left or crashed since.
      const hasPast = lab.role && !lab.view.replay && (lab.condition?.kind ?? "soar") === "soar";
      if (lab.view.death && !time)
        return reveal(null, "Soar has stopped. You can still look at an earlier turn.");
      if (!(time ? hasPast : lab.hasAgent))
        return reveal(null, "Choose a Soar agent to look inside it.");
      if (time && time !== shownTime) {
        reveal(null, `Playing the game again as far as turn ${lab.turn}…`);
        await new Promise((resume) => setTimeout(resume, REST_MS));
        if (time !== timeNow()) return;
      }

      const details = {
        name: lab.role?.name,
        turn: time ? lab.turn : null,
        at: { pane: tab, ...pane.query() },
      };
      const question = time + JSON.stringify(details);
      // The past does not change, so a run need not have it asked for again.
      if (time && question !== past.question) past = { question, answer: call("look", details) };
      const asked = time ? past.answer : call("look", details);
      const abandoned = new Promise(
        (resume) => (checkTime = () => time !== timeNow() && resume(null)),
      );
      let [visible, note] = [/** @type {?string} */ (tab), ""];
      try {
        const answer = await Promise.race([asked, abandoned]);
        if (time === timeNow()) pane.show(answer);
      } catch (error) {
        pane.clear?.();
        [visible, note] = [pane.clear ? tab : null, messageOf(error)];
      }
      if (time !== timeNow()) return void (past.question = "");
      shownTime = time;
      if (!time) past.question = "";
      reveal(visible, note);
    },
    () => lab.rest,
  );
  const rules = rulesPane(lab, update);
  /** @type {(rule: string) => void} */
  const showRule = (rule) => {
    rules.choose(rule);
    choose("rules");
  };
  /** @type {Record<string, Pane<any> | undefined>} */
  const panes = {
    memory: memoryPane(lab, update, showRule),
    operators: operatorsPane(update),
    matches: matchesPane(update),
    rules,
    breakpoints: breakpointsPane(lab, update),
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
    checkTime();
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
    checkTime();
    update();
  });
}
