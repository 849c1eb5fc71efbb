// Builds both trees, and gathers all that later steps need to know of the review.

import { basename, join } from "node:path";
import { readJson } from "../../guard/read.ts";
import { count } from "../../render/text.ts";
import type { FileDiff, Side } from "../../repo/change.ts";
import { isLockfile, isManifest } from "../../repo/file-roles.ts";
import { gitLine } from "../../repo/git.ts";
import { listIgnored } from "../../repo/repository.ts";
import type { Vault } from "../../repo/snapshot.ts";
import { hash, hashFiles } from "../../review/hash.ts";
import type { ReviewedFile, Scope } from "../../review/state.ts";
import { cleanEnv } from "../../runners/environment.ts";
import { runnerNames } from "../../runners/index.ts";
import { type Built, buildTrees } from "../../trees/build.ts";
import { dependencyStamp } from "../../trees/dependencies.ts";
import type { Request, StartOptions } from "../start.ts";

export async function settleScope(
  vault: Vault,
  { folder, id }: { folder: string; id: string },
  { target, paths, files, outside, command }: Request,
  options: StartOptions,
): Promise<{ scope: Scope; tracked: string[] }> {
  const { root } = vault.repository;
  const [ignored, parentTree] = await Promise.all([
    listIgnored(root),
    gitLine(vault.path, ["rev-parse", `${target.parent}^{tree}`], vault.own()),
  ]);
  const orders = (["parent", "diff"] as const).map((side) => ({
    commit: target[side],
    path: join(folder, `jit-${side}-${id}`),
  }));
  const [parent, diff] = (await buildTrees(vault, orders, ignored, Boolean(options.setup))) as [Built, Built];
  const declared = {
    command: command.command,
    cwd: command.cwd,
    outputs: [...new Set([...parent.outputs, ...diff.outputs])],
  };
  const changed = files.map((file) => file.path);
  // What `--setup` installs is not known beforehand, so such a baseline is never reused.
  const cacheable = options.cache && !options.setup;
  const scope: Scope = {
    target: target.name,
    committed: target.committed,
    paths,
    trees: { parent: parent.tree, diff: diff.tree },
    files: files.map(reviewed),
    outside,
    declared,
    commandSource: command.source,
    runners: runnerNames(diff.tree.path, declared),
    setup: options.setup,
    timeoutSeconds: options.timeout,
    allowRed: Boolean(options.allowRedBaseline),
    baselineKey: cacheable
      ? hash(JSON.stringify([root, parentTree, declared, dependencyStamp(root, ignored, cleanEnv())]))
      : undefined,
    hashes: hashFiles(root, changed),
    notes: [
      ...new Set([
        ...parent.notes,
        ...diff.notes,
        ...scopeNotes({ parent, diff }, [...changed, ...outside], outside, options),
      ]),
    ],
  };
  return { scope, tracked: diff.tracked };
}

function reviewed({ hunks, ...file }: FileDiff): ReviewedFile {
  return {
    ...file,
    spans: hunks.map((hunk) => ({
      parent: [hunk.parentLine, hunk.removed.length],
      diff: [hunk.diffLine, hunk.added.length],
    })),
  };
}

function scopeNotes(built: Record<Side, Built>, changed: string[], outside: string[], options: StartOptions): string[] {
  const notes: string[] = [];
  const manifests = changed.filter((path) => mayChangeDependencies(built.parent.tree.path, built.diff.tree.path, path));
  if (manifests.length > 0 && !options.setup) {
    notes.push(
      `The diff may change dependencies (${manifests.slice(0, 3).join(", ")}), but both sides ran on the installed dependencies. ` +
        "A review started with --setup CMD installs each side's own.",
    );
  }
  if (outside.length > 0) {
    notes.push(
      `--path left ${count(outside.length, "changed file")} out of the review; the diff tree still holds those changes.`,
    );
  }
  return notes;
}

/** A package.json changes with each release, so its fields are compared. Other manifests are taken at their word. */
function mayChangeDependencies(parent: string, diff: string, path: string): boolean {
  if (basename(path) !== "package.json") return isManifest(path) || isLockfile(path);
  const dependenciesIn = (tree: string): string => {
    const fields = Object.entries(readJson<object>(join(tree, path)) ?? {});
    return JSON.stringify(
      fields.filter(([name]) => /ependencies|^(overrides|resolutions|pnpm|workspaces)$/.test(name)),
    );
  };
  return dependenciesIn(parent) !== dependenciesIn(diff);
}
