// The browser that the tests and the benchmark drive.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];

/** Starts the browser that EATERS_CHROMIUM names, or else one on the PATH. */
export function launch() {
  const folders = process.env.PATH.split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.EATERS_CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("Put Chromium on the PATH, or name it in EATERS_CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
