// node-tap.

import { join } from "node:path";
import { readJson, readText } from "../../../base/read.ts";
import { names, programName, sift } from "../../../command/arguments.ts";
import { type Event, interruption, readEvents } from "../../../formats/events.ts";
import { failed, NO_TESTS, notCollected, outcomeOf, sidesOf, type Thrown } from "../../../formats/failure.ts";
import { passedIn } from "../../../formats/summary.ts";
import { casesOf, type Point, parseTap, show, tapFailures } from "../../../formats/tap.ts";
import type { Outcome } from "../../../model/outcome.ts";
import { namesFile, pathsSelect } from "../../path-arguments.ts";
import type { Request, Runner, RunResults } from "../../runner.ts";
import {
  fileFilters,
  installedMajor,
  isConfigured,
  isJavaScript,
  isPlainValue,
  localPath,
  watchingExit,
} from "./common.ts";
import { nodeCommand, runScripts, runsScriptUsing, selectsScript } from "./node.ts";

const RULES = {
  valued: names("--node-arg --test-arg --test-env --before --after --rcfile --tsconfig --plugin -t --timeout"),
  drop: names(`-b --bail -w --watch -i --invert -O --only --snapshot --changed -n --100 --cov* --no-cov* --check-coverage
    --no-check-coverage --allow-* --disable-coverage --show-full-coverage -J --jobs-auto --fail-skip --fail-todo`),
  dropValued: names(`-R --reporter* -g --grep -j --jobs -o --output-* -s --save -M --coverage-map --coverage-report
    --branches --functions --lines --statements`),
  filters: names("-g --grep -i --invert -O --only"),
};
const PICKS_FILES = /\b(files|include|exclude|extends|test-regex|test-ignore)"?:/;
const FOUND = /^(?!.*\/(fixtures?|dist)\/).*((^|\/)(tests?|__tests?__)\/.*|[./](tests?|spec))\.([cm]?[jt]s|[jt]sx)$/;

function thrownBy({ name, diag }: Point): Thrown {
  const stack = String(diag.stack ?? "");
  if (name === "timeout!" || diag.expired) return { message: "timed out", stack, kind: "timeout" };
  if (diag.tapCaught || diag.type || name === "test unfinished")
    return { name: String(diag.type ?? ""), message: name, stack };
  const values = diag.diff
    ? sidesOf(String(diag.diff), "-")
    : "found" in diag && { expected: show(diag.wanted ?? diag.pattern), actual: show(diag.found) };
  return { message: name, stack, kind: "assertion", ...values };
}

/** The outcome of one file from its own TAP, when that or a preload tells how it ended. */
function read(tap: string, events: Event[]): Outcome | undefined {
  const { points, complete } = parseTap(tap);
  const outcome = outcomeOf(casesOf(points, thrownBy));
  const interrupted = interruption(events, points.length > 0);
  if (interrupted && (points.length === 0 || events.some(({ event }) => event === "exit"))) return interrupted;
  if (outcome.status === "failed" || complete) return outcome;
  return interrupted;
}

/** For `node test.js`, which needs no tap command. */
function runAsScripts(request: Request): Promise<RunResults> {
  return runScripts(request, nodeCommand(request), ({ output, code }, events) => {
    return read(output, events) ?? (code === 0 && !output.trim() ? NO_TESTS : undefined);
  });
}

async function runWithTap(request: Request): Promise<RunResults> {
  const { context, invocation, files } = request;
  const { prefix, argv, cwd, env } = invocation;
  const [program = "tap", ...args] = argv;
  const { options } = sift(args, { ...RULES, isValue: isPlainValue(cwd) }, request.isOwn);
  const isOld = (installedMajor(request, "tap") ?? Infinity) < 18;
  const unmeasured = names(isOld ? "--no-coverage --no-check-coverage" : "--disable-coverage --allow-empty-coverage");
  const folder = context.scratch();
  const paths = files.map((file) => localPath(request, file));
  const events = Object.fromEntries(paths.map((path, at) => [path, join(folder, `events-${at}`)]));
  const ours = [...unmeasured, ...names("--reporter=tap --no-bail --jobs=1"), `--output-dir=${folder}`];
  const exit = await context.exec({
    argv: [...prefix, program, ...options, ...ours, ...paths],
    cwd,
    env: { ...env, ...watchingExit(request, events) },
  });
  const { points } = parseTap(exit.output);
  const outcomes = new Map<string, Outcome>();
  for (const [at, file] of files.entries()) {
    const path = paths[at] ?? file;
    // The tap command sums each file up in a point of its own, once its process has ended.
    const summary = points.find(
      ({ name, diag }) => name === path || name.startsWith(`${path} `) || diag.expired === path,
    );
    const tap = readText(join(folder, `${path}.tap`)) ?? "";
    const outcome = summary && read(tap, readEvents(events[path] ?? ""));
    if ((summary?.diag.signal || summary?.diag.expired) && outcome?.status !== "failed")
      outcomes.set(file, failed({ message: "timed out", kind: "timeout" }));
    else if (outcome && (outcome.status === "failed" || summary.status !== "failed")) outcomes.set(file, outcome);
    else if (summary && summary.status !== "failed") outcomes.set(file, NO_TESTS);
    else if (/No valid test files found/i.test(exit.output)) outcomes.set(file, notCollected("tap"));
  }
  return { outcomes, exit };
}

export const nodeTap: Runner = {
  name: "node-tap",
  claims: (argv, cwd) => (programName(argv[0]) === "tap" && argv[1] !== "report") || runsScriptUsing(argv, cwd, "tap"),
  accepts: isJavaScript,
  isolates: true,
  selects(invocation, path, tree) {
    const { argv, cwd } = invocation;
    if (programName(argv[0]) !== "tap") return selectsScript(invocation, path, tree);
    const words = fileFilters(
      argv.slice(1).filter((word) => word !== "run"),
      RULES,
    );
    const picksFiles =
      argv.some((word) => /^(-[ns]$|--(files|include|exclude|save|rcfile|test-(regex|ignore)))/.test(word)) ||
      isConfigured(tree, cwd, [".taprc"], PICKS_FILES) ||
      PICKS_FILES.test(JSON.stringify(readJson<{ tap?: unknown }>(join(cwd, "package.json"))?.tap ?? ""));
    return picksFiles ? words.some((word) => namesFile(word, cwd, path)) : pathsSelect(words, cwd, path, FOUND);
  },
  run: (request) => (programName(request.invocation.argv[0]) === "tap" ? runWithTap(request) : runAsScripts(request)),
  failures: tapFailures,
  passed: passedIn(/^# \{ total: \d+(?:, pass: (?<passed>\d+))?/gm),
  foundNothing: ({ output }) => /No (valid )?test files found/i.test(output),
};
