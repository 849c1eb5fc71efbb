// The one answer to "is it safe to commit?". The headline, every format and every exit code read it. No I/O.

import type { Judgement } from "./gate.ts";
import type { SuiteOnDiff } from "./review.ts";

export const ANSWERS = ["not-safe", "not-known", "safe"] as const;

const NOT_SAFE = ["bug", "suite-red", "unconfirmed-change", "broken-promise"] as const;
/** Something was seen to differ, and nobody has settled it. */
const UNSETTLED = ["open-lead", "failing-promise", "flips-on-diff"] as const;
const UNKNOWN = [
  "no-evidence",
  "no-review",
  "baseline-not-green",
  "search-unfinished",
  "suite-not-run",
  "suite-ran-nothing",
  "suite-lost-tests",
  "suite-uncounted",
] as const;
export const REASONS = [...NOT_SAFE, ...UNSETTLED, ...UNKNOWN] as const;

export interface Reason {
  code: (typeof REASONS)[number];
  count: number;
}

export interface Answer {
  status: (typeof ANSWERS)[number];
  reasons: Reason[];
}

/** All that the answer depends on. What is not known is absent. */
export interface Knowledge {
  /** Those that this diff brought, and that are not fixed. */
  findings: { judgement: Judgement; isPromise: boolean }[];
  /** Leads that are no finding, and that nobody called intended. */
  openLeads: number;
  /** Tests of a promise that fail on the diff, with no fix to prove them. */
  failingPromises: number;
  /** Checks that are steady on the parent and flip on the diff. */
  flips: number;
  /** Tests and cases that ran validly on the changed code. */
  validChecks: number;
  /** Whether an agent planned it, as opposed to `check`. */
  isReviewed: boolean;
  /** Whether the search for leads came to its end. */
  isSearched: boolean;
  baseline?: { isGreen: boolean; passed?: number };
  /** On the code that would be committed: after `recheck`, that is the working tree. */
  suite?: SuiteOnDiff;
  /** Whether the change edits tests, and so may rightly have a few less. Their old versions are leads. */
  editsTests: boolean;
}

/** Below this share of the parent's tests, a suite has lost more than edits explain. */
const LEAST_SHARE = 0.75;

export function answerOf(known: Knowledge): Answer {
  const { findings, baseline, suite } = known;
  const open = findings.filter(({ judgement }) => judgement === "question" || judgement === "unjudged");
  const counts: Partial<Record<Reason["code"], number | boolean>> = {
    bug: findings.filter(({ judgement }) => judgement === "bug").length,
    "suite-red": suite?.status === "red" && baseline?.isGreen,
    "unconfirmed-change": open.filter(({ isPromise }) => !isPromise).length,
    "broken-promise": open.filter(({ isPromise }) => isPromise).length,
    "open-lead": known.openLeads,
    "failing-promise": known.failingPromises,
    "flips-on-diff": known.flips || suite?.status === "flaky",
    "no-evidence": known.validChecks === 0,
    "no-review": !known.isReviewed,
    "baseline-not-green": !baseline?.isGreen,
    "search-unfinished": !known.isSearched,
    "suite-not-run": !suite,
    ...(suite?.status === "green" && shortfallOf(suite, known)),
  };
  const reasons = REASONS.flatMap((code) => (counts[code] ? { code, count: Number(counts[code]) } : []));
  return { status: has(reasons, NOT_SAFE) ? "not-safe" : reasons.length > 0 ? "not-known" : "safe", reasons };
}

/** A green suite counts only if it ran about as many tests as the parent's did, or is seen to run the changed code. */
function shortfallOf(
  { passed, noticesBreakage }: SuiteOnDiff,
  known: Knowledge,
): Partial<Record<Reason["code"], number>> {
  const before = known.baseline?.passed;
  if (passed === 0) return { "suite-ran-nothing": 1 };
  if (passed === undefined || before === undefined) return noticesBreakage ? {} : { "suite-uncounted": 1 };
  return passed < before * (known.editsTests ? LEAST_SHARE : 1) ? { "suite-lost-tests": before - passed } : {};
}

const has = (reasons: Reason[], codes: readonly string[]): boolean => reasons.some(({ code }) => codes.includes(code));

/** What a gate makes of the answer. */
export function gateOf({ status, reasons }: Answer, failOn: "bug" | "catch"): "done" | "findings" | "noVerdict" {
  if (has(reasons, failOn === "bug" ? ["bug", "suite-red"] : [...NOT_SAFE, ...UNSETTLED])) return "findings";
  return (failOn === "bug" ? has(reasons, ["no-evidence"]) : status !== "safe") ? "noVerdict" : "done";
}
