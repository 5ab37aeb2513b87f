// The drawings that have not been saved. The browser keeps one for each map that was edited.

/** @typedef {{of: string, text: string}} Draft A drawing, and the map that it began as. */

const KEY = "drafts";

/** @returns {Draft[]} The newest is last. */
export const drafts = () => JSON.parse(localStorage.getItem(KEY) ?? "[]");

/**
 * Keeps a drawing in place of the last one of the same map, unless it is that map unchanged.
 * @type {(draft: Draft) => void}
 */
export function keepDraft(draft) {
  const others = drafts().filter(({ of }) => of !== draft.of);
  store(draft.text === draft.of ? others : [...others, draft]);
}

/**
 * Forgets a drawing that is now in a file.
 * @type {(saved: string) => void}
 */
export const dropDraft = (saved) => store(drafts().filter(({ text }) => text !== saved));

/** @type {(all: Draft[]) => void} */
function store(all) {
  try {
    localStorage.setItem(KEY, JSON.stringify(all));
  } catch (error) {
    // The browser has room for only a few of the very largest maps, so the oldest gives way.
    if (all.length <= 1) throw error;
    store(all.slice(1));
  }
}
