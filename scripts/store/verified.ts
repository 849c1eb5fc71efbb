// What the steps after `verify` need of its results.

import { badInput } from "../base/stop.ts";
import { type PlannedTest, plannedTests } from "../model/planned-tests.ts";
import type { Results, Review } from "../model/review.ts";
import type { TestResult } from "../model/verdict.ts";
import { notVerified } from "./folder.ts";
import { load } from "./state.ts";

export type VerifiedTest = PlannedTest & { result: TestResult };

export function requireResults(review: Review): Results {
  const results = load(review.folder, "results");
  if (!results) throw notVerified(review);
  return results;
}

/** The tests as they were verified, whatever has happened to plan.yaml since. */
export function verifiedTests(results: Results): VerifiedTest[] {
  return plannedTests(results.intents).map((test, index) => ({ ...test, result: results.tests[index] as TestResult }));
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
