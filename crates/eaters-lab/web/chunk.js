// How a chunk was learnt: the rules behind it, and where each of its conditions came from.

import { element } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Learning, LearntCondition, LearntFrom } from "./page.js" */

/**
 * @param {Learning} learning
 * @param {(rule: string) => void} showRule
 * @param {() => void} record Has Soar record the chunks that it learns from now on.
 * @returns {Child[]}
 */
export function howLearnt(learning, showRule, record) {
  if (learning.kind === "unrecorded") return unrecorded(learning.isRecording, record);
  const { conditions, actions, rules } = learning;
  /** @type {(name: string) => Child} */
  const link = (name) =>
    rules.some((rule) => rule.name === name && rule.isLoaded)
      ? element("button", { className: "link", onclick: () => showRule(name) }, name)
      : name;
  const maker = rules.find((rule) => rule.madeResult);
  return [
    section(
      "Where each condition came from",
      conditions.map((learnt) => origin(learnt, link)),
    ),
    section("What it does", [
      ...actions.map((action) => element("li", {}, action)),
      maker && element("li", {}, element("small", {}, "the result of ", link(maker.name))),
    ]),
    section(
      "The rules that it was learnt from",
      rules.map((rule) => source(rule, link)),
    ),
  ];
}

/** @type {(isRecording: boolean, record: () => void) => Child[]} */
function unrecorded(isRecording, record) {
  const again = "To see this one, excise it and let the agent learn it again.";
  const text = isRecording
    ? `Soar now records how chunks are learnt, but it has no record of this one. Reset and init-soar clear the record. ${again}`
    : `Soar records how a chunk is learnt only after \`explain all on\`. ${again}`;
  return [
    element("p", { className: "hint" }, text),
    !isRecording && element("button", { onclick: record }, "Record from now on"),
  ];
}

/** @type {(heading: string, items: Child[]) => HTMLElement} */
const section = (heading, items) =>
  element(
    "article",
    {},
    element("header", {}, element("b", {}, heading)),
    element("ul", {}, ...items),
  );

/** @type {(learnt: LearntCondition, link: (rule: string) => Child) => HTMLElement} */
function origin({ condition, rules: [tester, ...later] }, link) {
  const onward = later.flatMap((rule) => [" → ", link(rule)]);
  const from = tester
    ? ["tested by ", link(tester), ...onward]
    : ["Soar does not say which rule tested this"];
  return element(
    "li",
    {},
    condition,
    element("ul", {}, element("li", {}, element("small", {}, ...from))),
  );
}

/** @type {(rule: LearntFrom, link: (rule: string) => Child) => HTMLElement} */
function source({ name, location, firings }, link) {
  const notes = [location, firings > 1 && `${firings} firings`].filter(Boolean);
  return element("li", {}, link(name), element("small", {}, ` ${notes.join(", ")}`));
}
