// Stages 7 and 8 in order: dual run, reruns, proof, fixes, duplicates, and once the catches are known, their causes and the mutants.

import { dirname } from "node:path";
import { causesOfChecks } from "../evidence/causes.ts";
import { missingPackageAmong } from "../evidence/missing-package.ts";
import { measurable } from "../evidence/reach.ts";
import { fingerprint } from "../languages/syntax/fingerprint.ts";
import { SIDES } from "../model/change.ts";
import type { Check } from "../model/check.ts";
import { mergeCoverage } from "../model/line-coverage.ts";
import type { Note } from "../model/note.ts";
import type { Coverage, Failure } from "../model/outcome.ts";
import type { Location } from "../model/plan.ts";
import { type PlannedTest, plannedTests } from "../model/planned-tests.ts";
import type { Results } from "../model/review.ts";
import { settle } from "../model/steadiness.ts";
import { type Decision, decide, isEvidence, type MissingPackage, type TestResult } from "../model/verdict.ts";
import type { JobContext } from "../runs/job-context.ts";
import { watchCheckout } from "../runs/surroundings.ts";
import type { PlanText } from "../store/inputs.ts";
import { loadLeads } from "../store/leads.ts";
import { load, store } from "../store/state.ts";
import { verifiedTests } from "../store/verified.ts";
import { resetUnlessKnown } from "../trees/reset.ts";
import { checkPlan } from "./verify/check-plan.ts";
import { DualRun, hasFailed, isWorthRerunning, type Trial } from "./verify/dual-run.ts";
import { fixTrier } from "./verify/fixes.ts";
import { trackCatches } from "./verify/history.ts";
import { findSlowTest, SLOW_TEST_SECONDS, tryMutant } from "./verify/mutants.ts";
import { prove } from "./verify/proof.ts";

export interface VerifyInput {
  plan: PlanText;
  mutants: boolean;
  serial: boolean;
  slowTest?: number;
  /** The step does not wait for the causes and the mutants. */
  early?: boolean;
}

/** Causes are a convenience here, so they get less time than a lead's. */
const CAUSES_MS = 3000;

export async function verifyJob(job: JobContext, input: VerifyInput): Promise<Results> {
  const { review } = job;
  for (const side of SIDES) await resetUnlessKnown(review.trees[side]);
  const intents = checkPlan(review, input.plan.text);
  const tests = plannedTests(intents, loadLeads(review.folder).leads);
  const changes = await watchCheckout(review);
  // A lead that the search has confirmed has had all its runs.
  const trials = tests
    .filter((test) => test.promise || test.lead?.result?.verdict !== "catching")
    .map((test): Trial => ({ test, isPromise: Boolean(test.promise), shared: [], alone: [], logs: {}, callMs: 0 }));
  const dual = new DualRun(job, input.serial);

  const cover = { files: measurable(review.files).map((file) => file.path), into: [] as Coverage[] };
  await job.stage("dual run", () => dual.first(trials, cover));

  for (const trial of trials)
    trial.leftover = job.baseline?.left?.find((path) => /[./]/.test(path) && trial.test.code?.includes(path));

  const limitSeconds = input.slowTest ?? SLOW_TEST_SECONDS;
  const earlierMs = load(review.folder, "results")?.slowTestMs ?? 0;
  let slowTestMs = earlierMs > limitSeconds * 1000 ? earlierMs : undefined;
  if (input.mutants) slowTestMs ??= await job.stage("reruns", () => findSlowTest(dual, trials, limitSeconds * 1000));
  const thorough = input.mutants && !slowTestMs;
  await job.stage("reruns", () =>
    dual.rerun(trials.filter((trial) => isWorthRerunning(trial) && (thorough || hasFailed(trial)))),
  );

  const missing = await missingPackageAmong(review, trials.flatMap(failuresOf));
  const decided = (verdict: string): Trial[] =>
    trials.filter((trial) => {
      const decision = decide(trial, missing);
      return (decision === "unproven" ? decision : decision.verdict) === verdict;
    });
  await job.stage("proof", () => prove(dual, decided("unproven"), decided("catching")));

  const tryFix = fixTrier(job);
  for (const trial of trials) {
    const settled = settle(trial);
    if (trial.isPromise && trial.test.fix && !settled.flaky && settled.diff.status === "failed")
      trial.fix = await job.stage("fixes", () => tryFix(trial.test));
  }

  const results = await dropDuplicates(
    tests,
    tests.map((test) =>
      resultOf(
        test,
        trials.find((trial) => trial.test === test),
        missing,
      ),
    ),
  );
  for (const [index, test] of tests.entries()) {
    const result = results[index] as TestResult;
    if (test.fix && result.verdict === "catching") result.fix = await job.stage("fixes", () => tryFix(test));
  }
  const disturbed = trials.filter(
    (trial) => trial.alone.length > 1 && isEvidence(results[tests.indexOf(trial.test)] as TestResult),
  );
  if (disturbed.length > 0) job.notes.push({ code: "disturbed", names: disturbed.map(({ test }) => test.name) });
  const pending = results.filter((result) => result.mutant === "skipped:degraded").length;
  if (!thorough && (pending > 0 || slowTestMs))
    job.notes.push({ code: "mutants-skipped", count: pending, slowTestMs, limitSeconds });
  const publish = (complete: boolean, touched: Note[]): Results => {
    const notes = [...job.notes, ...touched];
    const all = {
      planHash: input.plan.hash,
      job: job.worker.key,
      intents,
      tests: results,
      complete,
      slowTestMs,
      coverage: mergeCoverage(cover.into),
      stages: job.stages,
      notes,
    };
    trackCatches(review, verifiedTests(review, all));
    store(review.folder, "results", all);
    return all;
  };

  await job.stage("causes", () => addCauses(job, tests, results));
  const touched = await changes();
  if (!thorough || pending === 0) return publish(true, touched);
  // The catches can be read, judged and reported while the mutants run.
  publish(false, touched);
  job.worker.turns.stepBack();
  for (const [index, result] of results.entries()) {
    if (input.early && job.worker.isInTheWay()) return publish(false, await changes());
    if (result.mutant !== "skipped:degraded") continue;
    results[index] = await job.stage("mutants", () => tryMutant(job, tests[index] as PlannedTest, result));
    publish(false, touched);
  }
  return publish(true, await changes());
}

function failuresOf({ shared, alone }: Trial): Failure[] {
  return [...shared, ...alone]
    .flatMap((round) => Object.values(round))
    .flatMap((each) => (each.status === "failed" ? each.failure : []));
}

function resultOf(
  { name, risk, lead, promise }: PlannedTest,
  trial: Trial | undefined,
  missing: MissingPackage,
): TestResult {
  const found = trial
    ? { ...(decide(trial, missing) as Decision), logs: trial.logs, fix: trial.fix }
    : (lead?.result as TestResult);
  const mutant = risk.mutant && !promise && isEvidence(found) ? "skipped:degraded" : "none";
  return { name, ...found, mutant, cause: lead?.cause && !promise ? lead.location : undefined };
}

async function addCauses(job: JobContext, tests: PlannedTest[], results: TestResult[]): Promise<void> {
  const failing = tests.flatMap((test, at): [Check, Failure, Location][] => {
    const { verdict, failure, cause } = results[at] as TestResult;
    const isOpen = verdict === "catching" && failure && failure.kind !== "timeout" && !cause;
    return isOpen ? [[test, failure, test.risk.location]] : [];
  });
  const causes = await causesOfChecks(job, failing, {}, CAUSES_MS);
  for (const result of results) if (causes.get(result.name)?.key) result.cause = causes.get(result.name)?.location;
}

async function dropDuplicates(tests: PlannedTest[], results: TestResult[]): Promise<TestResult[]> {
  const firstOf = new Map<string, string>();
  const kept: TestResult[] = [];
  for (const [index, result] of results.entries()) {
    const { path, code, name, probe } = tests[index] as PlannedTest;
    // In another folder, the same import can name another module.
    const key =
      isEvidence(result) &&
      code !== undefined &&
      !probe &&
      `${result.verdict} ${dirname(path)} ${await fingerprint(path, code)}`;
    const original = key && firstOf.get(key);
    if (key && !original) firstOf.set(key, name);
    kept.push(
      original
        ? { name, verdict: "duplicate", reason: `the same test as ${original}`, mutant: "none", logs: result.logs }
        : result,
    );
  }
  return kept;
}
