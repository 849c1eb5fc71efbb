// The worker's part of stage 1: builds both trees, and stores what they tell of the review.

import { join } from "node:path";
import { cleanEnv } from "../base/environment.ts";
import { replaceFile } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import { count } from "../base/text.ts";
import { gitLine } from "../git/git.ts";
import { PrivateRepository } from "../git/private-repository.ts";
import { namesDependencies } from "../languages/file-roles.ts";
import { partsOf } from "../languages/list.ts";
import { SIDES, type Side } from "../model/change.ts";
import type { Review, Scope, Started } from "../model/review.ts";
import { runnerNames } from "../runs/run-files.ts";
import { treeFolder } from "../store/folder.ts";
import { store } from "../store/state.ts";
import { type Built, buildTrees } from "../trees/build.ts";
import { dependencyStamp } from "../trees/stamp.ts";
import { endStrays } from "../worker/groups.ts";
import { progressFile } from "../worker/job.ts";

export async function settleScope(started: Started): Promise<Review> {
  const { folder, repo, commits, test } = started;
  replaceFile(progressFile(folder), "building the trees");
  // The checkout of a worker that was killed may still be going on.
  await endStrays(folder);
  const privateRepo = new PrivateRepository(started.repository, folder);
  const orders = SIDES.map((side) => ({ commit: commits[side], path: treeFolder(started, side) }));
  const [{ built, ignored }, parentTree] = await Promise.all([
    buildTrees(privateRepo, orders, Boolean(started.setup)),
    gitLine(privateRepo.path, ["rev-parse", `${commits.parent}^{tree}`], privateRepo.own()),
  ]);
  const [parent, diff] = built as [Built, Built];
  const declared = {
    command: test.command,
    cwd: test.cwd,
    outputs: [...new Set([...parent.outputs, ...diff.outputs])],
  };
  const scope: Scope = {
    trees: { parent: parent.tree, diff: diff.tree },
    declared,
    runners: runnerNames(diff.tree.path, declared),
    baselineKey: started.cache
      ? hash(JSON.stringify([repo, parentTree, declared, dependencyStamp(repo, ignored, cleanEnv())]))
      : undefined,
    notes: [...new Set([...parent.notes, ...diff.notes, ...scopeNotes({ parent, diff }, started)])],
  };
  store(folder, "scope", scope);
  return { ...started, ...scope };
}

function scopeNotes(built: Record<Side, Built>, { files, outside, setup }: Started): string[] {
  const changed = [...files.map((file) => file.path), ...outside];
  const notes: string[] = [];
  const manifests = changed.filter((path) => mayChangeDependencies(built.parent.tree.path, built.diff.tree.path, path));
  if (manifests.length > 0 && !setup) {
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

function mayChangeDependencies(parent: string, diff: string, path: string): boolean {
  return (
    namesDependencies(path) &&
    !partsOf("dependencies").some((rules) => rules.keepsDependencies?.(join(parent, path), join(diff, path)))
  );
}
