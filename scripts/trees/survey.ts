// Sorts what git ignores in the user's checkout into dependencies, inputs to carry, build outputs and caches.

import { existsSync, type Stats } from "node:fs";
import { dirname, join, posix } from "node:path";
import { entriesOf, entryAt, isFolder } from "../base/disk.ts";
import type { IgnoredRole } from "../languages/lending.ts";
import { partsOf } from "../languages/list.ts";
import { OUTPUT_FOLDER, VENDOR_FOLDER } from "../languages/tool-names.ts";

const MEGABYTE = 1024 * 1024;
/** The most that one ignored file or folder may hold and still be carried. */
export const ENTRY_CAP = { files: 2000, bytes: 50 * MEGABYTE };
/** The most that is carried in all. The smallest entries go first. */
export const TOTAL_CAP = { files: 5000, bytes: 200 * MEGABYTE };

export interface Input {
  path: string;
  stats: Stats;
}

/** Every path is from the repository's root, with forward slashes and no trailing one. */
export interface Survey {
  installed: string[];
  /** Other ecosystems' dependency folders. Those within the caps are among the inputs too. */
  vendored: string[];
  inputs: Input[];
  /** Folders of inputs that hold none, and empty output folders. */
  folders: string[];
  outputs: string[];
  /** Caches, editors' folders, nested worktrees and installed tools. They stay where they are. */
  unrelated: string[];
  tooLarge: string[];
}

const CACHE_FOLDER =
  /^(\.(git|cache|terraform|direnv|devenv|idea|vscode|vs|history|claude|codex|cursor|agents|worktrees)|test-results)$/;
const CACHE_FILE = /\.(log|swp|orig|rej|pid)$|^(\.git|\.DS_Store|Thumbs\.db|\.\w+cache)$|~$/;
/** These names mean compiled code only beside a source folder. */
const OUTPUT_BESIDE_SOURCE = /^(lib([-_].*)?|es[m\d]*|cjs|mjs|umd|commonjs|types|typings|compiled|classes)$/;
const OUTPUT_FILE = /\.(o|obj)$/;

export function survey(repo: string, ignored: string[]): Survey {
  const found: Survey = {
    installed: [],
    vendored: [],
    inputs: [],
    folders: [],
    outputs: [],
    unrelated: [],
    tooLarge: [],
  };
  const candidates = outermost(ignored).map((path) => gather(repo, path, found));
  const total = { files: 0, bytes: 0 };
  for (const { path, inputs, bytes, over } of candidates.sort((a, b) => a.bytes - b.bytes)) {
    if (VENDOR_FOLDER.test(posix.basename(path)) && isFolder(join(repo, path))) found.vendored.push(path);
    if (over || total.files + inputs.length > TOTAL_CAP.files || total.bytes + bytes > TOTAL_CAP.bytes) {
      found.tooLarge.push(path);
      continue;
    }
    total.files += inputs.length;
    total.bytes += bytes;
    found.inputs.push(...inputs);
  }
  return found;
}

/** Whether a path is one of these, or lies below one. */
export function isUnder(folders: ReadonlySet<string>, path: string): boolean {
  for (let rest = path; rest !== "." && rest !== "/"; rest = posix.dirname(rest)) if (folders.has(rest)) return true;
  return false;
}

/** Git lists a folder that holds only ignored files, and then those files as well. */
function outermost(ignored: string[]): string[] {
  const paths = new Set(ignored.map((path) => path.replace(/\/$/, "")));
  return [...paths].filter((path) => !isUnder(paths, posix.dirname(path)));
}

/** Walks one ignored entry until it ends or passes the cap. What is no input goes straight into `found`. */
function gather(
  repo: string,
  path: string,
  found: Survey,
): { path: string; inputs: Input[]; bytes: number; over: boolean } {
  const entry = { path, inputs: [] as Input[], bytes: 0, over: false };
  const visit = (current: string, vendored: boolean): void => {
    const stats = entryAt(join(repo, current));
    if (!stats || entry.over) return;
    const name = posix.basename(current);
    // A dependency's own `dist` or `lib` is part of it, and nothing here would build it again.
    const role = vendored ? (name === ".git" ? "unrelated" : "input") : roleOf(repo, current);
    const before = entry.inputs.length;
    if (role === "outputs" && stats.isDirectory() && entriesOf(join(repo, current)).length === 0)
      found.folders.push(current);
    else if (role !== "input") found[role].push(current);
    else if (stats.isDirectory()) {
      const below = vendored || VENDOR_FOLDER.test(name);
      for (const child of entriesOf(join(repo, current))) visit(`${current}/${child.name}`, below);
      if (entry.inputs.length === before && !vendored) found.folders.push(current);
    } else if (stats.isFile() || stats.isSymbolicLink()) {
      entry.inputs.push({ path: current, stats });
      entry.bytes += stats.size;
      entry.over = entry.inputs.length > ENTRY_CAP.files || entry.bytes > ENTRY_CAP.bytes;
    }
  };
  if (isInInstalledSkill(repo, path)) found.unrelated.push(path);
  else visit(path, false);
  return entry;
}

function roleOf(repo: string, path: string): IgnoredRole {
  const full = join(repo, path);
  const name = posix.basename(path);
  const folder = isFolder(full);
  const known = partsOf("dependencies")
    .map((rules) => rules.roleOf?.(repo, path, folder))
    .find(Boolean);
  if (known) return known;
  if (!folder) return CACHE_FILE.test(name) ? "unrelated" : OUTPUT_FILE.test(name) ? "outputs" : "input";
  if (CACHE_FOLDER.test(name) || entryAt(join(full, ".git"))?.isFile() || isSkill(full)) return "unrelated";
  const isBesideSource = ["src", "source"].some((source) => isFolder(join(dirname(full), source)));
  if (OUTPUT_FOLDER.test(name) || (OUTPUT_BESIDE_SOURCE.test(name) && isBesideSource)) return "outputs";
  return name === "coverage" || existsSync(join(full, "CACHEDIR.TAG")) ? "unrelated" : "input";
}

function isSkill(folder: string): boolean {
  return existsSync(join(folder, "SKILL.md")) && existsSync(join(folder, "scripts/jit.mjs"));
}

function isInInstalledSkill(repo: string, path: string): boolean {
  const folder = /^(.*\/)?jit-review\//.exec(path)?.[0];
  return folder !== undefined && isSkill(join(repo, folder));
}
