// The verdict table: from what the runs showed, to one verdict a test. No I/O.

import type { Failure, Outcome } from "./outcome.ts";
import { type Runs, settle } from "./steadiness.ts";

export const VERDICTS = [
  "catching",
  "broken-promise",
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

export interface TriedFix {
  /** The test passes steadily with the fix, and the related tests stay green. */
  verified: boolean;
  reason: string;
}

export interface Decision {
  verdict: Verdict;
  reason?: string;
  /** On the diff for a catch, on the parent for an invalid test. */
  failure?: Failure;
  /** Steady on the parent, and flips only on the diff. */
  possibleRace?: boolean;
  /** A file that the test reads and the project's suite writes. */
  needsLeftover?: string;
}

export interface TestResult extends Decision {
  name: string;
  /** False until it has had all its runs. */
  confirmed?: boolean;
  /** Its promise is broken in the same way on the parent. */
  isOld?: boolean;
  mutant: MutantKilled;
  mutantNote?: string;
  /** The changed lines whose undoing mends a catch, as file:line. */
  cause?: string;
  fix?: TriedFix;
  /** The logs of the last run on each side. */
  logs: { parent?: string; diff?: string };
}

export interface Evidence extends Runs {
  /** It holds new code to a promise. It runs on the diff alone, whose outcomes stand for both sides. */
  isPromise?: boolean;
  fix?: TriedFix;
  /** A file that the test names and the project's suite writes. */
  leftover?: string;
  /** How it failed on the control: the parent's code in the diff's place. */
  controlFailure?: Failure;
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

type Row<Parent> = {
  [Status in Outcome["status"]]: (
    parent: Parent,
    diff: Extract<Outcome, { status: Status }>,
    evidence: Evidence,
  ) => Decision | "unproven";
};

const whateverTheDiff = <Parent>(cell: (parent: Parent) => Decision): Row<Parent> => ({
  passed: cell,
  failed: cell,
  skipped: cell,
  absent: cell,
});

/** By the steady outcome on the parent, then on the diff. references/plan.md has the same table in words. */
const TABLE: { [Status in Outcome["status"]]: Row<Extract<Outcome, { status: Status }>> } = {
  passed: {
    failed: (_, { failure }, { controlFailure }) =>
      controlFailure
        ? inconclusive(
            "it also fails with the parent's code in the diff's place, so it sees which tree it is in and not the change",
            controlFailure,
          )
        : { verdict: "catching", failure },
    passed(parent, diff, { proof }) {
      if (diff.cases < parent.cases)
        return inconclusive(`only ${diff.cases} of its ${parent.cases} cases ran on the diff`);
      if (!proof) return "unproven";
      return proof.reached ? { verdict: "passing" } : inconclusive(`passes on both sides, but ${proof.cause}`);
    },
    skipped: () => inconclusive("passes on the parent, but is skipped on the diff"),
    absent: (_, { reason }) => inconclusive(`passes on the parent, but did not run on the diff: ${reason}`),
  },
  failed: {
    failed({ failure }, _, { proof, leftover }) {
      if (leftover && failure.kind !== "load") {
        const why = `it uses ${leftover}, which the project's suite writes, but each run starts without what others left; set that up in the test`;
        return { ...invalid(`${howItFails(failure)} on both sides: ${why}`, failure), needsLeftover: leftover };
      }
      if (!proof) return "unproven";
      const ownFault = failure.kind === "load" && !MAY_BE_LIVE_CODE.test(failure.message);
      if (proof.reached || ownFault) return invalid(`${howItFails(failure)} on the parent`, failure);
      return inconclusive(`${howItFails(failure)} on both sides, and ${proof.cause}`, failure);
    },
    passed: ({ failure }) =>
      invalid(`${howItFails(failure)} on the parent and passes on the diff, so it tests new behaviour`, failure),
    skipped: ({ failure }) => invalid(`${howItFails(failure)} on the parent`, failure),
    absent: ({ failure }) => invalid(`${howItFails(failure)} on the parent`, failure),
  },
  skipped: whateverTheDiff(() => invalid("skipped on the parent")),
  absent: whateverTheDiff(({ reason }) => inconclusive(`did not run on the parent: ${reason}`)),
};

/** For a test with a promise, by its steady outcome on the diff. */
const PROMISE_ROW: Row<unknown> = {
  failed: (_, { failure }, { fix }) =>
    fix?.verified
      ? { verdict: "broken-promise", failure }
      : inconclusive(
          `${howItFails(failure)} on the diff, but ${fix?.reason ?? "it has no `fix` to show that the code is at fault"}`,
          failure,
        ),
  passed(_, __, { proof }) {
    if (!proof) return "unproven";
    return proof.reached ? { verdict: "passing" } : inconclusive(`passes on the diff, but ${proof.cause}`);
  },
  skipped: () => invalid("skipped on the diff"),
  absent: (_, { reason }) => inconclusive(`did not run on the diff: ${reason}`),
};

function howItFails({ kind }: Failure): string {
  return kind === "load" ? "does not load" : kind === "timeout" ? "times out" : "fails";
}

/** The verdict before duplicates and mutants, or `unproven` when it rests on a proof that is not there yet. */
export function decide(evidence: Evidence, missingPackage: MissingPackage): Decision | "unproven" {
  const settled = settle(evidence);
  if (settled.flaky && evidence.isPromise)
    return { verdict: "flaky", reason: "its result changed between runs on the diff", failure: settled.failure };
  if (settled.flaky)
    return { verdict: "flaky", reason: settled.reason, failure: settled.failure, possibleRace: settled.possibleRace };
  const { parent, diff } = settled;
  for (const [side, outcome] of [
    ["parent", parent],
    ["diff", diff],
  ] as const) {
    if (side === "parent" && evidence.isPromise) continue;
    const missing = outcome.status === "failed" && missingPackage(outcome.failure);
    if (missing)
      return inconclusive(
        `the ${side} needs ${missing}, which is not installed; install it or start with --setup`,
        outcome.failure,
      );
  }
  const row = evidence.isPromise ? PROMISE_ROW : TABLE[parent.status];
  return row[diff.status](parent as never, diff as never, evidence);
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

/** Whether the test is a finding, to be judged, saved and rechecked. */
export function isCatch({ verdict }: Decision): boolean {
  return verdict === "catching" || verdict === "broken-promise";
}

/** Whether the test ran steadily on the trees' own code, and so says something about the diff. */
export function isEvidence(result: Decision): boolean {
  return isCatch(result) || ["hardening", "passing", "zero-kill"].includes(result.verdict);
}
