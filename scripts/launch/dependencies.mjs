// Finds the skill's dependencies, or installs the locked ones into a cache outside the user's project.

import { spawnSync } from "node:child_process";
import { closeSync, copyFileSync, existsSync, openSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findDependencies, HOME, hashFiles, LaunchError, MANIFESTS, writableCache } from "../base/places.mjs";
import { publish } from "./publish.mjs";

const INSTALL = ["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
const INSTALL_LIMIT_MS = 90_000;

export async function ensureDependencies() {
  const found = findDependencies();
  if (found) return found;
  const cache = writableCache();
  if (!cache) throw notInstalled("no cache folder is writable");
  const folder = join(cache, "dependencies", hashFiles(MANIFESTS));
  console.error(`jit-review: installing its dependencies into ${folder}, once`);
  return publish(folder, (draft) => {
    for (const name of MANIFESTS) if (existsSync(join(HOME, name))) copyFileSync(join(HOME, name), join(draft, name));
    let failure = runNpm(draft);
    // A sandbox may keep npm from writing to its own cache.
    if (/\bE(ROFS|ACCES|PERM|NOTDIR|NOENT)\b/.test(failure)) failure = runNpm(draft, "--cache=npm-cache");
    if (failure) throw notInstalled(failure);
    rmSync(join(draft, "npm-cache"), { recursive: true, force: true });
  });
}

/** Returns why npm failed, or nothing. */
function runNpm(folder, ...more) {
  const cwd = realpathSync(folder);
  const log = join(cwd, "install.log");
  const fd = openSync(log, "w");
  const [, ...flags] = INSTALL;
  const verb = existsSync(join(cwd, "package-lock.json")) ? "ci" : "install";
  // Under `npm run`, these name the user's project, and `npm ci` would empty its node_modules.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(local_prefix|prefix|workspaces?)$/i.test(name),
  );
  const result = spawnSync("npm", [verb, ...flags, ...more, "--fetch-retries=0"], {
    cwd,
    env: Object.fromEntries(inherited),
    stdio: ["ignore", fd, fd],
    shell: process.platform === "win32",
    timeout: INSTALL_LIMIT_MS,
  });
  closeSync(fd);
  if (result.status === 0) return undefined;
  const said = readFileSync(log, "utf8").split("\n");
  return result.error?.message ?? said.find((line) => /\bcode\b/.test(line)) ?? "npm failed";
}

function notInstalled(cause) {
  return new LaunchError(
    "dependencies-missing",
    `jit-review could not install its dependencies (${cause}).`,
    `Where the network can be reached, run this once, then repeat the step:\n  npm ${INSTALL.join(" ")} --prefix ${JSON.stringify(HOME)}`,
  );
}
