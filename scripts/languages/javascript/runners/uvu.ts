// uvu. It has no reporters and loads all files into one process, so each file gets a run of its own, and its output is read.

import { join, relative, resolve } from "node:path";
import type { Exit } from "../../../base/command.ts";
import { escapeRegExp } from "../../../base/text.ts";
import { names, programName, sift, valuesOf } from "../../../command/arguments.ts";
import { interruption, readEvents } from "../../../formats/events.ts";
import { crashed, notCollected, outcomeOf, type TestResult } from "../../../formats/failure.ts";
import { endedEarly } from "../../../formats/outcomes.ts";
import { passedIn } from "../../../formats/summary.ts";
import type { Outcome } from "../../../model/outcome.ts";
import { runEachFile } from "../../each-file.ts";
import type { Runner } from "../../runner.ts";
import { watchingExit } from "./common.ts";
import { measuredByNode } from "./v8-coverage.ts";

const RULES = { valued: names("-r --require -i --ignore -C --cwd"), drop: names("-b --bail") };
const FOUND = /((^|\/)(__)?tests?(__)?\/.*|\.(tests?|spec)|^tests?)\.([mc]js|[jt]sx?)$/;
const FAILURE = /^ {3}FAIL .*?"(.*)"\n([\s\S]*?)(?=^ {3}FAIL |^ {2}Total: |(?![\s\S]))/gm;
const SUMMARY = /^ {2}Total: +(\d+)\n {2}Passed: +(\d+)\n {2}Skipped: +(\d+)$/m;

function failedCase([, name, text = ""]: RegExpMatchArray): TestResult {
  const [said = ""] = text.split(/^ +at /m, 1);
  // Its diffs show each space as a dot.
  const side = (sign: string): string | undefined =>
    said
      .match(new RegExp(`(?<=^ +(L\\d+ +)?\\${sign}{2}).*?(?= *(\\((Expected|Actual)\\))?$)`, "gm"))
      ?.join("")
      .replaceAll("·", " ")
      .trim();
  const kind = /^.* {2}\([\w.]+\)$/m.test(said) ? "assertion" : "error";
  return {
    status: "failed",
    name,
    error: { message: said, stack: text, expected: side("+"), actual: side("-"), kind },
  };
}

function read(path: string, events: string, exit: Exit): Outcome {
  const { output } = exit;
  const failures = [...output.matchAll(FAILURE)].map(failedCase);
  if (failures.length > 0) return outcomeOf(failures);
  const [, total, passed, skipped] = SUMMARY.exec(output)?.map(Number) ?? [];
  const started = output.split("\n").includes(path);
  if (total === undefined && !started && exit.code !== 0) return crashed(exit, false);
  const interrupted = interruption(readEvents(events), true);
  if (interrupted) return interrupted;
  // A hook that throws ends its suite in silence, with exit code 0.
  if (total === undefined || passed !== total || exit.code !== 0) return endedEarly(exit.code, output);
  if (total > 0) return { status: "passed", cases: total };
  return started ? outcomeOf(skipped ? [{ status: "skipped" }] : []) : notCollected("uvu");
}

export const uvu: Runner = measuredByNode({
  name: "uvu",
  claims: (argv) => programName(argv[0]) === "uvu",
  isolates: true,
  selects: ({ argv, cwd }, path) =>
    sift(argv.slice(1), RULES).positionals.length > 0 || FOUND.test(relative(cwd, path)),
  run(request) {
    const { context, invocation } = request;
    const [program = "", ...args] = invocation.argv;
    const { options, positionals } = sift(args, RULES);
    const [folder = ".", declared = ""] = positionals;
    const root = resolve(invocation.cwd, ...valuesOf(args, "-C", "--cwd"), folder);
    return runEachFile(request, (file, scratch) => {
      const [path, events] = [relative(root, join(context.tree, file)), join(scratch, "events")];
      const pattern = `^(?=.*(?:${declared}))${escapeRegExp(path)}$`;
      return {
        argv: [program, folder, pattern, ...options],
        env: { ...watchingExit(request, { [pattern.replaceAll("\\", "/")]: events }) },
        read: (exit) => read(path, events, exit),
      };
    });
  },
  failures: (output) => [...output.matchAll(FAILURE)].map(([, name = ""]) => ({ name })),
  passed: passedIn(/^ {2}Passed: +(?<passed>\d+)$/gm),
});
