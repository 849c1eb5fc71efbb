// Drops a test that is an earlier one again, but for its title, its comments and its blank lines. In doubt, two tests differ.

import { dirname } from "node:path";
import { languageOf } from "../../languages/list.ts";
import type { PlannedTest } from "../../model/planned-tests.ts";
import { isEvidence, type TestResult } from "../../model/verdict.ts";

export function withoutTitles(path: string, code: string): string {
  const title = languageOf(path)?.testTitle;
  const lines = (title ? code.replace(title, "") : code).split("\n").map((line) => line.trimEnd());
  // Such a line may as well be part of a string.
  const hasLongString = /`|"""|'''|<<|\\$/m.test(code);
  return lines.filter((line) => hasLongString || !/^\s*($|(#|\/\/) (?!.*@))/.test(line)).join("\n");
}

export function dropDuplicates(tests: PlannedTest[], results: TestResult[]): TestResult[] {
  const firstOf = new Map<string, string>();
  return results.map((result, at) => {
    const { check, name } = tests[at] as PlannedTest;
    if (check.kind !== "test" || !isEvidence(result)) return result;
    // In another folder, the same import can name another module.
    const key = `${result.verdict} ${dirname(check.path)} ${withoutTitles(check.path, check.code)}`;
    const original = firstOf.get(key);
    if (!original) firstOf.set(key, name);
    const { logs, confirmed } = result;
    return original
      ? { name, verdict: "duplicate", reason: `the same test as ${original}`, mutant: "none", logs, confirmed }
      : result;
  });
}
