// Talking to the server.

/** The server did not answer at all. */
class Unreachable extends Error {}

/**
 * Throws the server's reason if it refuses.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function request(path, options) {
  const response = await fetch(path, options).catch(unreachable);
  if (response.status === 413) throw new Error("That is more than the lab takes at once.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @template [T=null]
 * @param {string} name One of those in `src/server/calls.rs`.
 * @param {object} [details]
 * @returns {Promise<T>}
 */
export async function call(name, details) {
  const body = JSON.stringify({ call: name, ...details });
  const headers = { "Content-Type": "application/json" };
  const response = await request("call", { method: "POST", headers, body });
  return JSON.parse(await response.text().catch(unreachable));
}

/** @type {(cause: unknown) => never} */
function unreachable(cause) {
  throw new Unreachable("The lab is not answering.", { cause });
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Makes a job run once at a time: however often it is asked for meanwhile, it runs once more.
 * @param {() => Promise<void>} job
 * @param {() => number} [rest] The milliseconds to leave between two runs.
 * @returns {() => Promise<void>}
 */
export function coalesced(job, rest = () => 0) {
  let busy = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted) {
      wanted = false;
      // A server that has gone is reported once, by the stream of changes.
      await job().catch((error) => {
        if (!(error instanceof Unreachable)) reportError(error);
      });
      if (rest()) await new Promise((resume) => setTimeout(resume, rest()));
    }
    busy = false;
  };
}

/**
 * Listens for changes while the tab can be seen. Browsers allow a server only six connections.
 * @param {() => void} changed
 * @param {(isConnected: boolean) => void} connected
 * @param {boolean} evenWhenHidden
 * @returns {void}
 */
export function listen(changed, connected, evenWhenHidden) {
  /** @type {?EventSource} */
  let source = null;
  const follow = () => {
    source?.close();
    if (document.hidden && !evenWhenHidden) return;
    source = new EventSource("changes");
    source.onmessage = changed;
    source.onopen = () => connected(true);
    source.onerror = () => connected(false);
  };
  if (!evenWhenHidden) document.addEventListener("visibilitychange", follow);
  follow();
}
