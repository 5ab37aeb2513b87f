// Dialogs, which stay open to show why something was refused.

import { messageOf } from "./api.js";
import { element } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Has a button take a double click, or a key that is held, as one press.
 * @type {(button: HTMLElement) => void}
 */
export function ignoreRepeats(button) {
  /** @type {(event: Event) => void} */
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  button.addEventListener("click", (event) => event.detail > 1 && swallow(event), true);
  button.addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && swallow(event),
  );
}

/**
 * @param {string} title
 * @param {Child[]} content
 * @param {Record<string, () => Promise<unknown>>} actions By label. Enter chooses the first.
 * @returns {HTMLDialogElement}
 */
export function ask(title, content, actions = {}) {
  const refusal = element("pre", { className: "error", role: "alert" });
  const buttons = Object.keys(actions).map((label, i) =>
    element("button", { value: label, className: i === 0 ? "primary" : "" }, label),
  );
  for (const button of buttons) ignoreRepeats(button);
  const cancel = element(
    "button",
    { type: "button", onclick: () => dialog.close() },
    buttons.length ? "Cancel" : "Close",
  );
  const form = element(
    "form",
    {},
    element("h2", {}, title),
    ...content,
    refusal,
    element("footer", {}, ...buttons, cancel),
  );
  const dialog = element("dialog", { ariaLabel: title, onclose: () => dialog.remove() }, form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const { value } = /** @type {HTMLButtonElement} */ (event.submitter ?? buttons[0]);
    await actions[value]().then(
      () => dialog.close(),
      (error) => (refusal.textContent = messageOf(error)),
    );
    form.ariaBusy = null;
  };
  document.body.appendChild(dialog).showModal();
  return dialog;
}

/** @type {(label: string, control: HTMLElement) => HTMLLabelElement} */
export const labelled = (label, control) =>
  element("label", {}, element("span", {}, label), control);

/** @type {(value: number | "", min?: number, max?: number) => HTMLInputElement} */
export const numberField = (value, min, max) =>
  element("input", {
    type: "number",
    value: String(value),
    min: String(min ?? ""),
    max: String(max ?? ""),
  });
