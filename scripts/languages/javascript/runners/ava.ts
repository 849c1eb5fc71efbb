// ava. Each file gets a call of its own, because its TAP does not say which file a test is from.

import type { Exit } from "../../../base/command.ts";
import { names, programName, sift } from "../../../command/arguments.ts";
import { crashed, failed, NO_TESTS, notCollected, outcomeOf, sidesOf, type Thrown } from "../../../formats/failure.ts";
import { endedEarly } from "../../../formats/outcomes.ts";
import { passedIn } from "../../../formats/summary.ts";
import { casesOf, type Point, parseTap, tapFailures } from "../../../formats/tap.ts";
import type { Outcome } from "../../../model/outcome.ts";
import { runEachFile } from "../../each-file.ts";
import { pathsSelect } from "../../path-arguments.ts";
import type { Runner } from "../../runner.ts";
import { localPath } from "./common.ts";
import { measuredByNode } from "./v8-coverage.ts";

const RULES = {
  valued: names("--config --node-arguments -T --timeout"),
  drop: names("--fail-fast -w --watch -u --update-snapshots -t --tap -v --verbose"),
  dropValued: names("-m --match -c --concurrency"),
  filters: names("-m --match"),
};

function thrownBy({ name, diag }: Point): Thrown {
  const stack = String(diag.at ?? "");
  const message = String(diag.message ?? "");
  const details = Object.entries(diag.details ?? {}).map(([label, text]) => [label, String(text)]);
  const said = details.flat().join(" ");
  if (/^Exited because no new tests|^Test timeout exceeded/.test(message || name))
    return { message: name, kind: "timeout" };
  if (/^(Error thrown in|Rejected promise returned by) test/.test(said)) {
    return { message: said, stack, kind: /AssertionError/.test(said) ? "assertion" : "error" };
  }
  if (diag.name !== "AssertionError") return { name: String(diag.name ?? ""), message: message || name, stack };
  const [label = "", diff = ""] = details[0] ?? [];
  if (label.startsWith("Difference")) return { message: name, stack, kind: "assertion", ...sidesOf(diff, "+") };
  return { message: [name, message, said].filter(Boolean).join(": "), stack, kind: "assertion" };
}

function read(exit: Exit): Outcome {
  const { output } = exit;
  if (/Couldn.t find any (matching )?(files|tests)/.test(output)) return notCollected("ava");
  // It exits 1 when `--match` takes no test.
  if (/^1\.\.0$/m.test(output) && !/^not ok/m.test(output)) return NO_TESTS;
  // Its TAP reporter crashes in these functions while it reports its own time limit, or an exit.
  if (/TapReporter\.writeTimeout/.test(output))
    return failed({ message: "timed out at ava's own limit", kind: "timeout" });
  if (/Exiting due to process\.exit|TapReporter\.writeProcessExit/.test(output)) return endedEarly(null, output);
  const { points, complete } = parseTap(output);
  const real = points.filter(({ name }) => !/^No tests found in /.test(name));
  const kind = /^# tests 0$/m.test(output) ? "load" : undefined;
  const outcome = outcomeOf(casesOf(real, (point) => ({ ...thrownBy(point), ...(kind && { kind }) })));
  if (outcome.status === "failed" || (outcome === NO_TESTS && points.length > 0)) return outcome;
  if (exit.code !== 0) return crashed(exit, points.length > 0);
  return complete ? outcome : endedEarly(0, exit.output);
}

export const ava: Runner = measuredByNode({
  name: "ava",
  claims: ([program]) => programName(program) === "ava",
  isWatchWord: (word) => word === "-w",
  isolates: true,
  selects: ({ argv, cwd }, path) => pathsSelect(sift(argv.slice(1), RULES).positionals, cwd, path, /./),
  run(request) {
    const [program = "ava", ...args] = request.invocation.argv;
    const { options } = sift(args, RULES, request.isOwn);
    // A glob only narrows ava's own choice of files, whereas a plain path may add to it.
    const named = (path: string): string => (request.isOwn ? path.replace(/.$/, "[$&]") : path);
    return runEachFile(request, (file) => ({
      argv: [program, named(localPath(request, file)), ...options, "--tap", "--no-fail-fast"],
      // In CI ava writes no snapshot, but shares the files out among a job's machines.
      env: { AVA_FORCE_CI: "ci", CI_NODE_INDEX: "0", CI_NODE_TOTAL: "1" },
      read,
    }));
  },
  failures(output) {
    const listed = [...output.matchAll(/^ {2}[✘✖] (?:\[fail\]: )?(.+)$/gm)].map(([, name = ""]) => ({ name }));
    const real = listed.filter(({ name }) => !/^Couldn.t find any/.test(name));
    return real.length > 0 ? real : tapFailures(output);
  },
  passed: passedIn(/^(?: +(?=\d+ tests? passed$)|# pass )(?<passed>\d+)/gm),
  foundNothing: ({ output }) => /Couldn.t find any files to test/.test(output),
});
