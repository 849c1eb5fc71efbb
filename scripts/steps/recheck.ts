// Runs the catching tests on a snapshot of the working tree as it is now, to see whether a fix holds.

import { remove } from "../base/files.ts";
import { hashFiles } from "../base/hash.ts";
import { oneLine } from "../base/text.ts";
import { openPrivateRepository } from "../git/private-repository.ts";
import { watchFiles } from "../git/watch.ts";
import { runSetup } from "../jobs/baseline.ts";
import { NO_HISTORY, type State, watchedFiles, withDowngrades, withRecheck } from "../model/history.ts";
import type { Outcome } from "../model/outcome.ts";
import type { Tree } from "../model/review.ts";
import { RERUNS } from "../model/steadiness.ts";
import { openReview, treeFolder } from "../store/folder.ts";
import { load, store } from "../store/state.ts";
import { requireResults, type VerifiedTest, verifiedTests } from "../store/verified.ts";
import { type Built, buildTrees } from "../trees/build.ts";
import { awaitJob, deadlineOf } from "../worker/await.ts";
import type { Lab, Ran } from "../worker/lab.ts";
import { currentHistory, statusOutput } from "./status.ts";
import type { Output, Waiting } from "./step.ts";

export async function recheck(path: string, options: Waiting): Promise<Output> {
  const review = openReview(path);
  const { planHash } = requireResults(review);
  const notes = await awaitJob<string[]>(review.folder, "recheck", { planHash }, deadlineOf(options));
  return statusOutput(review, currentHistory(review), notes);
}

export async function recheckJob(lab: Lab): Promise<string[]> {
  const { review } = lab;
  const catches = verifiedTests(requireResults(review)).filter((test) => test.result.verdict === "catching");
  if (catches.length === 0) return [];
  const before = load(review.folder, "history") ?? NO_HISTORY;
  const now = hashFiles(review.repo, watchedFiles(before));
  const warnings = await watchFiles(review.repo);
  const tree = await workingTree(lab);

  let history = withDowngrades(before, now);
  await lab.stage("recheck", async () => {
    for (const test of catches) {
      const outcomes: Outcome[] = [];
      // A fix has to hold as often as the catch did. One failure is enough to say that it does not.
      while (outcomes.length <= RERUNS && (outcomes.at(-1)?.status ?? "passed") === "passed") {
        outcomes.push(((await lab.run(tree, [test])).get(test.name) as Ran).outcome);
      }
      history = withRecheck(history, test.name, ...conclude(test, outcomes), now);
    }
  });
  store(review.folder, "history", { ...history, recheck: lab.stages.recheck });
  remove(tree.path);
  return warnings();
}

async function workingTree(lab: Lab): Promise<Tree> {
  const { repo, folder, trees, setup } = lab.review;
  const privateRepo = await openPrivateRepository(repo, folder);
  privateRepo.copyIndex();
  await privateRepo.indexTree();
  const commit = await privateRepo.commit(await privateRepo.workingTree(), trees.parent.commit);
  const order = { commit, path: treeFolder(lab.review, "fix") };
  const [{ tree }] = (await buildTrees(privateRepo, [order], Boolean(setup))).built as [Built];
  await runSetup(lab, tree);
  return tree;
}

function conclude({ result }: VerifiedTest, outcomes: Outcome[]): [State, string] {
  const last = outcomes.at(-1) as Outcome;
  if (last.status === "passed")
    return ["fixed", `passes on the working tree, and fails on the diff: ${oneLine(result.failure?.message ?? "")}`];
  if (last.status === "failed") {
    const how = outcomes.length > 1 ? "fails now and then" : "still fails";
    return ["confirmed", `${how} on the working tree: ${oneLine(last.failure.message)}`];
  }
  return [
    "needs_review",
    `did not run on the working tree: ${last.status === "absent" ? last.reason : "it was skipped"}`,
  ];
}
