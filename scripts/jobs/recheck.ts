// Runs the catching tests and the project's suite on a snapshot of the working tree as it is now.

import { hashFiles } from "../base/hash.ts";
import { oneLine } from "../base/text.ts";
import { runUntilFailing } from "../evidence/reruns.ts";
import { runSuite } from "../evidence/suite-result.ts";
import { openPrivateRepository } from "../git/private-repository.ts";
import type { State } from "../model/history.ts";
import { watchedFiles, withDowngrades, withRecheck } from "../model/history.ts";
import type { Note } from "../model/note.ts";
import type { Outcome } from "../model/outcome.ts";
import type { SuiteOnDiff, Tree } from "../model/review.ts";
import { isCatch } from "../model/verdict.ts";
import type { JobContext } from "../runs/job-context.ts";
import { watchCheckout } from "../runs/surroundings.ts";
import { placeOf } from "../store/folder.ts";
import { store } from "../store/state.ts";
import type { VerifiedTest } from "../store/verified.ts";
import { verifiedTests } from "../store/verified.ts";
import type { Built } from "../trees/build.ts";
import { buildTrees, removeTree } from "../trees/build.ts";
import { finishTree } from "./scope.ts";
import { trackCatches } from "./verify/history.ts";

export async function recheckJob(job: JobContext): Promise<Note[]> {
  const { review } = job;
  const catches = verifiedTests(review).filter((test) => isCatch(test.result));
  const before = trackCatches(review, catches);
  const now = hashFiles(review.repo, watchedFiles(before));
  const warnings = await watchCheckout(review);
  const tree = await workingTree(job);

  let history = withDowngrades(before, now);
  const files = { ...now, ...hashFiles(review.repo, review.changed) };
  const suite = await job.stage("recheck", async () => {
    const outcomes = await runUntilFailing(
      job,
      tree,
      catches.map(({ check }) => check),
    );
    for (const test of catches)
      history = withRecheck(history, test.name, ...conclude(test, outcomes.get(test.check) ?? []), now);
    return review.suite && runSuite(job, tree);
  });
  const { failure, ...result } = suite ?? {};
  store(review.folder, "history", {
    ...history,
    recheck: job.stages.recheck,
    workingTree: { files, suite: suite && (result as SuiteOnDiff) },
  });
  removeTree(tree);
  const red: Note[] = failure ? [{ code: "suite-red-after-fix", message: failure.message }] : [];
  return [...red, ...(await warnings())];
}

async function workingTree(job: JobContext): Promise<Tree> {
  const { review } = job;
  const privateRepo = await openPrivateRepository(review.repo, review.folder);
  privateRepo.copyIndex();
  const commit = await privateRepo.commitWorkingTree(review.trees.parent.commit);
  const [built] = (await buildTrees(review, [{ ...placeOf(review, "fix"), commit, side: "diff" }])).built as [Built];
  await finishTree(job, built);
  return built.tree;
}

function conclude({ name, result, should }: VerifiedTest, outcomes: Outcome[]): [State, string] {
  const last = outcomes.at(-1) as Outcome;
  if (last.status === "passed")
    return ["fixed", `passes on the working tree, and fails on the diff: ${oneLine(result.failure?.message ?? "")}`];
  if (last.status === "failed" && should && last.failure.message !== result.failure?.message)
    return [
      "needs_review",
      `has another result now; if it is right (${oneLine(should)}), judge ${name} intended. Against the parent: ${oneLine(last.failure.message)}`,
    ];
  if (last.status === "failed") {
    const how = outcomes.length > 1 ? "fails now and then" : "still fails";
    return ["confirmed", `${how} on the working tree: ${oneLine(last.failure.message)}`];
  }
  return [
    "needs_review",
    `did not run on the working tree: ${last.status === "absent" ? last.reason : "it was skipped"}`,
  ];
}
