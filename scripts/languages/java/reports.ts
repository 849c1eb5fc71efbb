// What Maven and Gradle share: class names from sources, compiler messages, and outcomes from JUnit XML.

import { basename, join } from "node:path";
import type { Command, Exit } from "../../base/command.ts";
import { entriesOf } from "../../base/disk.ts";
import { readText } from "../../base/read.ts";
import { notCollected } from "../../formats/failure.ts";
import { type JunitCase, type JunitProblem, readJunit } from "../../formats/junit.ts";
import { blame, type CompileError, failedWith, interrupted, neverRan } from "../../formats/outcomes.ts";
import type { Outcome } from "../../model/outcome.ts";
import type { Request } from "../runner.ts";
import { fromRoot } from "../units.ts";

export const JVM_SOURCE: RegExp = /\.(java|kt|groovy)$/;

/** The top-level classes that a source declares, by their full names. */
export function classesIn(source: string, path: string): string[] {
  const home = /^\s*package\s+([\w.]+)/m.exec(source)?.[1];
  const found = source.matchAll(
    /^(?:(?:@\w+(?:\(.*\))?|public|final|open|internal|abstract) +)*class\s+([\p{L}\p{N}_]+)/gmu,
  );
  const declared = [...found].map(([, name = ""]) => name);
  const simple = declared.length > 0 ? declared : [basename(path).replace(JVM_SOURCE, "")];
  return simple.map((name) => (home ? `${home}.${name}` : name));
}

export function classesByFile(tree: string, files: string[]): Map<string, string[]> {
  return new Map(files.map((file) => [file, classesIn(readText(join(tree, file)) ?? "", file)]));
}

/** The reports on these classes, and on the classes nested in them, down to `depth` folders below this one. */
export function reportsOn(classes: string[], folder: string, depth: number): string[] {
  const isOurs = (name: string): boolean =>
    classes.some((each) => name.startsWith(`TEST-${each}`) && /^[.$-]/.test(name.slice(`TEST-${each}`.length)));
  return entriesOf(folder).flatMap((entry) => {
    if (entry.isDirectory()) return depth > 0 ? reportsOn(classes, join(folder, entry.name), depth - 1) : [];
    return entry.name.endsWith(".xml") && isOurs(entry.name) ? [join(folder, entry.name)] : [];
  });
}

/** javac's and kotlinc's errors, as Maven and Gradle print them. */
export function jvmErrors(output: string, tree: string): CompileError[] {
  const located =
    /^(?:\[ERROR\] |e: )(?:file:\/\/)?(\S.*?\.(?:java|kt)): ?[[(]?(\d+)[,:] ?\d+[\])]?:? (.*)((?:\n.*symbol: .*)?)|^\s*(\S.*?\.java):(\d+): error: (.*)(?:\n.*\n.*(\n\s+symbol: .*))?/gm;
  return [...output.matchAll(located)].map((match) => {
    const [path = "", line, message, symbol = ""] = match.slice(match[1] ? 1 : 5);
    const file = fromRoot(tree, path);
    const text = `${message}${symbol.replace(/^\n.*symbol: +/, ": ")} (line ${line})`;
    return { file, message: text, inTest: !/(^|\/)src\/main\//.test(file) && /(^|\/)\w*[tT]ests?\//.test(file) };
  });
}

/** Runs without the network, and again with it when something has yet to be downloaded. */
export async function offlineFirst(
  request: Request,
  argv: string[],
  env: Command["env"],
  lacks: RegExp,
): Promise<Exit> {
  const { context, invocation } = request;
  const run = (...more: string[]): Promise<Exit> =>
    context.exec({
      argv: [...invocation.prefix, ...argv, ...more],
      cwd: invocation.cwd,
      env: { ...invocation.env, ...env },
    });
  if (argv.includes("-o") || argv.includes("--offline")) return run();
  const exit = await run("--offline");
  return exit.code !== 0 && lacks.test(exit.output) ? run() : exit;
}

export interface JvmRun {
  runner: string;
  exit: Exit;
  classes: Map<string, string[]>;
  reports(classes: string[]): string[];
  /** Whether the tests' JVM ended before its work did. */
  crashed: boolean;
  /** Finds the line that says why the build failed. */
  cause: RegExp;
}

export function jvmOutcomes(request: Request, run: JvmRun): Map<string, Outcome> {
  const { exit, classes } = run;
  const files = [...classes.keys()];
  const cases = new Map(
    [...classes].map(([file, own]) => [
      file,
      run.reports(own).flatMap((path) => readJunit(readText(path) ?? "") ?? []),
    ]),
  );
  const anyRan = [...cases.values()].some((own) => own.length > 0);
  const errors = anyRan ? [] : jvmErrors(exit.output, request.context.tree);
  if (errors.length > 0) return blame(errors, files, request.files, exit.output.slice(-8000));
  const outcomes = new Map<string, Outcome>();
  for (const [file, own] of cases) {
    const problem = own.find((each) => each.problem)?.problem;
    if (problem) outcomes.set(file, failureOf(problem));
    else if (run.crashed || exit.timedOut) {
      // A report may hold only the cases that ended before the JVM did.
      if (files.length === 1) outcomes.set(file, interrupted(exit));
    } else if (own.length > 0) outcomes.set(file, withoutFailure(own));
    else if (anyRan || exit.code === 0) outcomes.set(file, notCollected(run.runner));
    else if (files.length === 1) outcomes.set(file, neverRan(exit, run.cause));
  }
  return outcomes;
}

function withoutFailure(cases: JunitCase[]): Outcome {
  const passed = cases.filter(({ status }) => status === "passed");
  const ms = passed.reduce((sum, each) => sum + (each.ms ?? 0), 0);
  return passed.length > 0 ? { status: "passed", cases: passed.length, ms } : { status: "skipped" };
}

/** Gradle files every exception as a failure, so its class decides. */
function failureOf({ type, message, text }: JunitProblem): Outcome {
  const said = (message || (text.split(/\n\s+at /)[0] ?? "")).replace(`${type}: `, "");
  if (/Assert|Comparison|MultipleFailures|NotSatisfied/.test(type)) return failedWith("assertion", said, text);
  const cause = [...text.matchAll(/^Caused by: (.*)/gm)].at(-1)?.[1];
  const line = `${said === type ? type : `${type}: ${said}`}${cause ? `, caused by ${cause}` : ""}`;
  if (/TimedOut|Timeout/.test(type) && /timed out after|time-out/.test(said)) return failedWith("timeout", line, text);
  return failedWith(/NoClassDefFound|ClassNotFound|InInitializer/.test(type) ? "load" : "error", line, text);
}
