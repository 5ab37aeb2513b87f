// Building elements. Strings become text nodes, so nothing that a user wrote is ever markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 * @returns {void}
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (found);
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Fills an element afresh only if its data has changed, which spares focus and selections.
 * @param {Element} parent
 * @param {unknown} data
 * @param {() => Child[]} build
 * @returns {void}
 */
export function refill(parent, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(parent) === key) return;
  shown.set(parent, key);
  fill(parent, ...build());
}

/**
 * Whether a key is meant for a field or a dialog, rather than for the page's shortcuts.
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
export function isTyping({ target, ctrlKey, metaKey, altKey }) {
  const fields = "input:not([type=range], [type=checkbox]), select, textarea, dialog";
  return ctrlKey || metaKey || altKey || (target instanceof Element && !!target.closest(fields));
}

/**
 * Has a list give up the keyboard once it has been used by pointer. Otherwise the next key, which is
 * meant for the game, would choose something else from it.
 * @param {HTMLSelectElement} select
 * @returns {void}
 */
export function releaseKeys(select) {
  let isByKey = false;
  select.addEventListener("keydown", () => (isByKey = true));
  select.addEventListener("pointerdown", () => (isByKey = false));
  select.addEventListener("change", () => isByKey || select.blur());
}
