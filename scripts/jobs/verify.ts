// Stages 7 and 8 in order: the first runs, which a step may show, then reruns, proof, fixes, duplicates, causes and mutants.

import { causesOfChecks } from "../evidence/causes.ts";
import { isNew } from "../evidence/failing-checks.ts";
import { missingPackageAmong } from "../evidence/missing-package.ts";
import { measurable } from "../evidence/reach.ts";
import { hasFailed, Reruns, SECOND_RUN_MS, type Trial, trialOf, WHOLE_PROOF_MS } from "../evidence/reruns.ts";
import { SIDES } from "../model/change.ts";
import type { Check } from "../model/check.ts";
import { mergeCoverage } from "../model/line-coverage.ts";
import type { Note } from "../model/note.ts";
import type { Failure } from "../model/outcome.ts";
import type { Location } from "../model/plan.ts";
import { type PlannedTest, plannedTests } from "../model/planned-tests.ts";
import type { Results } from "../model/review.ts";
import { type Decision, decide, isEvidence, type MissingPackage, type TestResult } from "../model/verdict.ts";
import type { JobContext } from "../runs/job-context.ts";
import { forgetRuns } from "../runs/kept.ts";
import { PRIORITY } from "../runs/scheduler.ts";
import { watchCheckout } from "../runs/surroundings.ts";
import type { PlanText } from "../store/inputs.ts";
import { loadLeads } from "../store/leads.ts";
import { load, store } from "../store/state.ts";
import { verifiedTests } from "../store/verified.ts";
import { resetUnlessKnown } from "../trees/reset.ts";
import { checkPlan } from "./verify/check-plan.ts";
import { dropDuplicates } from "./verify/duplicates.ts";
import { isOldBug, tryFixes } from "./verify/fixes.ts";
import { trackCatches } from "./verify/history.ts";
import { findSlowTest, SLOW_TEST_SECONDS, tryMutant } from "./verify/mutants.ts";
import { type PlannedTrial, proveReach } from "./verify/reach.ts";

export interface VerifyInput {
  plan: PlanText;
  mutants: boolean;
  serial: boolean;
  slowTest?: number;
}

/** Causes are a convenience here, so they get less time than a lead's. */
const CAUSES_MS = 3000;

export async function verifyJob(job: JobContext, input: VerifyInput): Promise<Results> {
  const { review, worker } = job;
  for (const side of SIDES) await resetUnlessKnown(review.trees[side]);
  const intents = checkPlan(review, input.plan.text);
  const tests = plannedTests(intents, loadLeads(review.folder).leads);
  const changes = await watchCheckout(review);
  // A lead that is proven has had all its runs.
  const trials = tests
    .filter(({ promise, lead }) => promise || lead?.result?.verdict !== "catching")
    .map((test): PlannedTrial => {
      const isPromise = Boolean(test.promise);
      return { ...trialOf(test.check, { isPromise, isNew: isNew(review, test) }), test };
    });
  const reruns = new Reruns(job, { alone: input.serial });
  const limitSeconds = input.slowTest ?? SLOW_TEST_SECONDS;
  const earlierMs = load(review.folder, "results")?.slowTestMs ?? 0;
  let slowTestMs = earlierMs > limitSeconds * 1000 ? earlierMs : undefined;
  const resultsWith = (verdicts: TestResult[], complete: boolean = false, notes: Note[] = []): Results => ({
    ...{ planHash: input.plan.hash, intents, tests: verdicts, complete, slowTestMs, stages: job.stages },
    coverage: mergeCoverage(trials.map(({ coverage }) => coverage)),
    notes: [...job.notes, ...notes],
  });
  const verdictsSoFar = async (isProven: boolean): Promise<TestResult[]> => {
    const missing = await missingPackageAmong(review, trials.flatMap(failuresOf));
    return tests.map((test) =>
      resultOf(
        test,
        trials.find((trial) => trial.test === test),
        missing,
        isProven,
      ),
    );
  };

  await job.stage("dual run", () =>
    reruns.first(
      trials,
      measurable(review.files).map(({ path }) => path),
    ),
  );
  const runMs = Math.max(0, ...trials.map(({ callMs }) => callMs));
  if (runMs >= WHOLE_PROOF_MS && runMs < SECOND_RUN_MS) {
    worker.publish("seen", resultsWith(await verdictsSoFar(false)));
    await job.stage("reruns", () =>
      reruns.again(
        trials.filter((each) => hasFailed(each) && isWorthRerunning(each)),
        2,
      ),
    );
  }
  const shown = runMs >= WHOLE_PROOF_MS ? await verdictsSoFar(false) : [];
  if (shown.length > 0) worker.publish("answered", resultsWith(shown));

  await job.goOnAs(PRIORITY.proof);
  await job.stage("dual run", () => reruns.keepFromNeighbours(trials));
  for (const trial of trials) {
    const code = trial.check.kind === "test" ? trial.check.code : "";
    trial.leftover = job.baseline?.left?.find((path) => /[./]/.test(path) && code.includes(path));
  }
  if (input.mutants) slowTestMs ??= await job.stage("reruns", () => findSlowTest(reruns, trials, limitSeconds * 1000));
  const thorough = input.mutants && !slowTestMs;
  await job.stage("reruns", () =>
    reruns.prove(trials.filter((each) => isWorthRerunning(each) && (thorough || hasFailed(each)))),
  );
  const missing = await missingPackageAmong(review, trials.flatMap(failuresOf));
  await job.stage("proof", () => proveReach(reruns, trials, missing));

  const promises = trials.filter((each) => each.isPromise && each.shared.every(({ diff }) => diff.status === "failed"));
  for (const trial of promises) trial.fix = await tryFixes(job, trial.test);
  const results = dropDuplicates(tests, await verdictsSoFar(true));
  for (const [at, test] of tests.entries()) {
    const result = results[at] as TestResult;
    if (result.verdict === "catching" && !(test.check.kind === "case" && test.risk.should))
      result.fix = await tryFixes(job, test);
    if (test.promise && result.failure && result.verdict !== "flaky")
      result.isOld = await isOldBug(job, test, result.failure);
    if (result.verdict === "inconclusive" && test.check.kind === "test") forgetRuns(job, test.check);
    if (shown[at]?.verdict === "catching" && !["catching", "duplicate"].includes(result.verdict))
      job.notes.push({ code: "withdrawn", name: test.name, reason: result.reason ?? `it is ${result.verdict}` });
  }
  const disturbed = trials.filter(
    ({ alone, test }) => alone.length > 1 && isEvidence(results[tests.indexOf(test)] as TestResult),
  );
  if (disturbed.length > 0) job.notes.push({ code: "disturbed", names: disturbed.map(({ test }) => test.name) });
  const pending = results.filter((result) => result.mutant === "skipped:degraded").length;
  if (!thorough && (pending > 0 || slowTestMs))
    job.notes.push({ code: "mutants-skipped", count: pending, slowTestMs, limitSeconds });
  const keep = async (complete: boolean): Promise<Results> => {
    const all = resultsWith(results, complete, await changes());
    worker.stopIfReplaced();
    trackCatches(review, verifiedTests(review, all));
    store(review.folder, "results", all);
    if (!complete) worker.publish("proven", all);
    return all;
  };

  // The catches can be read, judged and reported while their causes are sought and the mutants run.
  const stepBack = (): Promise<void> => keep(false).then(() => job.goOnAs(PRIORITY.extra));
  if (shown.length > 0) await stepBack();
  await job.stage("causes", () => addCauses(job, tests, results));
  if (!thorough || pending === 0) return keep(true);
  await stepBack();
  for (const [at, result] of results.entries())
    if (result.mutant === "skipped:degraded")
      results[at] = await job.stage("mutants", () => tryMutant(job, tests[at] as PlannedTest, result));
  return keep(true);
}

/** Running again cannot mend a test that the parent skips, does not collect, cannot load or hangs on. */
function isWorthRerunning({ shared: [first], isPromise, test }: PlannedTrial): boolean {
  if (isPromise && first?.diff.status === "failed") return test.fix !== undefined;
  if (first?.parent.status !== "failed") return first?.parent.status === "passed";
  const { kind } = first.parent.failure;
  const sameOnDiff = first.diff.status === "failed" && first.diff.failure.kind === kind;
  return !(sameOnDiff && (kind === "load" || kind === "timeout"));
}

function failuresOf({ shared, alone }: Trial): Failure[] {
  return [...shared, ...alone]
    .flatMap((round) => Object.values(round))
    .flatMap((each) => (each.status === "failed" ? each.failure : []));
}

/** Before its proof, a test is taken to reach the changed code and its fix to work. */
function resultOf(
  { name, risk, lead, promise, fix }: PlannedTest,
  trial: Trial | undefined,
  missing: MissingPackage,
  isProven: boolean,
): TestResult {
  const hoped = !isProven && { proof: { reached: true as const }, fix: fix && { verified: true, reason: "" } };
  const found = trial
    ? { ...(decide({ ...trial, ...hoped }, missing) as Decision), logs: trial.logs, fix: trial.fix }
    : (lead?.result as TestResult);
  const isFirstOfRisk = !lead || lead.id === risk.lead?.[0];
  const mutant = risk.mutant && isFirstOfRisk && !promise && isEvidence(found) ? "skipped:degraded" : "none";
  return {
    ...found,
    name,
    mutant,
    confirmed: isProven || !trial,
    cause: lead?.cause && !promise ? lead.location : undefined,
  };
}

async function addCauses(job: JobContext, tests: PlannedTest[], results: TestResult[]): Promise<void> {
  const failing = tests.flatMap(({ check, risk, lead }, at): [Check, Failure, Location][] => {
    const { verdict, failure } = results[at] as TestResult;
    return verdict === "catching" && failure && failure.kind !== "timeout" && !lead
      ? [[check, failure, risk.location]]
      : [];
  });
  const causes = await causesOfChecks(job, failing, {}, CAUSES_MS);
  for (const [at, { check }] of tests.entries())
    if (causes.get(check)?.key) (results[at] as TestResult).cause = causes.get(check)?.location;
}
