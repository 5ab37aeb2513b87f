// Choosing a file in the lab's folders.

import { call, messageOf } from "./api.js";
import { labelled } from "./dialog.js";
import { element, fill } from "./dom.js";

/** @import { Item, Listing } from "./page.js" */

/**
 * @param {string} purpose The last choice for each purpose is remembered.
 * @param {string[]} extensions
 * @returns {{element: HTMLElement, field: HTMLInputElement}}
 */
export function browser(purpose, extensions) {
  const remembered = sessionStorage.getItem(`file ${purpose}`) ?? "";
  const field = element("input", { value: remembered, spellcheck: false, autofocus: true });
  const where = element("small", { className: "name" });
  const list = element("div", { className: "well files", role: "group", ariaLabel: "Files" });

  const mark = () => {
    sessionStorage.setItem(`file ${purpose}`, field.value);
    for (const button of list.querySelectorAll("button"))
      button.ariaCurrent = String(button.value === field.value);
  };
  /** @type {(item: Item) => HTMLElement} */
  const entry = ({ name, path, folder }) => {
    const onclick = async () => {
      if (folder) return enter(path).then(() => list.querySelector("button")?.focus());
      field.value = path;
      mark();
    };
    const ondblclick = () => folder || field.form?.requestSubmit();
    return element(
      "button",
      { type: "button", value: path, className: folder ? "folder" : "", onclick, ondblclick },
      name,
      folder && "/",
    );
  };
  /** @type {(path: string) => Promise<void>} */
  const enter = async (path) => {
    try {
      /** @type {Listing} */
      const { folder, elsewhere, items } = await call("list", { folder: path, extensions });
      where.textContent = folder;
      const none =
        items.length === 0 &&
        element("p", { className: "hint" }, `There is no .${extensions[0]} file here.`);
      fill(list, ...[...elsewhere, ...items].map(entry), none);
      mark();
    } catch (error) {
      if (path && !list.hasChildNodes()) return enter("");
      where.textContent = messageOf(error);
    }
  };
  field.oninput = mark;
  enter(remembered.replace(/[^\\/]*$/, ""));
  return {
    element: element("div", { className: "stack" }, labelled("File", field), where, list),
    field,
  };
}
