// The search for leads: runs the project's own tests on the diff, the nearest first, while the agent reads the brief.

import { asStop } from "../base/stop.ts";
import type { Candidate, Failing } from "../evidence/failing-checks.ts";
import { confirm, explain, tryCandidates } from "../evidence/failing-checks.ts";
import { readImportGraph } from "../evidence/import-graph.ts";
import { findBrokenInterfaces } from "../evidence/interfaces.ts";
import { testsNear } from "../evidence/related-tests.ts";
import { oldTests, suiteTest, wholeSuite } from "../evidence/suite.ts";
import { PrivateRepository } from "../git/private-repository.ts";
import type { Lead, Leads } from "../model/lead.ts";
import { standingLeads } from "../model/lead.ts";
import { runCheck } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import { inSuite } from "../runs/selection.ts";
import { watchCheckout } from "../runs/surroundings.ts";
import { suiteLimitMs } from "../runs/time-limits.ts";
import { rememberedFindings } from "../store/cache.ts";
import { changeLeads, loadLeads } from "../store/leads.ts";
import { load } from "../store/state.ts";
import { resetUnlessKnown } from "../trees/reset.ts";
import { replay } from "./replay.ts";

/** The related tests that run first, in the hope of being done when `start` returns. */
const NEAREST = 6;
const MAX_RELATED = 40;
const WHOLE_SUITE_MS = 60_000;
/** Such a suite goes before replay, since it needs no judging. */
const QUICK_SUITE_MS = 3000;

/** The review does not depend on leads, so trouble here is a note and no stop. */
export async function leadsJob(job: JobContext): Promise<true> {
  const publish = (change: Partial<Leads>): void =>
    changeLeads(job.review.folder, (all) => Object.assign(all, change, { notes: job.notes, cost: job.stages.leads }));
  const suite = await findLeads(job, () => publish({ found: "quick" })).catch((error: unknown) => {
    const { code, message } = asStop(error).detail;
    if (code === "disk-full") throw error;
    job.notes.push({ code: "leads-failed", message });
    return undefined;
  });
  publish({ found: "all", suite });
  return true;
}

/** Returns how much of the suite ran. */
async function findLeads(job: JobContext, onQuickOnes: () => void): Promise<Leads["suite"]> {
  const { review } = job;
  const { folder, trees } = review;

  await resetUnlessKnown(trees.diff);
  const followed = job.followed(trees.diff);
  const changes = await watchCheckout(review);
  const graph =
    review.suite &&
    (await readImportGraph(new PrivateRepository(review.repository, folder), review.commits, review.files));
  const near = graph
    ? testsNear(
        graph,
        review.files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : path)),
      )
    : [];
  const related = inSuite(followed, near).slice(0, MAX_RELATED);
  const asSuiteTests = (paths: string[]): Candidate[] => paths.map((path) => suiteTest(review, path));
  const old = review.suite ? oldTests(review, followed, related.slice(0, NEAREST)) : [];
  const earlier = rememberedFindings(review)
    .filter(({ check }) => !check.api)
    .map((each): Candidate => ({ ...each, kind: "earlier" }));

  const search = (...lists: Candidate[][]): Promise<Failing[]> =>
    job.stage("leads", async () => {
      const found: Failing[] = [];
      for (const candidates of lists) found.push(...(await tryCandidates(job, candidates)));
      await explain(job, found);
      return found;
    });
  const settle = (found: Failing[]): Promise<void> => job.stage("leads", () => confirm(job, found));

  // A new test has no control to show that the tree lacks a build, so it waits for the baseline to tell.
  const nearest = asSuiteTests(related.slice(0, NEAREST));
  const waits = nearest.filter(({ check }) => check.isNew && job.mayLackSomething());
  const quick = [nearest.filter((each) => !waits.includes(each)), old.filter(({ check }) => check.path), earlier];
  const first = await search(...quick);
  onQuickOnes();

  let compared: Promise<void> | undefined;
  const compareSides = (): Promise<void> => {
    compared ??= job.stage("leads", async () => {
      if (graph) await replay(job, graph, related);
      await findBrokenInterfaces(job);
    });
    return compared;
  };
  // The wait for the baseline is time to spare.
  if (!load(folder, "baseline") && !job.mayLackSomething()) await compareSides();
  const lacked = await job.awaitBaseline();
  const { baseline } = job;
  await settle(first);
  if (baseline && !baseline.obstacle) {
    await settle(await (lacked ? search(...quick, waits) : search(waits)));
    if (baseline.ms > QUICK_SUITE_MS) await compareSides();
  }
  const isWhole =
    baseline?.status === "green" && (review.suite === "whole" || (review.suite && baseline.ms < WHOLE_SUITE_MS));
  if (isWhole) {
    await settle(await searchWholeSuite(job, search));
    await settle(await search(old.filter(({ check }) => !check.path)));
  } else if (review.suite && baseline && !baseline.obstacle) {
    await settle(await search(asSuiteTests(related.slice(NEAREST))));
    job.notes.push({
      code: "suite-not-run",
      ran: related,
      baselineMs: baseline.status === "green" ? baseline.ms : undefined,
    });
  }
  if (baseline && !baseline.obstacle) await compareSides();
  if (!review.suite) job.notes.push({ code: "suite-off" });
  job.notes.push(...(await changes()));
  return isWhole ? "whole" : review.suite && "related";
}

/** The files that the output blames are leads. Where none fails by itself, the command as a whole is one. */
async function searchWholeSuite(
  job: JobContext,
  search: (candidates: Candidate[]) => Promise<Failing[]>,
): Promise<Failing[]> {
  const { review } = job;
  const whole = wholeSuite(review);
  const { outcome } = await job.stage("leads", () =>
    runCheck(job, review.trees.diff, { ...whole.check, name: "suite" }, { limitMs: suiteLimitMs(review) }),
  );
  if (outcome.status !== "failed") return [];
  const suiteLeads = (): Lead[] => loadLeads(review.folder).leads.filter(({ kind }) => kind === "suite");
  const files = [...new Set(outcome.failure.files)].filter(
    (path) => !suiteLeads().some(({ check }) => check.path === path),
  );
  const found = await search(files.map((path) => suiteTest(review, path)));
  return standingLeads(suiteLeads()).length > 0 ? found : search([whole]);
}
