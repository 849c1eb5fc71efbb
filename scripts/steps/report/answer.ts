// Gathers all that the answer depends on.

import { hashFiles } from "../../base/hash.ts";
import { isTestFile } from "../../languages/file-roles.ts";
import { type Answer, answerOf } from "../../model/answer.ts";
import { isProse } from "../../model/file-kinds.ts";
import type { History } from "../../model/history.ts";
import type { Report } from "../../model/report-schema.ts";
import type { Review, SuiteOnDiff } from "../../model/review.ts";
import { isCatch, isEvidence } from "../../model/verdict.ts";
import { loadLeads } from "../../store/leads.ts";
import { load } from "../../store/state.ts";
import type { VerifiedTest } from "../../store/verified.ts";

/** After `recheck` the answer is about the working tree, and an edit since then leaves its suite unknown. */
export function currentSuite({ folder, repo }: Review, { workingTree }: History): SuiteOnDiff | undefined {
  if (!workingTree) return loadLeads(folder).suite;
  const now = hashFiles(repo, Object.keys(workingTree.files));
  return Object.entries(workingTree.files).every(([path, then]) => now[path] === then) ? workingTree.suite : undefined;
}

export function answerFor(
  review: Review,
  tests: VerifiedTest[],
  history: History,
  { findings, leads, probes }: Pick<Report, "findings" | "leads" | "probes">,
): Answer {
  const search = loadLeads(review.folder);
  const baseline = load(review.folder, "baseline");
  const results = tests.map(({ result }) => result);
  const flipping = [...results, ...search.leads.flatMap(({ result }) => result ?? [])].filter(
    ({ possibleRace, name }) =>
      possibleRace && !leads.some(({ id, judgement }) => id === name && judgement === "intended"),
  );
  const { suite, related = [] } = search;
  const ownTests = related.length + Number(Boolean(suite && (suite.passed ?? suite.noticesBreakage ?? true)));
  return answerOf({
    findings: findings
      .filter(({ state, isOld }) => state !== "fixed" && !isOld)
      .map(({ judgement, promise }) => ({ judgement, isPromise: Boolean(promise) })),
    openLeads: leads.filter(({ followed, judgement }) => !followed && judgement !== "intended").length,
    failingPromises: tests.filter(
      ({ promise, result }) => promise && result.failure && !isCatch(result) && !result.isOld,
    ).length,
    flips: new Set(flipping.map(({ name }) => name)).size,
    validChecks:
      results.filter(isEvidence).length +
      probes.reduce((sum, { inputs }) => sum + inputs, 0) +
      // Prose has no behaviour for an agent to try.
      (review.isCheck || review.changed.every(isProse) ? ownTests : 0),
    isReviewed: !review.isCheck,
    isSearched: search.found === "all" && !search.notes.some(({ code }) => code === "leads-failed"),
    baseline: baseline && { isGreen: baseline.status === "green", passed: baseline.passed },
    suite: currentSuite(review, history),
    editsTests: review.changed.some(isTestFile) || Boolean(history.workingTree),
  });
}
