// What the steps after `verify` need of its results.

import { attempt } from "../base/disk.ts";
import { badInput } from "../base/stop.ts";
import { gate } from "../model/gate.ts";
import { currentLeads } from "../model/lead.ts";
import type { Judged } from "../model/plan.ts";
import { type PlannedTest, plannedTests, unplannedTest } from "../model/planned-tests.ts";
import type { Results, Review } from "../model/review.ts";
import type { TestResult } from "../model/verdict.ts";
import { notVerified } from "./folder.ts";
import { readJudgements } from "./judgements.ts";
import { loadLeads } from "./leads.ts";
import { load } from "./state.ts";

export interface VerifiedTest extends PlannedTest {
  result: TestResult;
  /** For a case of new code, whose right result is not the parent's: what the agent says that it is. */
  should?: string;
}

export function requireResults(review: Review): Results {
  const results = load(review.folder, "results");
  if (!results) throw notVerified(review);
  return results;
}

/**
 * The tests as they were verified, whatever has happened to plan.yaml since. Then the proven leads that the plan leaves
 * out and that are findings all the same: the project's own tests, and those judged anything but intended.
 */
export function verifiedTests(review: Review, results: Results = requireResults(review)): VerifiedTest[] {
  const { leads } = loadLeads(review.folder);
  const planned = plannedTests(results.intents, leads).map((test, index) => {
    const result = results.tests[index] as TestResult;
    // A lead's cause may have been found since.
    return { ...test, result: test.lead?.cause && !test.promise ? { ...result, cause: test.lead.location } : result };
  });
  const followed = planned.flatMap(({ lead }) => (lead ? [lead.sameAs, lead.id] : []));
  const entries = attempt(() => readJudgements(review.folder)) ?? new Map<string, Judged>();
  const unplanned = currentLeads(leads).flatMap((lead) => {
    const judgement = gate((entries.get(lead.id) ?? lead.answer)?.views ?? {}, []);
    const counts = review.isCheck || lead.kind === "suite" || judgement === "bug" || judgement === "question";
    if (!counts || lead.result?.verdict !== "catching" || followed.includes(lead.id)) return [];
    return [{ ...unplannedTest(lead), result: { ...lead.result, cause: lead.cause && lead.location } }];
  });
  return [...planned, ...unplanned].map((test) => {
    const should = entries.get(test.name)?.should ?? test.risk.should ?? test.lead?.answer?.should;
    return test.check.kind === "case" && should ? { ...test, should } : test;
  });
}

export function testNamed(tests: VerifiedTest[], name: string): VerifiedTest {
  const test = tests.find((each) => each.name === name);
  if (test) return test;
  throw badInput(
    "unknown-test",
    `The verified plan has no test called ${name}.`,
    `It has: ${tests.map((each) => each.name).join(", ") || "none"}.`,
  );
}
