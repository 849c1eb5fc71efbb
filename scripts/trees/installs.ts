// Finds the installs that a tree needs, where the diff changes dependencies and the user's packages are not this side's.

import { join, posix } from "node:path";
import { isFolder } from "../base/disk.ts";
import { Stop } from "../base/stop.ts";
import { listed } from "../base/text.ts";
import { git, gitList } from "../git/git.ts";
import type { PrivateRepository } from "../git/private-repository.ts";
import type { Installer, NewTree } from "../languages/lending.ts";
import { LANGUAGES } from "../languages/list.ts";
import { IN_PACKAGES, SAMPLES } from "../languages/tool-names.ts";
import type { Build, Started } from "../model/review.ts";
import { isUnder, survey } from "./survey.ts";

export interface Install extends Build {
  /** The language whose packages it brings in place of the user's. Absent where it only fetches. */
  replaces?: string;
}

/** A manifest or lockfile, as this tree and another side have it. */
interface Change {
  path: string;
  own: string;
  other: string;
}

export function needsSetup(message: string): Stop {
  return new Stop("needsDecision", {
    code: "dependencies-changed",
    message,
    hint: "Start again with --setup and the project's install command, so that each side gets its own packages.",
  });
}

export async function installsFor(
  review: Started,
  privateRepo: PrivateRepository,
  commit: string,
  newTree: NewTree,
): Promise<Install[]> {
  const [folder, options] = [privateRepo.path, privateRepo.own({ accept: [128] })];
  const read = (revision: string, path: string): Promise<string> =>
    git(folder, ["cat-file", "blob", `${revision}:${path}`], options);
  const matters = (path: string): boolean =>
    isFolder(join(newTree.tree, path, "..")) && `${review.test.cwd}/`.startsWith(SAMPLES.exec(path)?.[0] ?? "");
  const found = new Map<string, Install>();
  for (const other of Object.values(review.commits).filter((each) => each !== commit)) {
    const args = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", commit, other];
    const paths = await gitList(folder, args, privateRepo.own());
    for (const { name, dependencies: { installer } = {} } of LANGUAGES) {
      if (!installer || newTree.notLent.includes(name)) continue;
      const changes: Change[] = [];
      for (const path of paths.filter((each) => installer.files.test(each) && matters(each))) {
        const change = { path, own: await read(commit, path), other: await read(other, path) };
        if (differs(installer, change)) changes.push(change);
      }
      for (const install of changes.length > 0 ? installsOf(installer, changes, newTree, review.test.cwd) : [])
        found.set(`${name} ${install.cwd}`, { ...install, replaces: installer.installed && name });
    }
  }
  return [...found.values()];
}

function differs(installer: Installer, { path, own, other }: Change, installed: Set<string> = new Set()): boolean {
  const name = posix.basename(path);
  const [ours, theirs] = [own, other]
    .map((text) => (installed.size > 0 && installer.withoutMetBounds?.(name, text, installed)) || text)
    .map((text) => JSON.stringify(installer.dependenciesIn(name, text)));
  return ours !== theirs;
}

function installsOf(installer: Installer, all: Change[], newTree: NewTree, cwd: string): Build[] {
  const { repo, tree, tracked } = newTree;
  const isLockfile = (path: string): boolean => installer.lockfiles.test(posix.basename(path));
  const lockfiles = tracked.filter((path) => isLockfile(path) && !IN_PACKAGES.test(path));
  const covers = (lockfile: string, path: string): boolean =>
    !lockfile.includes("/") || isUnder(new Set([posix.dirname(lockfile)]), path || ".");
  const lockfileOf = (path: string): string | undefined =>
    lockfiles.filter((each) => covers(each, path)).sort((a, b) => b.lastIndexOf("/") - a.lastIndexOf("/"))[0];
  const hasInstall = (lockfile: string): boolean | undefined => installer.isInstalledIn(join(repo, lockfile, ".."));
  // A project apart, which the user never installed, is none that their tests use.
  const used = all.filter(({ path }) => {
    const lockfile = lockfileOf(path);
    return !lockfile || covers(lockfile, cwd) || hasInstall(lockfile) !== false;
  });
  if (used.length === 0) return [];
  const installed = new Set(installer.installed?.(newTree, survey(repo, newTree.ignored).installed));
  const changes = used.filter((change) => differs(installer, change, installed));
  const changed = new Set(changes.map(({ path }) => lockfileOf(path)));
  const isServed = (lockfile: string | undefined): boolean => {
    const change = changes.find(({ path }) => path === lockfile);
    return change !== undefined && isInstalled(installer, change, installed);
  };
  if ([...changed].every(isServed)) return [];

  // None of the language's packages are lent then, so its other projects are installed too.
  const others = lockfiles.filter((each) => each === lockfileOf(each) && hasInstall(each));
  return [...new Set([...changed, ...others])].flatMap((lockfile) => {
    if (!lockfile && !installer.installed) return [];
    const shell = lockfile && installer.command(join(tree, lockfile), installed);
    if (shell) return { shell, cwd: posix.dirname(lockfile) };
    const paths = listed(changes.map(({ path }) => path));
    throw needsSetup(`The diff changes dependencies (${paths}), and no lockfile here says how to install each side's.`);
  });
}

/** Whether, of the versions in which the lockfiles differ, all of this side's are installed and none of the other's. */
function isInstalled(installer: Installer, { path, own, other }: Change, installed: Set<string>): boolean {
  const [ours, theirs] = [own, other].map((text) => new Set(installer.pinnedIn?.(posix.basename(path), text)));
  const differing = [...(ours ?? []), ...(theirs ?? [])].filter((pin) => ours?.has(pin) !== theirs?.has(pin));
  return installed.size > 0 && differing.length > 0 && differing.every((pin) => installed.has(pin) === ours?.has(pin));
}
