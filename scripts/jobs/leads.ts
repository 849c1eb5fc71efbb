// The search for leads: runs the project's own tests on the diff, the nearest first, while the agent reads the brief.

import { hash } from "../base/hash.ts";
import { asStop } from "../base/stop.ts";
import type { Candidate, Failing } from "../evidence/failing-checks.ts";
import { confirm, explain, isNew, suiteOptions, tryCandidates } from "../evidence/failing-checks.ts";
import { graphOf } from "../evidence/import-graph.ts";
import { findBrokenInterfaces } from "../evidence/interfaces.ts";
import { proveLeads } from "../evidence/prove-leads.ts";
import { testsNear } from "../evidence/related-tests.ts";
import { oldTests, suiteTest } from "../evidence/suite.ts";
import { contentOf, fileOf } from "../model/check.ts";
import type { LeadKind, Leads } from "../model/lead.ts";
import type { Review } from "../model/review.ts";
import { runChecks } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import { PRIORITY } from "../runs/scheduler.ts";
import { inSuite } from "../runs/selection.ts";
import { watchCheckout } from "../runs/surroundings.ts";
import { rememberedFindings } from "../store/cache.ts";
import { changeLeads, loadLeads } from "../store/leads.ts";
import { load } from "../store/state.ts";
import { resetUnlessKnown } from "../trees/reset.ts";
import { replay } from "./replay.ts";
import { searchSuite } from "./suite.ts";

/** The related tests that run first, in the hope of being done when `start` returns. */
const NEAREST = 6;
const MAX_RELATED = 40;
const WHOLE_SUITE_MS = 60_000;
/** Such a suite costs less than picking its related tests would. */
const QUICK_SUITE_MS = 3000;

/** The review does not depend on leads, so trouble here is a note and no stop. */
export async function leadsJob(job: JobContext): Promise<true> {
  const publish = (change: Partial<Leads>): void =>
    changeLeads(job.review.folder, (all) => Object.assign(all, change, { notes: job.notes, cost: job.stages.leads }));
  await job
    .stage("leads", () => findLeads(job, publish))
    .catch((error: unknown) => {
      const { code, message } = asStop(error).detail;
      if (code === "disk-full") throw error;
      job.notes.push({ code: "leads-failed", message });
    });
  answerAgain(job.review);
  publish({ found: "all" });
  return true;
}

async function findLeads(job: JobContext, publish: (change: Partial<Leads>) => void): Promise<void> {
  const { review } = job;
  const { folder, trees } = review;
  await resetUnlessKnown(trees.diff);
  const followed = job.followed(trees.diff);
  const changes = await watchCheckout(review);
  const graph = review.suite && (await graphOf(review));
  const changed = review.files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : path));
  const related = inSuite(followed, graph ? testsNear(graph, changed) : []).slice(0, MAX_RELATED);
  const old = review.suite ? oldTests(review, followed, related.slice(0, NEAREST)) : [];
  const earlier = rememberedFindings(review)
    .filter(({ check }) => check.kind !== "api")
    .map(
      ({ check, summary, location, promise, fix }): Candidate => ({
        kind: "earlier",
        check,
        summary,
        location,
        locatedBy: "plan",
        fileOnly: false,
        promise,
        fix,
      }),
    );
  const msBySource: Leads["msBySource"] = {};
  const timed = async <T>(source: LeadKind, action: () => Promise<T>): Promise<T> => {
    const began = job.now();
    const value = await action();
    msBySource[source] = (msBySource[source] ?? 0) + Math.round(job.now() - began);
    return value;
  };
  const search = async (...lists: Candidate[][]): Promise<Failing[]> => {
    const found: Failing[] = [];
    for (const candidates of lists)
      found.push(...(await timed(candidates[0]?.kind ?? "suite", () => tryCandidates(job, candidates))));
    await explain(job, found);
    return found;
  };
  const isQuick = (): boolean => (job.baseline?.ms ?? Infinity) < QUICK_SUITE_MS;

  // A new test has no control, so only the declared command can say that it fails.
  const [added, known] = [true, false].map((wanted) =>
    related.map(suiteTest).filter((each) => isNew(review, each) === wanted),
  ) as [Candidate[], Candidate[]];
  const quick = [known.slice(0, isQuick() ? 0 : NEAREST), old.filter(({ check }) => check.kind !== "suite"), earlier];
  let found = await search(...quick);
  answerAgain(review);
  publish({ found: "quick" });
  if (review.isCheck) {
    // Its time may end before the baseline does.
    await job.goOnAs(PRIORITY.proof);
    await confirm(job, found);
    await job.goOnAs(PRIORITY.suite);
  }

  const compareSides = async (): Promise<void> => {
    await job.goOnAs(PRIORITY.extra);
    if (graph) await timed("replay", () => replay(job, graph, related));
    await timed("api", () => findBrokenInterfaces(job));
    await job.goOnAs(PRIORITY.suite);
  };
  // The wait for the baseline is time to spare.
  const comparesFirst = !load(folder, "baseline") && !job.mayLackSomething();
  if (comparesFirst) await compareSides();
  job.worker.progress("the project's suite on the parent");
  if (await job.awaitBaseline()) found = await search(...quick);
  const { baseline } = job;
  if (!review.suite) job.notes.push({ code: "suite-off" });
  if (!baseline || baseline.obstacle) return;

  let isWhole =
    review.suite === "whole" ||
    (review.suite && baseline.ms < (review.suite === "auto" ? WHOLE_SUITE_MS : QUICK_SUITE_MS));
  if (review.suite && !isWhole) {
    found.push(...(await search(known.slice(NEAREST))));
    const checks = [...known, ...added].map(({ check }) => check);
    const ran = [...(await timed("suite", () => runChecks(job, trees.diff, checks, suiteOptions(job))))];
    const withStatus = (...wanted: string[]): string[] =>
      ran.flatMap(([check, { outcome }]) => (wanted.includes(outcome.status) ? fileOf(check) : []));
    publish({ related: withStatus("passed", "failed") });
    const newlyFails =
      found.some(({ lead }) => lead.kind === "suite") ||
      added.some(({ check }) => withStatus("failed").includes(fileOf(check)));
    isWhole = newlyFails || (review.suite === "related" && withStatus("passed").length === 0);
  }
  const ofSuite = found.filter(({ lead }) => lead.kind === "suite");
  await confirm(
    job,
    found.filter((each) => !ofSuite.includes(each)),
  );
  if (isWhole) await timed("suite", () => searchSuite(job, ofSuite));
  if (isWhole) await confirm(job, await search(old.filter(({ check }) => check.kind === "suite")));
  if (!comparesFirst) await compareSides();
  await proveLeads(
    job,
    loadLeads(folder).leads.filter(({ kind, result }) => kind === "replay" && !result),
  );
  job.notes.push(...(await changes()));
  publish({ msBySource });
}

/** An answer covers the check that it was given for, and only while that fails with the same values. */
function answerAgain(review: Review): void {
  const remembered = rememberedFindings(review);
  changeLeads(review.folder, ({ leads }) => {
    for (const lead of leads) {
      const before = remembered.find(({ check }) => contentOf(check) === contentOf(lead.check));
      const isSame = before?.failureHash === hash(lead.result?.failure?.message ?? lead.diff);
      // The first releases kept no values, so what they remembered is shown and asked again.
      if (before)
        Object.assign(lead, {
          judgement: isSame || !before.failureHash ? before.judgement : undefined,
          answer: isSame ? before.answer : undefined,
        });
    }
  });
}
