// What the steps after `verify` need of its results.

import { badInput } from "../base/stop.ts";
import { standingLeads } from "../model/lead.ts";
import { type PlannedTest, plannedTests, unplannedTest } from "../model/planned-tests.ts";
import type { Results, Review } from "../model/review.ts";
import type { TestResult } from "../model/verdict.ts";
import { notVerified } from "./folder.ts";
import { loadLeads } from "./leads.ts";
import { load } from "./state.ts";

export type VerifiedTest = PlannedTest & { result: TestResult };

export function requireResults(review: Review): Results {
  const results = load(review.folder, "results");
  if (!results) throw notVerified(review);
  return results;
}

/** The tests as they were verified, whatever has happened to plan.yaml since, then the project's own that fail steadily. */
export function verifiedTests(review: Review, results: Results = requireResults(review)): VerifiedTest[] {
  const { leads } = loadLeads(review.folder);
  const planned = plannedTests(results.intents, leads).map((test, index) => ({
    ...test,
    result: results.tests[index] as TestResult,
  }));
  const followed = planned.map(({ lead }) => lead?.sameAs ?? lead?.id);
  const ignored = standingLeads(leads).flatMap((lead) =>
    lead.kind === "suite" && lead.result && !followed.includes(lead.id)
      ? [{ ...unplannedTest(lead), result: lead.result }]
      : [],
  );
  return [...planned, ...ignored];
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
