// Where the skill, its caches and its compiled copy are. Plain JavaScript, since it runs before any dependency.

import { createHash } from "node:crypto";
import { accessSync, constants, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const SHARED = Symbol.for("jit-review.home");

// A compiled or cached copy holds this module too, in another folder. The launcher's is loaded first, and counts.
globalThis[SHARED] ??= resolve(fileURLToPath(import.meta.url), "../../..");

/** @type {string} */
export const HOME = globalThis[SHARED];

export class LaunchError extends Error {
  constructor(code, message, hint) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/** @returns {string[]} The user's cache folder, then one in the temp folder, for where the first is read-only. */
export function cacheFolders() {
  const base = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), ".cache");
  return [resolve(base, "jit-review"), join(tmpdir(), `.jit-cache-${process.getuid?.() ?? "user"}`)];
}

/** Code is run from a cache, so a folder that somebody else made or may write is not used. */
function isOurs(folder) {
  const stat = existsSync(folder) && lstatSync(folder);
  if (!stat || !process.getuid) return Boolean(stat);
  return stat.uid === process.getuid() && (stat.isSymbolicLink() || (stat.mode & 0o002) === 0);
}

/** @param {string} path Within a cache. The first one that holds it counts. */
export function findCached(path) {
  return cacheFolders()
    .filter(isOurs)
    .map((folder) => join(folder, path))
    .find((full) => existsSync(full));
}

/** @param {(folder: string) => boolean} [suits] A further test, which may throw. */
export function writableCache(suits = () => true) {
  return cacheFolders().find((folder) => {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      accessSync(folder, constants.W_OK);
      return isOurs(folder) && suits(folder);
    } catch {
      return false;
    }
  });
}

export function hashFiles(paths) {
  const hash = createHash("sha1");
  for (const path of paths) {
    if (existsSync(join(HOME, path))) hash.update(`${path}\0`).update(readFileSync(join(HOME, path)));
  }
  return hash.digest("hex").slice(0, 16);
}

export const MANIFESTS = ["package.json", "package-lock.json"];

/** @type {string | undefined} */
let digest;

/** Names the compiled copy after all that goes into it, so that a stale one is never found. */
export function sourceDigest() {
  digest ??= hashFiles([
    ...MANIFESTS,
    ...readdirSync(join(HOME, "scripts"), { recursive: true, encoding: "utf8" })
      .filter((path) => /\.(ts|mjs)$/.test(path))
      .map((path) => `scripts/${path.replaceAll("\\", "/")}`)
      .sort(),
  ]);
  return digest;
}

/** The compiled copy's entry file, beside the skill or in a cache. */
export function findCompiled() {
  const beside = join(HOME, ".compiled", sourceDigest(), "cli.mjs");
  return existsSync(beside) ? beside : findCached(join("compiled", sourceDigest(), "cli.mjs"));
}

/** Whether a package manager installed the skill with its dependencies. A host project's own do not count. */
export function hasOwnDependencies() {
  if (basename(dirname(HOME)) === "node_modules") return true;
  const { dependencies } = JSON.parse(readFileSync(join(HOME, "package.json"), "utf8"));
  return Object.keys(dependencies).every((name) => existsSync(join(HOME, "node_modules", name, "package.json")));
}

/** The folder that the dependencies resolve from, if they are installed. */
export function findDependencies() {
  return hasOwnDependencies() ? HOME : findCached(join("dependencies", hashFiles(MANIFESTS)));
}
