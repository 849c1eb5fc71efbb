// For a checkout of the skill: installs what is missing, then compiles beside the scripts.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { HOME, hasOwnDependencies, sourceDigest } from "../base/places.mjs";
import { compile } from "./compile.mjs";

if (
  process.argv.includes("--install") &&
  !(hasOwnDependencies() && existsSync(join(HOME, "node_modules/fast-check")))
) {
  const shell = process.platform === "win32";
  const { status } = spawnSync("npm", ["ci", "--include=dev", "--ignore-scripts"], {
    cwd: HOME,
    stdio: "inherit",
    shell,
  });
  if (status !== 0) process.exit(status ?? 1);
}

const parent = join(HOME, ".compiled");
if (hasOwnDependencies() && !existsSync(join(parent, sourceDigest()))) {
  for (const name of existsSync(parent) ? readdirSync(parent) : []) rmSync(join(parent, name), { recursive: true });
  await compile(HOME, parent);
}
