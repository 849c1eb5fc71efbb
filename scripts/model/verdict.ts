// The verdict table: from what the runs showed, to one verdict a test. No I/O.

import type { Failure, Outcome } from "./outcome.ts";
import { type Runs, settle } from "./steadiness.ts";

export const VERDICTS = [
  "catching",
  "hardening",
  "passing",
  "zero-kill",
  "invalid",
  "flaky",
  "duplicate",
  "inconclusive",
] as const;
export type Verdict = (typeof VERDICTS)[number];

/** `none` is for a test without a mutant. */
export type MutantKilled = "yes" | "no" | "skipped:degraded" | "none";

export interface Decision {
  verdict: Verdict;
  reason?: string;
  /** On the diff for a catch, on the parent for an invalid test. */
  failure?: Failure;
  /** Steady on the parent, and flips only on the diff. */
  possibleRace?: boolean;
}

export interface TestResult extends Decision {
  name: string;
  mutant: MutantKilled;
  mutantNote?: string;
  /** The logs of the last run on each side. */
  logs: { parent?: string; diff?: string };
}

export interface Evidence extends Runs {
  /** Whether it noticed the changed code being broken, and if not, why that may be. Absent until tried. */
  proof?: { reached: true } | { reached: false; cause: string };
}

/** Names the third-party package whose absence caused a failure, if one did. */
export type MissingPackage = (failure: Failure) => string | undefined;

const inconclusive = (reason: string, failure?: Failure): Decision => ({ verdict: "inconclusive", reason, failure });
const invalid = (reason: string, failure?: Failure): Decision => ({ verdict: "invalid", reason, failure });

/** A load failure that a true catch also gives, when both sides import the user's live code. */
const MAY_BE_LIVE_CODE =
  /provide an export|Named export|cannot import name|has no attribute|is not (a function|a constructor|exported|defined)|has no exported member/;

/** The verdict before duplicates and mutants, or `unproven` when it rests on a proof that is not there yet. */
export function decide(evidence: Evidence, missingPackage: MissingPackage): Decision | "unproven" {
  const settled = settle(evidence);
  if (settled.flaky)
    return { verdict: "flaky", reason: settled.reason, failure: settled.failure, possibleRace: settled.possibleRace };
  const { parent, diff } = settled;
  for (const [side, outcome] of [
    ["parent", parent],
    ["diff", diff],
  ] as const) {
    const missing = outcome.status === "failed" && missingPackage(outcome.failure);
    if (missing)
      return inconclusive(
        `the ${side} needs ${missing}, which is not installed; install it or start with --setup`,
        outcome.failure,
      );
  }
  if (parent.status === "skipped") return invalid("skipped on the parent");
  if (parent.status === "absent") return inconclusive(`did not run on the parent: ${parent.reason}`);
  if (parent.status === "failed") return failsOnParent(parent.failure, diff, evidence);
  if (diff.status === "skipped") return inconclusive("passes on the parent, but is skipped on the diff");
  if (diff.status === "absent")
    return inconclusive(`passes on the parent, but did not run on the diff: ${diff.reason}`);
  if (diff.status === "failed") return { verdict: "catching", failure: diff.failure };
  if (diff.cases < parent.cases) return inconclusive(`only ${diff.cases} of its ${parent.cases} cases ran on the diff`);
  if (!evidence.proof) return "unproven";
  return evidence.proof.reached
    ? { verdict: "passing" }
    : inconclusive(`passes on both sides, but ${evidence.proof.cause}`);
}

function failsOnParent(failure: Failure, diff: Outcome, { proof }: Evidence): Decision | "unproven" {
  const how = failure.kind === "load" ? "does not load" : failure.kind === "timeout" ? "times out" : "fails";
  if (diff.status !== "failed") {
    const passes = diff.status === "passed" ? " and passes on the diff, so it tests new behaviour" : "";
    return invalid(`${how} on the parent${passes}`, failure);
  }
  if (!proof) return "unproven";
  const ownFault = failure.kind === "load" && !MAY_BE_LIVE_CODE.test(failure.message);
  if (proof.reached || ownFault) return invalid(`${how} on the parent`, failure);
  return inconclusive(`${how} on both sides, and ${proof.cause}`, failure);
}

/** Why a run against a mutant does not count as a kill, or nothing when it does. */
function whyNotKilled(outcome: Outcome): string | undefined {
  if (outcome.status === "passed") return "the test still passes with the mutant";
  if (outcome.status !== "failed") return "the test did not run with the mutant";
  if (outcome.failure.kind === "load") return "the mutant does not compile or load, so it kills nothing";
  return outcome.failure.kind === "timeout" ? "the mutant only timed out" : undefined;
}

/** What a run against its mutant makes of a test that is catching or passing. */
export function afterMutant(result: TestResult, outcome: Outcome, failsAnyway: boolean): TestResult {
  const whyNot = whyNotKilled(outcome);
  const caveat = failsAnyway ? "it fits only the diff, where the test fails without the mutant too" : undefined;
  const tried: TestResult = { ...result, mutant: whyNot ? "no" : "yes", mutantNote: whyNot ?? caveat };
  if (result.verdict === "catching") return tried;
  return whyNot ? { ...tried, verdict: "zero-kill", reason: whyNot } : { ...tried, verdict: "hardening" };
}

/** Whether the test ran steadily on both sides' own code, and so says something about the diff. */
export function isEvidence(result: Decision): boolean {
  return ["catching", "hardening", "passing", "zero-kill"].includes(result.verdict);
}
