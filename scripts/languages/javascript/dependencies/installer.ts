// Reads what a JavaScript project depends on, and installs that from its lockfile.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { attempt } from "../../../base/disk.ts";
import { readText } from "../../../base/read.ts";
import type { Installer } from "../../lending.ts";
import { manifestIn } from "../scripts/packages.ts";
import { packagesBelow } from "./installed-packages.ts";
import { isModules } from "./node-modules.ts";

/** By lockfile: its install, and a pattern for the name and version of each package in it. */
const MANAGERS: Record<string, { install: string; pin?: RegExp }> = {
  "package-lock.json": { install: "npm ci --no-audit --no-fund" },
  "npm-shrinkwrap.json": { install: "npm ci --no-audit --no-fund" },
  "pnpm-lock.yaml": { install: "pnpm install --frozen-lockfile", pin: /^ {2}'?\/?(@?[^@\s']+)@([^:('\s]+)/gm },
  "yarn.lock": { install: "yarn install --frozen-lockfile", pin: /^"?(@?[^@\s"]+)@.*\r?\n {2}version:? "?([^"\s]+)/gm },
  "bun.lock": { install: "bun install --frozen-lockfile --backend=copyfile", pin: /\["(@?[^@"]+)@([^"]+)"/g },
  "bun.lockb": { install: "bun install --frozen-lockfile --backend=copyfile" },
};
const LOCKFILES = Object.keys(MANAGERS).join("|").replaceAll(".", "\\.");

type Entries = Record<string, { version?: string; integrity?: string; resolved?: string }>;

/** The installed packages of npm's lockfile, by their folders. Its other entries are the project's own. */
function lockedByNpm(text: string): [string, Entries[string]][] {
  const { packages, dependencies = {} } = attempt(() => JSON.parse(text)) ?? {};
  return Object.entries<Entries[string]>(packages ?? dependencies).filter(
    ([path]) => !packages || path.includes("node_modules/"),
  );
}

function dependenciesIn(name: string, text: string): unknown {
  if (name === "package.json") {
    const fields = Object.entries<object>(attempt(() => JSON.parse(text)) ?? {});
    return fields
      .filter(([field]) => /ependencies$|^(overrides|resolutions|pnpm)$/.test(field))
      .flatMap(([field, value]) => Object.entries(value ?? {}).map((entry) => JSON.stringify([field, entry])))
      .sort();
  }
  if (name.endsWith(".json"))
    return lockedByNpm(text).map(([path, each]) => [path, each.version, each.integrity ?? each.resolved]);
  // Bun records the versions of the project's own packages.
  return text.replace(/^ *"version": .*\n/gm, "");
}

function pinnedIn(name: string, text: string): string[] {
  const pin = MANAGERS[name]?.pin;
  if (pin) return [...text.matchAll(pin)].map(([, each, version]) => `${each}@${version}`);
  return lockedByNpm(text).map(([path, { version }]) => `${path.split("node_modules/").at(-1)}@${version}`);
}

/** pnpm leaves old versions lying, but keeps a lockfile of those in use. */
function installedIn(folder: string): string[] {
  const inUse = readText(join(folder, ".pnpm/lock.yaml"));
  if (inUse) return pinnedIn("pnpm-lock.yaml", inUse);
  return packagesBelow(folder).map(({ name, path }) => `${name}@${manifestIn(path).version}`);
}

export const installer: Installer = {
  files: new RegExp(`(^|/)(package\\.json|${LOCKFILES})$`),
  lockfiles: new RegExp(`^(${LOCKFILES})$`),
  dependenciesIn,
  pinnedIn,
  isInstalledIn: (folder) => ["node_modules", ".pnp.cjs"].some((name) => existsSync(join(folder, name))),
  installed: ({ repo }, installed) =>
    [...new Set(["node_modules", ...installed.filter(isModules)])].flatMap((path) => installedIn(join(repo, path))),
  command: (lockfile) =>
    /^__metadata:/m.test(readText(lockfile) ?? "") ? "yarn install --immutable" : MANAGERS[basename(lockfile)]?.install,
};
