// Lends the user's `node_modules` to a tree: private copies, with the project's own packages re-pointed.

import { existsSync } from "node:fs";
import { basename, dirname, join, posix, relative, resolve, sep } from "node:path";
import { isInside, realPath } from "../../../base/authority.ts";
import { ancestorsOf, entriesOf, entryAt, isFolder } from "../../../base/disk.ts";
import { link, makeFolder, remove } from "../../../base/files.ts";
import { type Lending, type NewTree, type PackageCopier, tracks } from "../../lending.ts";
import type { EnvChanges } from "../../relocation.ts";
import { copyMoved, type Moves, movePath } from "../../relocation.ts";
import { manifestIn } from "../scripts/packages.ts";
import { CACHE, nameAt, packagesIn, STORE } from "./installed-packages.ts";

/** One of the user's `node_modules`, by its real path, and where it goes. */
interface Loan {
  from: string;
  to: string;
  /** The folder that it was installed for, when that is another checkout than the user's. */
  home?: string;
}

interface Layout {
  packages: PackageCopier;
  moves: Moves;
  /** Packages of the project that the installer copied rather than linked: their folders in the tree, by name. */
  local: Map<string, string>;
}

export const isModules = (path: string): boolean => posix.basename(path) === "node_modules";

const SCRIPT = /\.[cm]?[jt]sx?$|(^|\/)package\.json$/;

/** Through a hard link, a write would reach the store, and with it every install of the user's. */
const PNPM_COPIES = {
  npm_config_package_import_method: "clone-or-copy",
  pnpm_config_package_import_method: "clone-or-copy",
};

export function lendModules(newTree: Lending): EnvChanges {
  const { repo, tree, tracked, lends } = newTree;
  const projects = tracked
    .filter((path) => /(^|\/)package\.json$/.test(path) && !path.includes("node_modules/"))
    .map(posix.dirname);
  // A `node_modules` that is a link escapes the usual ignore rule, and may have been checked out as that link.
  const paths = new Set([
    ...newTree.installed.filter(isModules),
    ...[".", ...projects].map((path) => posix.join(path, "node_modules")),
  ]);
  for (const path of paths) if (entryAt(join(tree, path))?.isSymbolicLink()) remove(join(tree, path));
  if (!lends)
    return tracks(newTree, /(^|\/)pnpm-lock\.yaml$/)
      ? PNPM_COPIES
      : { YARN_NM_MODE: tracks(newTree, /(^|\/)\.yarnrc\.yml$/) ? "classic" : null };

  const above = tracked.some((path) => SCRIPT.test(path)) ? ancestorsOf(repo) : [];
  const loans = [
    ...[...paths].map((path) => loanOf(newTree, join(repo, path), path)),
    ...above.map((folder) => loanOf(newTree, join(folder, "node_modules"), "node_modules")),
  ].filter(({ from }) => isFolder(from));
  const layout = layOut(newTree, loans, projects);
  for (const { from, to } of loans) {
    newTree.packages.borrow(from);
    mirror(from, to, layout);
  }
  // pnpm would see that the folder has moved, and install again before it runs a script.
  return loans.some(({ from }) => existsSync(join(from, ".modules.yaml")))
    ? { npm_config_verify_deps_before_run: "false", pnpm_config_verify_deps_before_run: "false" }
    : {};
}

function loanOf({ repo, tree }: NewTree, folder: string, path: string): Loan {
  const from = realPath(folder);
  const home = resolve(from, "../".repeat(path.split("/").length));
  return { from, to: join(tree, path), home: home === repo ? undefined : home };
}

function layOut({ repo, tree, packages }: Lending, loans: Loan[], projects: string[]): Layout {
  const moves: Moves = [[repo, tree], ...loans.filter(({ home }) => home).map(({ from, to }): Moves[0] => [from, to])];
  const local = copiedProjects(tree, projects);
  for (const { from, home } of loans) {
    for (const { path } of visibleLinks(from)) {
      const target = realPath(path);
      if (relative(repo, target).split(sep).includes("node_modules")) continue;
      const twin = home && isInside(home, target) ? join(tree, relative(home, target)) : undefined;
      if (!twin || isInside(repo, target) || !manifestIn(twin).name) continue;
      if (manifestIn(twin).name === manifestIn(target).name) moves.push([target, twin]);
    }
  }
  return { packages, moves, local };
}

/** The links that any package can import through: the folder's own, and those that a store hoists. */
function visibleLinks(folder: string): { path: string }[] {
  const stores = entriesOf(folder).filter(({ name }) => STORE.test(name));
  const folders = [folder, ...stores.map(({ name }) => join(folder, name, "node_modules"))];
  return folders.flatMap(packagesIn).filter(({ isLink }) => isLink);
}

/** `file:` dependencies on folders of the tree. pnpm, Yarn and bun install a snapshot of those. */
function copiedProjects(tree: string, projects: string[]): Map<string, string> {
  const local = new Map<string, string>();
  for (const project of projects) {
    const { dependencies, devDependencies, optionalDependencies } = manifestIn(join(tree, project));
    for (const [name, range] of Object.entries({ ...dependencies, ...devDependencies, ...optionalDependencies })) {
      if (!String(range).startsWith("file:")) continue;
      const folder = resolve(tree, project, range.slice("file:".length));
      if (isInside(tree, folder) && manifestIn(folder).name === name) local.set(name, folder);
    }
  }
  return local;
}

/** What is there already stays: tracked files, and packages from a nearer `node_modules`. */
function mirror(from: string, to: string, layout: Layout): void {
  const present = new Map(entriesOf(to).map((entry) => [entry.name, entry]));
  const inStore = STORE.test(basename(from));
  makeFolder(to);
  for (const entry of entriesOf(from)) {
    const { name } = entry;
    const [source, destination] = [join(from, name), join(to, name)];
    const holdsPackages =
      name === ".bin" || name === "node_modules" || STORE.test(name) || (!inStore && name[0] === "@");
    if (CACHE.test(name) || (present.has(name) && !(holdsPackages && present.get(name)?.isDirectory()))) continue;
    const project = layout.local.get(nameAt(source));
    if (entry.isSymbolicLink()) link(movePath(layout.moves, targetOf(source, layout)), destination);
    else if (entry.isFile()) copyMoved(basename(from) === ".bin" ? layout.moves : [], source, destination);
    else if (!entry.isDirectory()) continue;
    else if (holdsPackages) mirror(source, destination, layout);
    else if (project) link(project, destination);
    else lendPackage(source, destination, layout);
  }
}

/** A link to a snapshot of one of the project's packages goes to that package instead. */
function targetOf(path: string, { local }: Layout): string {
  return (basename(dirname(path)) !== ".bin" && local.get(nameAt(path))) || realPath(path);
}

function lendPackage(from: string, to: string, layout: Layout): void {
  const skip = entryAt(join(from, "node_modules"))?.isDirectory() ? "node_modules" : undefined;
  layout.packages.copy(from, to, skip);
  if (skip) mirror(join(from, skip), join(to, skip), layout);
}
