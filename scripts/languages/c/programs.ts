// What is added to a test's text to make it a program, and how the result of that program is read.

import { existsSync } from "node:fs";
import type { Exit } from "../../base/command.ts";
import { readText } from "../../base/read.ts";
import { failureInOutput, NO_TESTS } from "../../formats/failure.ts";
import { readJunit } from "../../formats/junit.ts";
import { failedWith, interrupted } from "../../formats/outcomes.ts";
import type { Outcome } from "../../model/outcome.ts";

/** The exit code by which a plain program says that it was skipped. */
const SKIPPED = 77;

const GOOGLE_MAIN = `
#ifdef JIT_REVIEW_NEEDS_MAIN
int main(int argc, char **argv) { testing::InitGoogleTest(&argc, argv); return RUN_ALL_TESTS(); }
#endif
`;

/** Only a return from `main` leaves the mark, so that `exit(0)` in the code under test is no pass. */
const WATCHED_MAIN = `
#include <stdio.h>
#include <stdlib.h>
#ifdef __cplusplus
extern "C" {
#endif
int __real_main(int, char **);
int __wrap_main(int, char **);
int __wrap_main(int jit_argc, char **jit_argv) {
  int jit_status = __real_main(jit_argc, jit_argv);
  fclose(fopen(getenv("JIT_REVIEW_RETURNED"), "w"));
  return jit_status;
}
#ifdef __cplusplus
}
#endif
`;

export const usesGoogleTest = (code: string): boolean =>
  /#\s*include\s*.g(test|mock)\/|^\s*(TYPED_)?TEST(_[FP])?\s*\(\w+,/m.test(code);

/** `assert` works even in a release build, and messages name the test's own path. */
export function programOf(code: string, path: string): string {
  const text = `#line 1 ${JSON.stringify(path)}\n${code}\n`;
  return usesGoogleTest(code) ? `${text}${GOOGLE_MAIN}` : `#undef NDEBUG\n${text}${WATCHED_MAIN}`;
}

export function googleOutcome(report: string, exit: Exit): Outcome {
  const xml = readText(report) ?? "";
  // A disabled test is listed like a passing one.
  const cases = readJunit(xml.replace(/(<testcase [^>]*status="notrun"[^>]*?) ?\/>/g, "$1><skipped/></testcase>"));
  if (!cases) return interrupted(exit, "error", exit.code === null ? lastWords(exit) : `exit code ${exit.code}`);
  const text = cases.find(({ problem }) => problem)?.problem?.text;
  if (text !== undefined) {
    const isThrown = /^(C\+\+|Unknown C\+\+|SEH) exception/m.test(text);
    return failedWith(isThrown ? "error" : "assertion", text.replace(/^.*\n/, ""), text);
  }
  // A sanitizer, or the set-up of a suite, can fail the program with every case green.
  if (exit.code !== 0) return { status: "failed", failure: failureInOutput(exit, "error") };
  const passed = cases.filter(({ status }) => status === "passed").length;
  return passed > 0 ? { status: "passed", cases: passed } : cases.length > 0 ? { status: "skipped" } : NO_TESTS;
}

export function plainOutcome(code: string, mark: string, exit: Exit): Outcome {
  // The program has then run a `main` of the project's, or of a library.
  if (!/\b(main|\w*TEST_CASE\w*|SCENARIO)\s*\(/.test(code)) return NO_TESTS;
  if (exit.code === SKIPPED) return { status: "skipped" };
  const returned = existsSync(mark);
  if (exit.code === 0) return returned ? { status: "passed", cases: 1 } : interrupted(exit, "error", "exit code 0");
  const asserts = returned || /assert/i.test(exit.output);
  return failedWith(asserts ? "assertion" : "error", lastWords(exit), exit.output);
}

function lastWords({ output, code }: Exit): string {
  return output.trim().split("\n").slice(-8).join("\n") || (code === null ? "a signal" : `exit code ${code}`);
}
