// bun test. Each file gets a call of its own, since bun shares globals and mocks among the files of one.

import { join } from "node:path";
import type { Exit } from "../../../base/command.ts";
import { readText } from "../../../base/read.ts";
import { names, programName, sift } from "../../../command/arguments.ts";
import { crashed, failureInOutput, notCollected, outcomeOf, type TestResult } from "../../../formats/failure.ts";
import { type JunitCase, readJunit } from "../../../formats/junit.ts";
import { endedEarly } from "../../../formats/outcomes.ts";
import { passedIn } from "../../../formats/summary.ts";
import type { Outcome } from "../../../model/outcome.ts";
import { runEachFile } from "../../each-file.ts";
import { filtersSelect } from "../../path-arguments.ts";
import type { Runner } from "../../runner.ts";
import { isConfigured, isJavaScript, localPath } from "./common.ts";

const RULES = {
  valued: names(
    "-r --preload --timeout --env-file --conditions -d --define --tsconfig-override --seed --max-concurrency",
  ),
  drop: names(
    "--bail --watch --hot -u --update-snapshots --coverage --only --only-failures --dots --changed --parallel",
  ),
  dropValued: names("-t --test-name-pattern --reporter* --coverage-* --rerun-each --retry --shard"),
  filters: names("-t --test-name-pattern --only"),
};

/** Older reports hold no message, so the output is read for it. */
function caseOf({ name, status, problem }: JunitCase, exit: Exit): TestResult {
  if (status !== "failed") return { status };
  if (problem?.type === "TimeoutError") return { status, error: { message: "timed out", kind: "timeout" } };
  const { message, detail } = failureInOutput(exit);
  return {
    status,
    error: {
      name: problem?.message ? problem.type : "",
      message: problem?.message || message,
      stack: detail,
      kind: name === "(unhandled error)" ? "load" : undefined,
    },
  };
}

function read(report: string, exit: Exit): Outcome {
  const cases = readJunit(readText(report) ?? "");
  if (/did not match any test files|had no matches/.test(exit.output)) return notCollected("bun");
  if (!cases && exit.code === 0 && !/^Ran 0 tests/m.test(exit.output)) return endedEarly(0, exit.output);
  const outcome = outcomeOf((cases ?? []).map((each) => caseOf(each, exit)));
  // A coverage threshold in bunfig.toml gives exit code 1 and no error.
  const erred = exit.code !== 0 && (!cases?.length || /^ \d+ errors?$/m.test(exit.output));
  if (outcome.status === "failed" || !erred) return outcome;
  return crashed(exit, Boolean(cases?.length));
}

export const bun: Runner = {
  name: "bun",
  claims: ([program, verb]) => programName(program) === "bun" && verb === "test",
  accepts: isJavaScript,
  selects({ argv, cwd }, path, tree) {
    const picksFiles =
      argv.some((word) => /^(-c|--config|--path-ignore)/.test(word)) ||
      isConfigured(tree, cwd, ["bunfig.toml"], /^\s*(test\.)?(root|pathIgnorePatterns)\b/m);
    const filters = sift(argv.slice(2), RULES).positionals;
    return !picksFiles && /[._](test|spec)\.\w+$/.test(path) && filtersSelect(filters, cwd, path, "text");
  },
  run(request) {
    const [program = "bun", , ...args] = request.invocation.argv;
    const { options } = sift(args, RULES, request.isOwn);
    return runEachFile(request, (file, folder) => {
      const report = join(folder, "junit.xml");
      const ours = ["--no-install", "--reporter=junit", `--reporter-outfile=${report}`];
      return {
        argv: [program, "test", ...options, ...ours, `./${localPath(request, file)}`],
        // With CI set, bun writes no snapshot.
        env: { CI: "true" },
        read: (exit) => read(report, exit),
      };
    });
  },
  failures: (output) => [...output.matchAll(/^\(fail\) (.+?)( \[[\d.]+m?s\])?$/gm)].map(([, name = ""]) => ({ name })),
  passed: passedIn(/^ *(?<passed>\d+) pass$/gm),
  foundNothing: ({ output }) => /No tests found|0 test files matching/.test(output),
};
