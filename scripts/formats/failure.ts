// Turns what a runner says of an error into a `Failure`, and the cases of a file into an `Outcome`.

import { stripVTControlCharacters } from "node:util";
import type { Exit } from "../base/command.ts";
import { clip, oneLine as joinLines } from "../base/text.ts";
import type { Failure, Outcome } from "../model/outcome.ts";

export interface Thrown {
  name?: string;
  message?: string;
  stack?: string;
  /** As text, where the error has them apart from its message. */
  expected?: string;
  actual?: string;
  /** Where the runner itself says. */
  kind?: Failure["kind"];
}

export type TestResult = { status: "passed" | "skipped" } | { status: "failed"; error: Thrown; name?: string };

const MAX_MESSAGE = 1000;
const MAX_CASES = 50;
const MAX_VALUE = 350;
export const MAX_DETAIL = 8000;
const ASSERTION = /^\s*(\w*Error: |error: )?(\w*Assert\w*|expect[(.]|Snapshot )/;
const TIMEOUT = /^(Error: |thrown: ")?((test|hook) timed out|Timeout of \d+ms exceeded|Exceeded timeout of)/i;

/** Spaces within a line are kept, since they may be the very difference between two values. */
export function oneLine(text: string, most: number = MAX_MESSAGE): string {
  return clip(joinLines(text), most);
}

/** A message without its stack and without the source lines that runners quote. */
function withoutFrames(text: string): string {
  const [head = ""] = text.split(/\n\s+at \S/, 1);
  return head.replace(/\n.*\n *\^+$/gm, "").replace(/^\s*>?\s*\d* +\|.*$/gm, "");
}

export function failureOf(error: Thrown): Failure {
  const { name = "", expected, actual } = error;
  const said = withoutFrames(stripVTControlCharacters(error.message || error.stack || "The test failed"));
  const compares = expected !== undefined && actual !== undefined && expected !== actual;
  const asserts = compares || /Assert/.test(name) || ASSERTION.test(said);
  const kind = error.kind ?? (TIMEOUT.test(said) ? "timeout" : asserts ? "assertion" : "error");
  const title = kind === "assertion" || !name || said.includes(name) ? said : `${name}: ${said}`;
  const [headline = ""] = title.trim().split("\n", 1);
  const message = compares
    ? `expected ${oneLine(expected, MAX_VALUE)}, actual ${oneLine(actual, MAX_VALUE)} (${oneLine(headline.replace(/:$/, ""), 250)})`
    : oneLine(title);
  return { kind, message, detail: stripVTControlCharacters(error.stack ?? error.message ?? "").slice(0, MAX_DETAIL) };
}

/** The failure that a process's output shows, for when there is no better record. */
export function failureInOutput(
  exit: Pick<Exit, "output" | "timedOut" | "ms" | "code">,
  kind?: Failure["kind"],
): Failure {
  const output = stripVTControlCharacters(exit.output.slice(-20 * MAX_DETAIL));
  const detail = output.slice(-MAX_DETAIL);
  if (exit.timedOut) return { kind: "timeout", message: `timed out after ${Math.round(exit.ms / 1000)} s`, detail };
  const signs = [
    /\b\w*(Error|Exception)( \[\w+\])?: |^TS\d+ \[ERROR\]/m,
    /^\W*error: /im,
    /^.*(assert|expected|not ok|fail)/im,
    /^.+\s*$(?![\s\S])/m,
  ];
  const from = signs.map((sign) => output.search(sign)).find((at) => at >= 0);
  const said = from === undefined ? "" : withoutFrames(output.slice(from, from + MAX_DETAIL));
  const message = oneLine(said.split("\n").slice(0, 14).join("\n")) || `exit code ${exit.code}`;
  return { kind: kind ?? (/assert|expect/i.test(message) ? "assertion" : "error"), message, detail };
}

export const NO_TESTS: Outcome = {
  status: "absent",
  reason: "The file loaded, but no test in it ran. Declare a test with the project's own test framework.",
};

export function notCollected(runner: string): Outcome {
  const reason = `${runner} did not collect the file. Name and place it like the project's own tests, so that the runner's configuration includes it.`;
  return { status: "absent", reason };
}

export function failed(error: Thrown): Outcome {
  return { status: "failed", failure: failureOf(error) };
}

/** For a process that failed with no record of why, before or after its first test `started`. */
export function crashed(exit: Exit, started: boolean): Outcome {
  return { status: "failed", failure: failureInOutput(exit, started ? "error" : "load") };
}

/** The outcome of a file that ran to its end. */
export function outcomeOf(cases: TestResult[]): Outcome {
  const failures = cases.filter((each) => each.status === "failed");
  const names = failures.flatMap(({ name }) => name ?? []).slice(0, MAX_CASES);
  if (failures[0])
    return {
      status: "failed",
      failure: { ...failureOf(failures[0].error), ...(names.length > 0 && { cases: names }) },
    };
  const passed = cases.filter(({ status }) => status === "passed").length;
  if (passed > 0) return { status: "passed", cases: passed };
  return cases.length > 0 ? { status: "skipped" } : NO_TESTS;
}

/** The two values that a diff compares. `expectedSign` marks the lines of the expected one. */
export function sidesOf(diff: string, expectedSign: "-" | "+"): Pick<Thrown, "expected" | "actual"> {
  const lines = diff.split("\n").filter((line) => !/^(--- |\+\+\+ |@@)/.test(line));
  const side = (sign: string): string =>
    lines.flatMap((line) => (line[0] === sign || line[0] === " " ? line.slice(1) : [])).join(" ");
  return { expected: side(expectedSign), actual: side(expectedSign === "-" ? "+" : "-") };
}
