// Stages 7 and 8: hands the plan to the worker, and prints a verdict for each test.

import { join } from "node:path";
import { shipped } from "../base/home.ts";
import { Stop } from "../base/stop.ts";
import { clip, count, oneLine, stepCommand } from "../base/text.ts";
import type { VerifyInput } from "../jobs/verify.ts";
import type { Results, Started } from "../model/review.ts";
import { type TestResult, VERDICTS } from "../model/verdict.ts";
import { openStarted, withTrees } from "../store/folder.ts";
import { readPlanText } from "../store/inputs.ts";
import { load } from "../store/state.ts";
import { awaitJob, deadlineOf } from "../worker/await.ts";
import { requireBaseline } from "./baseline-gate.ts";
import type { Output, Waiting } from "./step.ts";

const LIST_ROOM = 6000;

interface VerifyOptions extends Waiting {
  mutants: boolean;
  serial?: boolean;
  slowTest?: number;
  allowRedBaseline?: boolean;
}

export async function verify(path: string, options: VerifyOptions): Promise<Output> {
  const review = openStarted(path);
  const deadline = deadlineOf(options);
  const plan = readPlanText(review.folder);
  // The worker checks the plan under the lock. This spares a wait for the baseline, which lays nothing on the trees.
  const waiting = !load(review.folder, "baseline") && withTrees(review);
  if (waiting) (await import("../jobs/verify/check-plan.ts")).checkPlan(waiting, plan.text);
  await requireBaseline(review, deadline, options.allowRedBaseline);

  const input: VerifyInput = {
    plan,
    mutants: options.mutants,
    serial: Boolean(options.serial),
    slowTest: options.slowTest,
  };
  const results = await awaitJob<Results>(review.folder, "verify", input, deadline).catch((error: unknown) => {
    throw withCatchesSoFar(error, review, plan.hash);
  });
  const { tests, stages, notes } = results;
  if (tests.length > 0 && tests.every(({ verdict }) => verdict === "invalid" || verdict === "inconclusive")) {
    throw new Stop("noVerdict", {
      code: "no-evidence",
      message: `No test ran validly on both sides, so there is no evidence either way.\n${listing(tests)}`,
      hint: `Mend the tests and run verify again (${shipped("references/troubleshooting.md")} goes by symptom), or report it as it is: ${stepCommand("report", review.folder)}`,
      tests,
    });
  }
  const invocations = Object.values(stages).reduce((sum, stage) => sum + stage.calls, 0);
  const tally = VERDICTS.map((verdict) => [verdict, tests.filter((test) => test.verdict === verdict).length] as const)
    .filter(([, n]) => n > 0)
    .map(([verdict, n]) => `${n} ${verdict}`);
  const lines = [
    `${count(tests.length, "test")}${tally.length ? `: ${tally.join(", ")}` : ""} (${count(invocations, "runner call")})`,
    listing(tests),
    ...notes.map((note) => `Note: ${clip(oneLine(note), 400)}`),
    next(review, tests),
  ];
  return { json: { review: review.folder, tests, invocations, stages, notes }, text: lines.filter(Boolean).join("\n") };
}

function listing(tests: TestResult[]): string {
  const room = Math.floor(LIST_ROOM / Math.max(1, tests.length));
  return tests
    .toSorted((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict))
    .map(({ name, verdict, reason, failure }) => {
      const head = `${verdict.padEnd(13)}${name}${reason ? `: ${oneLine(reason)}` : ""}`;
      return clip(failure ? `${head}\n    ${failure.kind}: ${oneLine(failure.message)}` : head, room);
    })
    .join("\n");
}

function next({ folder }: Started, tests: TestResult[]): string {
  const has = (...verdicts: string[]): boolean => tests.some((test) => verdicts.includes(test.verdict));
  const mend = has("invalid", "inconclusive", "flaky")
    ? `You may mend tests and verify again. For one test's whole output: ${stepCommand("reproduce", folder)} NAME\n`
    : "";
  const judge = has("catching") ? `judge each catch in ${join(folder, "judgements.yaml")}, then run ` : "";
  return `${mend}Next: ${judge}${stepCommand("report", folder)}`;
}

/** Nobody has to wait for mutants to learn of a catch. */
function withCatchesSoFar(error: unknown, { folder }: Started, planHash: string): unknown {
  const sofar = error instanceof Stop && error.kind === "stillRunning" && load(folder, "results");
  if (!sofar || sofar.complete || sofar.planHash !== planHash) return error;
  const { detail } = error as Stop;
  return new Stop("stillRunning", {
    ...detail,
    message: `${detail.message} Only mutants remain; these verdicts stand:\n${listing(sofar.tests)}`,
    hint: `${detail.hint} Or judge the catches and report now.`,
    tests: sofar.tests,
  });
}
