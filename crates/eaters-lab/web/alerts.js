// The banners that say what has gone wrong, each with the way out.

import { call, request } from "./api.js";
import { byId, element, refill } from "./dom.js";
import { confirmLosses, counted, unsavedWork } from "./losses.js";

/** @import { Lab } from "./lab.js" */

/** @typedef {{text: string, tone: string, actions: [string, () => unknown][]}} Alert */

/**
 * Starts Soar and the game again, once the user has agreed to whatever that discards.
 * @type {(lab: Lab, keepAll?: boolean, label?: string) => Promise<void>}
 */
export async function restart(lab, keepAll = true, label = "Restart") {
  const { present, replay } = lab.view;
  const losses = await unsavedWork(
    lab,
    present.players.map(({ name }) => name),
  );
  if (replay && present.turn > 0)
    losses.push(`the game behind this replay, with its ${counted(present.turn, "turn")}`);
  // It does not queue behind other commands, which may be waiting on an agent that has hung.
  confirmLosses(label, losses, () => lab.attempt(() => call("restart", { keepAll })));
}

/** @type {(lab: Lab) => void} */
export function mountAlerts(lab) {
  lab.onChange(() => {
    const alerts = [...alertsOf(lab)];
    refill(byId("alerts"), alerts, () =>
      alerts.map(({ text, tone, actions }) => {
        const buttons = actions.map(([label, onclick]) => element("button", { onclick }, label));
        return element("div", { className: tone }, element("p", {}, text), ...buttons);
      }),
    );
  });
}

/** @type {(lab: Lab, name: string) => void} */
function showFindings(lab, name) {
  lab.choose(name);
  byId("tab-findings").click();
}

/** @type {(lab: Lab) => Generator<Alert>} */
function* alertsOf(lab) {
  const { death, notice, failure, hit, replay, conditions, running, host } = lab.view;
  if (!lab.isConnected) {
    const text = "The lab has stopped. Start it again, and open the new address that it prints.";
    yield { text, tone: "danger", actions: [] };
    return;
  }
  if (host?.trouble) {
    yield { text: host.trouble, tone: "warning", actions: [] };
  } else if (host && (lab.isStopping || (lab.overdue && !running))) {
    yield { text: "Waiting for the host…", tone: "warning", actions: [] };
  } else if (death && !lab.isPast) {
    const { player, message } = death;
    /** @type {Alert["actions"]} */
    const actions = [["Restart", () => restart(lab)]];
    if (player && lab.facts.openSeats)
      actions.push(["Restart without it", () => restart(lab, false)]);
    yield { text: player ? `${player}: ${message}` : message, tone: "danger", actions };
  } else if (lab.isStopping) {
    const text =
      "Stopping… An agent is still deciding, or a program has yet to answer. If that goes on, it will be timed out.";
    yield { text, tone: "warning", actions: [["Restart", () => restart(lab)]] };
  } else if (lab.overdue && !running) {
    const text = "Soar or a program is still at work.";
    yield { text, tone: "warning", actions: [["Restart", () => restart(lab)]] };
  } else if (lab.refusal) {
    const dismiss = () => lab.attempt(async () => {});
    yield { text: lab.refusal, tone: "danger", actions: [["Dismiss", dismiss]] };
  }
  if (failure) yield { text: failure, tone: "danger tall", actions: [] };
  if (notice) {
    const stuck = conditions.find(({ isStuckAtInterrupt }) => isStuckAtInterrupt);
    /** @type {Alert["actions"]} */
    const actions = [["Dismiss", () => lab.send("dismiss")]];
    if (stuck) actions.unshift(["Show why", () => showFindings(lab, stuck.name)]);
    yield { text: notice, tone: "warning", actions };
  }
  if (hit && !replay) yield { text: hit, tone: "info", actions: [] };
  if (replay) {
    const close = () => lab.send("close-replay");
    yield {
      text: `This is the replay ${replay}.`,
      tone: "info",
      actions: [["Close replay", close]],
    };
  }
  for (const { name, loadError, atDepthLimit, ignoresLinks } of death && !lab.isPast
    ? []
    : conditions) {
    if (loadError) yield { text: loadError, tone: "danger", actions: [] };
    if (ignoresLinks) {
      const open = async () =>
        location.assign(await (await request("no-game", { method: "POST", body: name })).text());
      const text = `${name} uses neither the input link nor the output link, so it cannot play. It can run by itself, as with --game none.`;
      yield { text, tone: "info", actions: [["Open it with no game", () => lab.attempt(open)]] };
    }
    // Its depth limit matters here only if it holds up other players.
    if (!atDepthLimit || (running && !lab.isPast) || (ignoresLinks && conditions.length === 1))
      continue;
    const halt = () => lab.send("halt", { name }).then(() => lab.send("run"));
    /** @type {Alert["actions"]} */
    const actions = [["Show why", () => showFindings(lab, name)]];
    if (conditions.length > 1 && !lab.isPast && !host)
      actions.push(["Halt it and run the others", halt]);
    const text = `${name} has stalled: its substates have reached Soar's limit, which stops every run.`;
    yield { text, tone: "warning", actions };
  }
}
