// Type-checks the pages. A game's modules are served beside the lab's, so each game's folder is a
// root of the same tree, and a tsconfig.json cannot list those by a pattern.

import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const GAMES = "../../crates/games";
const GENERATED = "tsconfig.generated.json";

const config = JSON.parse(readFileSync("tsconfig.json", "utf8"));
for (const path of readdirSync(GAMES, { recursive: true }))
  if (basename(path) === "web") config.compilerOptions.rootDirs.push(join(GAMES, dirname(path)));
writeFileSync(GENERATED, JSON.stringify(config));

const tsc = ["node_modules/typescript/bin/tsc", "--project", GENERATED];
process.exitCode = spawnSync(process.execPath, tsc, { stdio: "inherit" }).status ?? 1;
