// Reads the output of `go test -json` for one package into an outcome for each test file.

import type { Exit } from "../../base/command.ts";
import { parseJson } from "../../base/read.ts";
import { NO_TESTS } from "../../formats/failure.ts";
import { failedWith, interrupted } from "../../formats/outcomes.ts";
import type { Outcome } from "../../model/outcome.ts";

export interface GoTest {
  name: string;
  /** Undefined when it started and never ended. */
  result?: "pass" | "fail" | "skip";
  output: string;
  ms: number;
}

export interface GoRun {
  tests: GoTest[];
  /** What the compiler said. Before Go 1.24 that is plain text among the events. */
  build: string;
  /** What the package printed outside any test. */
  output: string;
  result?: GoTest["result"];
}

interface Event {
  Action?: string;
  Test?: string;
  Output?: string;
  Elapsed?: number;
}

const CRASH = /^(?:panic: |fatal error: ).*/m;

export function parseGoRun(text: string): GoRun {
  const tests = new Map<string, GoTest>();
  const run: GoRun = { tests: [], build: "", output: "" };
  for (const line of text.split("\n")) {
    const { Action: action, Test: name, Output: output = "", Elapsed: seconds = 0 } = eventOn(line);
    if (action === undefined || action === "build-output") run.build += action ? output : `${line}\n`;
    else if (name !== undefined && !tests.has(name)) tests.set(name, { name, output: "", ms: 0 });
    const subject = name === undefined ? run : tests.get(name);
    if (!subject) continue;
    if (action === "output") subject.output += output;
    if (action === "pass" || action === "fail" || action === "skip") {
      // Under `-cpu 1,4` a test runs more than once.
      if (subject.result !== "fail") subject.result = action;
      if ("ms" in subject) subject.ms = seconds * 1000;
    }
  }
  return { ...run, tests: [...tests.values()] };
}

function eventOn(line: string): Event {
  return line.startsWith("{") ? (parseJson<Event>(line) ?? {}) : {};
}

/** `names` are the file's top-level tests. */
export function goOutcome(run: GoRun, names: string[], exit: Exit, alone: boolean): Outcome | undefined {
  const own = run.tests.filter(({ name }) => names.includes(name.split("/")[0] ?? ""));
  const leaves = own.filter(({ name }) => !own.some((other) => other.name.startsWith(`${name}/`)));
  const text = own.map(({ output }) => output).join("");
  const failed = own.filter(({ result, output }) => result === "fail" && output.includes("--- FAIL"));
  if (failed.length > 0) return failureIn(failed, text);

  const allEnded = run.tests.every(({ result, output }) => result && !CRASH.test(output));
  const stoppedLate = run.result !== "pass" && !run.tests.some(({ result }) => result === "fail");
  const isWhole =
    names.every((name) => own.some((test) => test.name === name)) &&
    own.every(({ result }) => result && result !== "fail");
  if (!(allEnded || isWhole) || (stoppedLate && (allEnded || alone))) {
    // A crash outside a test's own goroutine, or a hang, cannot be laid on one file of several.
    if (!alone) return undefined;
    const crash = CRASH.exec(text + run.output)?.[0];
    if (crash?.includes("test timed out")) return failedWith("timeout", crash, text + run.output);
    if (crash) return failedWith(own.length > 0 ? "error" : "load", crash, text + run.output);
    return interrupted(
      { ...exit, output: text + run.output },
      own.length > 0 ? "error" : "load",
      lastSaid(text + run.output),
    );
  }
  const passed = leaves.filter(({ result }) => result === "pass");
  if (passed.length > 0)
    return { status: "passed", cases: passed.length, ms: passed.reduce((sum, { ms }) => sum + ms, 0) };
  return leaves.length > 0 ? { status: "skipped" } : NO_TESTS;
}

function failureIn(failed: GoTest[], detail: string): Outcome {
  const crash = CRASH.exec(detail)?.[0] ?? /WARNING: DATA RACE/.exec(detail)?.[0];
  if (crash) return failedWith("error", crash.replace(/ \[recovered.*/, ""), detail);
  // A subtest says what went wrong, and its parent only that it did.
  const said = failed.toReversed().map(({ output }) => complaintIn(output));
  return failedWith("assertion", said.findLast(Boolean) ?? `${failed[0]?.name} failed`, detail);
}

/** Go prints `t.Log` and `t.Error` alike, so this is the first entry that compares values, or else the last. */
function complaintIn(output: string): string {
  const body = output.replace(/^\s*(=== \w+|--- \w+:) .*\n/gm, "");
  const entries = body.split(/^ +\S+\.go:\d+: ?/m).map((entry) => entry.trim());
  const entry = entries.find((each) => /\b(want|expected|got)/i.test(each)) ?? entries.findLast(Boolean) ?? "";
  // testify puts a stack before the values, and a diff after them.
  return entry
    .replace(/^Error Trace:[\s\S]*?\tError:/, "")
    .replace(/\n\s*(Diff|Test):[\s\S]*/, "")
    .trim();
}

function lastSaid(output: string): string {
  return (
    output.split("\n").findLast((line) => line.trim() && !/^(=== |--- |FAIL|PASS|ok |coverage: )/.test(line)) ?? ""
  );
}
