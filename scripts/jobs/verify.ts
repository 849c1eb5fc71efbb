// Stages 7 and 8 in order: dual run, reruns, proof, duplicates, mutants.

import { dirname } from "node:path";
import { hash, hashFiles } from "../base/hash.ts";
import { count } from "../base/text.ts";
import { openPrivateRepository } from "../git/private-repository.ts";
import { watchFiles } from "../git/watch.ts";
import { isProductFile } from "../languages/file-roles.ts";
import { missingPackage } from "../languages/missing-package.ts";
import { fingerprint } from "../languages/syntax/fingerprint.ts";
import { measurable } from "../model/coverage.ts";
import { NO_HISTORY, withCatches } from "../model/history.ts";
import { mergeCoverage } from "../model/line-coverage.ts";
import type { Coverage } from "../model/outcome.ts";
import { type PlannedTest, plannedTests } from "../model/planned-tests.ts";
import type { Results, Review } from "../model/review.ts";
import { type Decision, decide, isEvidence, type MissingPackage, type TestResult } from "../model/verdict.ts";
import type { PlanText } from "../store/inputs.ts";
import { load, store } from "../store/state.ts";
import { ownModules } from "../trees/own-modules.ts";
import type { Lab } from "../worker/lab.ts";
import { checkPlan } from "./verify/check-plan.ts";
import { DualRun, hasFailed, isWorthRerunning, type Trial } from "./verify/dual-run.ts";
import { findSlowTest, SLOW_TEST_SECONDS, skippedNote, tryMutant } from "./verify/mutants.ts";
import { prove } from "./verify/proof.ts";

export interface VerifyInput {
  plan: PlanText;
  mutants: boolean;
  serial: boolean;
  slowTest?: number;
}

export async function verifyJob(lab: Lab, input: VerifyInput): Promise<Results> {
  const { review } = lab;
  const intents = checkPlan(review, input.plan.text);
  const tests = plannedTests(intents);
  const warnings = await watchFiles(review.repo);
  const trials = tests.map((test): Trial => ({ test, shared: [], alone: [], logs: {}, callMs: 0 }));
  const dual = new DualRun(lab, input.serial);

  const cover = { files: measurable(review.files).map((file) => file.path), into: [] as Coverage[] };
  await lab.stage("dual run", () => dual.first(trials, cover));

  const slowSeconds = input.slowTest ?? SLOW_TEST_SECONDS;
  const earlierMs = load(review.folder, "results")?.slowTestMs ?? 0;
  let slowTestMs = earlierMs > slowSeconds * 1000 ? earlierMs : undefined;
  if (input.mutants) slowTestMs ??= await lab.stage("reruns", () => findSlowTest(dual, trials, slowSeconds * 1000));
  const thorough = input.mutants && !slowTestMs;
  await lab.stage("reruns", () =>
    dual.rerun(trials.filter((trial) => isWorthRerunning(trial) && (thorough || hasFailed(trial)))),
  );

  const missing = await missingPackageTest(review, trials);
  const decided = (verdict: string): Trial[] =>
    trials.filter((trial) => {
      const decision = decide(trial, missing);
      return (decision === "unproven" ? decision : decision.verdict) === verdict;
    });
  await lab.stage("proof", () => prove(dual, decided("unproven"), decided("catching")));

  let results = await dropDuplicates(
    tests,
    trials.map((trial) => resultOf(trial, decide(trial, missing) as Decision)),
  );
  const pending = results.filter((result) => result.mutant === "skipped:degraded").length;
  const publish = (complete: boolean): Results => {
    const coverage = mergeCoverage(cover.into);
    const all = {
      planHash: input.plan.hash,
      intents,
      tests: results,
      complete,
      slowTestMs,
      coverage,
      stages: lab.stages,
      notes: [...lab.notes],
    };
    store(review.folder, "results", all);
    return all;
  };

  recordCatches(review, tests, results);
  if (thorough && pending > 0) {
    // The catches can be read, and reported, while the mutants run.
    publish(false);
    results = await lab.stage("mutants", async () => {
      const tried: TestResult[] = [];
      for (const [index, result] of results.entries())
        tried.push(await tryMutant(lab, tests[index] as PlannedTest, result));
      return tried;
    });
  } else if (pending > 0 || slowTestMs) lab.notes.add(skippedNote(pending, slowTestMs, slowSeconds));
  const disturbed = trials.filter((trial, index) => trial.alone.length > 1 && isEvidence(results[index] as TestResult));
  if (disturbed.length > 0) lab.notes.add(disturbedNote(disturbed));
  for (const warning of await warnings()) lab.notes.add(warning);
  return publish(true);
}

function disturbedNote(trials: Trial[]): string {
  const names = trials.map((trial) => trial.test.name).join(", ");
  return (
    `${count(trials.length, "test")} failed only beside other tests or the other side, so runs alone gave the verdict ` +
    `(${names}). The cause is shared state: a global, a port or a database.`
  );
}

function resultOf({ test, logs }: Trial, decision: Decision): TestResult {
  const mutant = test.risk.mutant && isEvidence(decision) ? "skipped:degraded" : "none";
  return { name: test.name, ...decision, mutant, logs };
}

/** Listing the project's modules costs a little, so it is done only when some import has failed. */
async function missingPackageTest(review: Review, trials: Trial[]): Promise<MissingPackage> {
  const outcomes = trials
    .flatMap((trial) => [...trial.shared, ...trial.alone])
    .flatMap((round) => Object.values(round));
  if (!outcomes.some((each) => each.status === "failed" && missingPackage(each.failure, () => false)))
    return () => undefined;
  const isOwn = await ownModules(await openPrivateRepository(review.repo, review.folder), Object.values(review.trees));
  return (failure) => missingPackage(failure, isOwn);
}

async function dropDuplicates(tests: PlannedTest[], results: TestResult[]): Promise<TestResult[]> {
  const firstOf = new Map<string, string>();
  const kept: TestResult[] = [];
  for (const [index, result] of results.entries()) {
    const { path, code, name } = tests[index] as PlannedTest;
    // In another folder, the same import can name another module.
    const key = isEvidence(result) && `${result.verdict} ${dirname(path)} ${await fingerprint(path, code)}`;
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

function recordCatches(review: Review, tests: PlannedTest[], results: TestResult[]): void {
  const changed = review.files.map((file) => file.path).filter(isProductFile);
  const found = tests.flatMap(({ name, code, risk }, index) => {
    const { verdict, failure } = results[index] as TestResult;
    if (verdict !== "catching") return [];
    const named = [risk.location.file, ...(risk.mutant ?? []).map((edit) => edit.file)];
    // A location outside the diff is a caller, and any changed file may be what broke it.
    const involved = changed.filter((path) => !changed.includes(risk.location.file) || failure?.detail?.includes(path));
    const files = Object.entries(hashFiles(review.repo, [...named, ...involved])).map(([path, now]) => [
      path,
      review.hashes[path] ?? now,
    ]);
    return [{ name, test: hash(code), files: Object.fromEntries(files) as Record<string, string> }];
  });
  store(review.folder, "history", withCatches(load(review.folder, "history") ?? NO_HISTORY, found));
}
