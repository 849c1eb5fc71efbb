// The worker's part of stage 1: builds both trees, and stores what they tell of the review.

import { cleanEnv } from "../base/environment.ts";
import { hash } from "../base/hash.ts";
import { noVerdict } from "../base/stop.ts";
import { lastLines } from "../base/text.ts";
import { allOrThrow } from "../base/together.ts";
import { gitLine, gitList } from "../git/git.ts";
import { PrivateRepository } from "../git/private-repository.ts";
import { SIDES } from "../model/change.ts";
import { noteOn } from "../model/note.ts";
import type { Review, Scope, Started } from "../model/review.ts";
import { runInstall, runSetup } from "../runs/in-tree.ts";
import type { Worker } from "../runs/job-context.ts";
import { JobContext } from "../runs/job-context.ts";
import { followDeclared } from "../runs/routes.ts";
import { runnerNames } from "../runs/run-files.ts";
import { environmentOf } from "../runs/surroundings.ts";
import { placeOf, withTrees } from "../store/folder.ts";
import { store } from "../store/state.ts";
import { type Built, buildTrees, checkoutTime } from "../trees/build.ts";
import { needsSetup } from "../trees/installs.ts";
import { listOwnPackages } from "../trees/own-packages.ts";
import { isSealed, seal } from "../trees/reset.ts";
import { dependencyStamp } from "../trees/stamp.ts";
import { endStrays } from "../worker/groups.ts";
import { unusedLanguages } from "./unused-languages.ts";

export async function settleScope(started: Started, worker: Worker): Promise<Review> {
  const known = withTrees(started);
  if (known && isSealed(known.trees.diff)) return known;
  const { folder, repo, commits, test } = started;
  worker.progress("building the trees");
  // The checkout of a worker that was killed may still be going on.
  await endStrays(folder);
  const privateRepo = new PrivateRepository(started.repository, folder);
  const [path, own] = [privateRepo.path, privateRepo.own()];
  const unused = await unusedLanguages(started);
  const [{ built, ignored }, parentTree, changed] = await allOrThrow([
    buildTrees(
      { ...started, unusedLanguages: unused },
      SIDES.map((side) => ({ ...placeOf(started, side), commit: commits[side], side })),
    ),
    gitLine(path, ["rev-parse", `${commits.parent}^{tree}`], own),
    gitList(path, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", commits.parent, commits.diff], own),
  ]);
  const [parent, diff] = built as [Built, Built];
  const outputs = [...new Set([...parent.outputs, ...diff.outputs])];
  const declared = { command: test.command, cwd: test.cwd, outputs, build: started.build };
  const asked = [started.env, started.noNetwork, unused, parent.installs];
  const scope: Scope = {
    trees: { parent: parent.tree, diff: diff.tree },
    declared,
    changed,
    unusedLanguages: unused,
    packagesDiffer: built.some(({ installs }) => installs.some(({ replaces }) => replaces)),
    runners: runnerNames(followDeclared(diff.tree.path, declared, environmentOf(started, diff.tree))),
    leftOut: diff.leftOut.filter((each) => !changed.includes(each)),
    baselineKey: started.cache
      ? hash(JSON.stringify([repo, parentTree, declared, asked, dependencyStamp(repo, ignored, cleanEnv())]))
      : undefined,
    notes: [...parent.notes, ...diff.notes, ...noteOn("outside-path", started.outside)],
  };
  const job = new JobContext({ ...started, ...scope }, worker);
  for (const each of built) await finishTree(job, each);
  store(folder, "scope", scope);
  return withTrees(started) as Review;
}

/** Readies any new tree: runs its installs or `--setup`, and records the result as the state that every run starts from. */
export async function finishTree(job: JobContext, built: Built): Promise<void> {
  const { review } = job;
  for (const install of built.installs) {
    if (review.noInstalls) throw needsSetup(`The diff changes dependencies, so it needs ${install.shell}`);
    const exit = await job.stage("install", () => runInstall(job, built.tree, install));
    if (!exit) continue;
    const what = `The diff changes dependencies, and ${install.shell} failed for the ${built.tree.side}`;
    throw needsSetup(`${what}:\n${lastLines(exit.output)}`);
  }
  const failed = review.setup && (await job.stage("setup", () => runSetup(job, built.tree)));
  if (failed)
    throw noVerdict(
      "setup-failed",
      `--setup failed in ${built.tree.path}:\n${lastLines(failed.output)}`,
      "Mend that command, then start again.",
    );
  if (review.setup || built.installs.length > 0) await listOwnPackages(built.tree);
  seal(built, checkoutTime(review), review.changed);
}
