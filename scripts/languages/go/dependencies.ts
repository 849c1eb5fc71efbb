// Keeps the build cache usable from a tree, and points a workspace above the repository at it.

import { accessSync, closeSync, constants, existsSync, openSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { isInside, realPath } from "../../base/authority.ts";
import { ancestorsOf } from "../../base/disk.ts";
import { copy, writeFile } from "../../base/files.ts";
import { readText } from "../../base/read.ts";
import type { DependencyRules, NewTree } from "../lending.ts";
import { tracks } from "../lending.ts";
import type { EnvChanges } from "../relocation.ts";
import { movePath } from "../relocation.ts";

/** A folder in `go.work`: after `use` or `=>`, or alone on a line of a block. */
const WORK_PATH = /(^[ \t]*(?:use[ \t]+)?|=>[ \t]*)(?:"([./][^"\n]*)"|(\.[^\s)]*|\/[^/\s][^\s)]*))/gm;

/** Go's build cache is keyed by content, so it is shared wherever it can be written. */
function goCache({ repo, store, env }: NewTree): EnvChanges {
  const home = env.HOME ?? homedir();
  const caches = process.platform === "darwin" ? join(home, "Library/Caches") : join(home, ".cache");
  const cache = env.GOCACHE || join(env.LOCALAPPDATA ?? env.XDG_CACHE_HOME ?? caches, "go-build");
  return isWritable(cache) && !isInside(repo, cache) ? {} : { GOCACHE: join(store, "go-build") };
}

function isWritable(path: string): boolean {
  try {
    accessSync([path, ...ancestorsOf(path)].find((each) => existsSync(each)) ?? path, constants.W_OK | constants.X_OK);
    // Landlock sandboxes answer yes above, and refuse only when a file is opened. Nothing is written.
    if (existsSync(join(path, "README"))) closeSync(openSync(join(path, "README"), "r+"));
    return true;
  } catch {
    return false;
  }
}

/** A `go.work` outside the repository names the user's checkout, so the tree gets a copy that names the tree. */
function outerGoWorkspace({ repo, tree, store, env }: NewTree): EnvChanges {
  const above = [repo, ...ancestorsOf(repo)].map((folder) => join(folder, "go.work"));
  const file = env.GOWORK || above.find((path) => existsSync(path));
  if (!file || !isAbsolute(file) || isInside(repo, realPath(file))) return {};
  let usesRepo = false;
  const text = (readText(file) ?? "").replace(WORK_PATH, (_, before: string, quoted?: string, bare?: string) => {
    const path = realPath(resolve(dirname(file), quoted ?? bare ?? ""));
    usesRepo ||= isInside(repo, path);
    return before + JSON.stringify(movePath([[repo, tree]], path));
  });
  if (!usesRepo) return {};
  const own = join(store, "go.work");
  writeFile(own, text);
  if (existsSync(`${file}.sum`)) copy(`${file}.sum`, `${own}.sum`);
  return { GOWORK: own };
}

export const dependencies: DependencyRules = {
  localSettings: /(^|\/)go\.work$/,
  neighbours: { "go.mod": /=>\s*"?(\.\.[^\s"]*)/g, "go.work": /[\s"](\.\.[^\s")]*)/g },
  lend: (newTree) => (tracks(newTree, /(^|\/)go\.mod$/) ? { ...goCache(newTree), ...outerGoWorkspace(newTree) } : {}),
  installer: {
    files: /(^|\/)go\.mod$/,
    lockfiles: /^go\.mod$/,
    dependenciesIn: (_, text) => text.match(/\S+ v\d\S*/g),
    isInstalledIn: () => false,
    // Unlike `go mod download`, this heeds `vendor`, and fetches only what the tests import.
    command: () => "go list -deps -test ./...",
  },
  programs: ["go"],
  variables: /^(GO[A-Z]+|CGO_.*)$/,
};
