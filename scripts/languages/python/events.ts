// Runs Python with our pytest plugin or unittest driver, and turns the events they record into outcomes.

import { delimiter, join } from "node:path";
import type { Exit } from "../../base/command.ts";
import { shipped } from "../../base/home.ts";
import { parseJson, readText } from "../../base/read.ts";
import { programName } from "../../command/arguments.ts";
import { NO_TESTS } from "../../formats/failure.ts";
import { failedWith, interrupted, neverRan } from "../../formats/outcomes.ts";
import type { Failure, Outcome } from "../../model/outcome.ts";
import type { Request, RunResults } from "../runner.ts";
import { observeLines } from "./lines.ts";

export const ASSETS: string = shipped("scripts/languages/python/assets");

export type Event = { file: string } & (
  | { event: "loading" | "running" | "idle" | "skipped" }
  | { event: "done" }
  | { event: "passed"; ms: number }
  | ({ event: "failed" } & Required<Pick<Failure, "kind" | "message" | "detail">> & { name?: string })
);

export const isPython = (word?: string): boolean => /^(python|pypy|py)[\d.]*t?$/.test(programName(word));

/** Where `-m MODULE` ends in a command that starts Python, or 0 when it does not run that module. */
export function afterModule(argv: string[], module: string): number {
  if (!isPython(argv[0])) return 0;
  const at = argv.findIndex(
    (word, index) => index > 0 && !/^-[WX]$/.test(argv[index - 1] ?? "") && /^(-m|[^-])/.test(word),
  );
  if (argv[at] === `-m${module}`) return at + 1;
  return argv[at] === "-m" && argv[at + 1] === module ? at + 2 : 0;
}

/** With `sharesStart`, the project is loaded once for all files, so a failure there is that of each. */
export async function runRecorded(request: Request, argv: string[], sharesStart: boolean = false): Promise<RunResults> {
  const { context, invocation, files, apart, isOwn } = request;
  const events = join(context.scratch(), "events.jsonl");
  const paths = files.map((file) => join(context.tree, file));
  const observer = observeLines(request);
  const importPath = [invocation.env.PYTHONPATH, (observer?.env ?? context.env).PYTHONPATH, ASSETS];
  const exit = await context.exec({
    argv: [...invocation.prefix, ...argv],
    cwd: invocation.cwd,
    env: {
      ...invocation.env,
      PYTHONPATH: importPath.filter(Boolean).join(delimiter),
      PYTHONDONTWRITEBYTECODE: "1",
      // It would strip the `assert` statements.
      PYTHONOPTIMIZE: undefined,
      JIT_REVIEW_REQUEST: JSON.stringify({ files: paths, events, apart, isOwn }),
    },
  });
  const recorded = parseEvents(readText(events) ?? "");
  const isSplit = apart && files.length > 1 && !(sharesStart && recorded.length === 0);
  const outcomes = new Map<string, Outcome>();
  for (const file of files) {
    const path = join(context.tree, file);
    // The call's exit code is not that of this file's process, so one that ended early is run again by itself.
    if (isSplit && !recorded.some((each) => each.file === path && each.event === "done")) continue;
    const outcome = outcomeOf(path, recorded, exit, files.length === 1);
    if (outcome) outcomes.set(file, outcome);
  }
  return { outcomes, exit, coverage: observer?.read() };
}

/** A last line without its end was cut short by a kill. */
export function parseEvents(text: string): Event[] {
  return text.split("\n").flatMap((line) => {
    const event = parseJson<Event | null>(line);
    return typeof event?.file === "string" ? [event] : [];
  });
}

export function outcomeOf(path: string, events: Event[], exit: Exit, alone: boolean): Outcome | undefined {
  if (events.length === 0) return exit.timedOut ? undefined : neverStarted(exit);
  const own = events.filter(({ file }) => file === path);
  const failure = own.find((each) => each.event === "failed");
  if (failure) {
    // Two test files of one name in different folders: only the second fails, and only in company.
    if (!alone && failure.detail.includes("import file mismatch")) return undefined;
    const outcome = failedWith(failure.kind, essence(failure.message), failure.detail);
    const cases = own.flatMap((each) => (each.event === "failed" && each.name) || []).slice(0, 50);
    return outcome.status === "failed" && cases.length > 0
      ? { ...outcome, failure: { ...outcome.failure, cases } }
      : outcome;
  }
  if (!own.some(({ event }) => event === "done")) {
    const state = own.findLast(({ event }) => ["loading", "running", "idle"].includes(event))?.event ?? "idle";
    // A batch's time may have been used up by the files before this one.
    if (state === "idle" || (exit.timedOut && !alone)) return undefined;
    return interrupted(exit, state === "loading" ? "load" : "error", `exit code ${exit.code}`);
  }
  const passed = own.filter((each) => each.event === "passed");
  if (passed.length > 0) {
    const ms = Math.round(passed.reduce((sum, each) => sum + each.ms, 0));
    return { status: "passed", cases: passed.length, ms };
  }
  if (own.some(({ event }) => event === "skipped")) return { status: "skipped" };
  return NO_TESTS;
}

/** A `conftest.py` or a plugin that cannot be imported stops pytest before it looks at any file. */
function neverStarted(exit: Exit): Outcome {
  const raised = [...exit.output.matchAll(/^(?:E +)?([\w.]*(?:Error|Exception|Exit)(?::.*)?)$/gm)].at(-1)?.[1];
  if (raised && !/No module named '?(pytest|jit_review)/.test(raised)) return failedWith("load", raised, exit.output);
  return neverRan(exit, /^.*\berror: .*/im);
}

/** The values come first. What follows them is a diff of the same values. */
function essence(message: string): string {
  const explained = /^[\s\S]*?(^|AssertionError: )assert .*/m.exec(message);
  return explained?.[0] ?? message.split(/\n\n(?=First differing|Diff is)|\n(?=- .*\n[?+] )/)[0] ?? message;
}
