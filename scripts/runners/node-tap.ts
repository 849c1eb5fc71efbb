// node-tap.

import { join } from "node:path";
import { names, programName, sift } from "./arguments.ts";
import { interruption, readEvents } from "./formats/events.ts";
import { endedEarly, failureInOutput, NO_TESTS, outcomeOf, type Thrown } from "./formats/failure.ts";
import { casesOf, type Point, parseTap, show, tapFailures } from "./formats/tap.ts";
import { installedMajor, isJavaScript, isPlainValue, localPath, runEachFile } from "./javascript.ts";
import { nodeCommand, runsScriptUsing, witnessing } from "./node.ts";
import type { Exit, Outcome, Runner } from "./runner.ts";

const RULES = {
  valued: names("--node-arg --test-arg --test-env --before --after --rcfile --tsconfig --plugin -t --timeout"),
  drop: names(`-b --bail -w --watch -i --invert -O --only --snapshot --changed -n --100 --cov* --no-cov* --check-coverage
    --no-check-coverage --allow-* --disable-coverage --show-full-coverage -J --jobs-auto --fail-skip --fail-todo`),
  dropValued: names(`-R --reporter* -g --grep -j --jobs -o --output-* -s --save -M --coverage-map --coverage-report
    --branches --functions --lines --statements`),
};

function thrownBy({ name, diag }: Point): Thrown {
  const stack = String(diag.stack ?? "");
  if (name === "timeout!" || diag.expired) return { message: "timed out", stack, kind: "timeout" };
  if (diag.tapCaught || diag.type || name === "test unfinished")
    return { name: String(diag.type ?? ""), message: name, stack };
  const lines = String(diag.diff ?? "")
    .split("\n")
    .filter((line) => !/^(--- |\+\+\+ |@@)/.test(line));
  const side = (sign: string): string =>
    lines.flatMap((line) => (line[0] === sign || line[0] === " " ? line.slice(1) : [])).join(" ");
  const values = diag.diff
    ? { expected: side("-"), actual: side("+") }
    : "found" in diag && { expected: show(diag.wanted ?? diag.pattern), actual: show(diag.found) };
  return { message: name, stack, kind: "assertion", ...values };
}

function read(path: string, file: string, exit: Exit): Outcome {
  const { points, complete } = parseTap(exit.output);
  // The tap command sums each file up in a point of its own, which is no test.
  const own = points.filter(({ name }) => !name.includes(file));
  const outcome = outcomeOf(casesOf(own, thrownBy));
  const events = readEvents(path).filter(
    (each) => each.event !== "exit" || !/node_modules/.test(each.stack?.split("\n")[2] ?? ""),
  );
  const interrupted = interruption(
    events,
    own.some(({ status }) => status === "passed"),
  );
  const exited = events.some(({ event }) => event === "exit");
  if (interrupted && (exited || own.length === 0)) return interrupted;
  if (outcome.status === "failed") return outcome;
  if (points.some(({ status }) => status === "failed") || (exit.code !== 0 && points.length === 0)) {
    return { status: "failed", failure: failureInOutput(exit, own.length > 0 ? "error" : "load") };
  }
  return complete || outcome === NO_TESTS ? outcome : endedEarly(exit.code);
}

export const nodeTap: Runner = {
  name: "node-tap",
  claims: (argv, cwd) => (programName(argv[0]) === "tap" && argv[1] !== "report") || runsScriptUsing(argv, cwd, "tap"),
  accepts: isJavaScript,
  run(request) {
    const [program = "tap", ...args] = request.invocation.argv;
    const { options } = sift(args, { ...RULES, isValue: isPlainValue(request.invocation.cwd) });
    const isOld = (installedMajor(request, "tap") ?? Infinity) < 18;
    const unmeasured = names(isOld ? "--no-coverage --no-check-coverage" : "--disable-coverage --allow-empty-coverage");
    const { argv, env } =
      programName(program) === "tap"
        ? { argv: [program, ...options, ...unmeasured, "--reporter=tap", "--no-bail"], env: {} }
        : nodeCommand(request);
    return runEachFile(request, (file, folder) => {
      const [path, events] = [localPath(request, file), join(folder, "events")];
      return {
        argv: [...argv, path],
        env: { ...env, ...witnessing(request, path, events) },
        read: (exit) => read(events, path, exit),
      };
    });
  },
  failures: (output) => tapFailures(output),
  foundNothing: ({ output }) => /No (valid )?test files found/i.test(output),
};
