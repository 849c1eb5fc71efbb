// tape. Each file runs as a script of its own, since one that throws would end the others.

import type { Exit } from "../../../base/command.ts";
import { programName, sift, valuesOf } from "../../../command/arguments.ts";
import { type Event, interruption } from "../../../formats/events.ts";
import { crashed, NO_TESTS, outcomeOf, type Thrown } from "../../../formats/failure.ts";
import { endedEarly } from "../../../formats/outcomes.ts";
import { passedInTap } from "../../../formats/summary.ts";
import { casesOf, type Point, parseTap, tapFailures } from "../../../formats/tap.ts";
import type { Outcome } from "../../../model/outcome.ts";
import { namesFile } from "../../path-arguments.ts";
import type { Runner } from "../../runner.ts";
import { nodeCommand, runScripts, runsScriptUsing, selectsScript } from "./node.ts";
import { measuredByNode } from "./v8-coverage.ts";

const isTape = (program: string | undefined): boolean => /^(tape|tape-es|ts-tape)$/.test(programName(program));

/** tape's diagnostics only look like YAML, so their fields are read as text. */
function thrownIn(output: string, { name }: Point): Thrown {
  const block = output.slice(output.search(/^not ok (?!.*# TODO)/im)).split(/^ {2}\.\.\.$/m, 1)[0] ?? "";
  const field = (key: string): string | undefined =>
    new RegExp(`^ {4}${key}: +(?:\\|-\\n)?(.*(?:\\n {6}.*)*)`, "m").exec(block)?.[1]?.trim();
  const stack = field("stack");
  if (/timed out after \d+ms/.test(name)) return { message: name, stack, kind: "timeout" };
  const raised = field("operator") === "error" || /^\w*Error\b|^test exited without ending/.test(name);
  if (raised) return { message: name, stack };
  return { message: name, stack, expected: field("expected"), actual: field("actual"), kind: "assertion" };
}

function read(exit: Exit, events: Event[]): Outcome {
  const { output } = exit;
  const { points, complete } = parseTap(output);
  const outcome = outcomeOf(casesOf(points, (point) => thrownIn(output, point)));
  const started = /^TAP version/m.test(output);
  const cutShort = outcome.status === "failed" && /^test exited without ending/.test(outcome.failure.message);
  if (outcome.status === "failed" && !cutShort) return outcome;
  const interrupted = interruption(events, started);
  if (interrupted || cutShort) return interrupted ?? outcome;
  if (exit.code !== 0) return crashed(exit, started);
  if (started && !complete) return endedEarly(0, exit.output);
  return outcome === NO_TESTS && /^# SKIP /m.test(output) ? { status: "skipped" } : outcome;
}

export const tape: Runner = measuredByNode({
  name: "tape",
  claims: (argv, cwd) => isTape(argv[0]) || runsScriptUsing(argv, cwd, "tape"),
  isolates: true,
  selects(invocation, path, tree) {
    const [program, ...args] = invocation.argv;
    if (!isTape(program)) return selectsScript(invocation, path, tree);
    const globs = sift(args, { valued: ["-r", "--require"] }).positionals;
    return (
      !args.some((word) => /^(-i|--ignore)/.test(word)) && globs.some((word) => namesFile(word, invocation.cwd, path))
    );
  },
  run(request) {
    const [program = "", ...args] = request.invocation.argv;
    const required = valuesOf(args, "-r", "--require").flatMap((name) => ["--require", name]);
    return runScripts(request, isTape(program) ? { argv: [program, ...required] } : nodeCommand(request), read);
  },
  failures: tapFailures,
  passed: passedInTap,
});
