// Puts the page together.

import { mountAlerts } from "./alerts.js";
import { call, listen } from "./api.js";
import { mountAttached } from "./attached.js";

import { mountCase } from "./case.js";
import { mountConsole } from "./console.js";
import { mountControls } from "./controls.js";
import { extras } from "./game/lab.js";
import { mountInspector } from "./inspector.js";
import { mountKeys } from "./keys.js";
import { Lab } from "./lab.js";
import { mountLayout } from "./layout.js";
import { mountPast } from "./past.js";
import { mountPlayers } from "./players.js";
import { mountBoardPane } from "./board-pane.js";

const lab = new Lab(await call("facts"), await call("view"));
for (const mount of [
  mountLayout,
  mountAlerts,
  mountCase,
  mountControls,
  mountBoardPane,

  mountPlayers,
  mountConsole,
  mountPast,
  mountInspector,
  mountKeys,
]) {
  mount(lab);
}
extras.mount?.(lab);
mountAttached(lab);
lab.render();
/** @type {(isConnected: boolean) => void} */
const connected = (isConnected) => {
  lab.isConnected = isConnected;
  lab.render();
};
// An attached lab lets its host run on when no page is listening.
listen(lab.refresh, connected, lab.view.host !== null);
