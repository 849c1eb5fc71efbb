// deno test. Each file gets a call of its own, since one that does not load would stop the others.

import { join } from "node:path";
import type { Exit } from "../../../base/command.ts";
import { readText } from "../../../base/read.ts";
import { names, programName, sift, valuesOf } from "../../../command/arguments.ts";
import { crashed, notCollected, outcomeOf, sidesOf, type TestResult } from "../../../formats/failure.ts";
import { type JunitCase, readJunit } from "../../../formats/junit.ts";
import { endedEarly } from "../../../formats/outcomes.ts";
import { passedIn } from "../../../formats/summary.ts";
import type { Outcome } from "../../../model/outcome.ts";
import { runEachFile } from "../../each-file.ts";
import { pathsSelect } from "../../path-arguments.ts";
import type { Runner } from "../../runner.ts";
import { isConfigured, isJavaScript, localPath, treePath } from "./common.ts";

const RULES = {
  valued: names("-c --config --import-map --lock --seed --location --cert --ext --preload --require --conditions"),
  drop: names(
    "--fail-fast --watch* --parallel --coverage* --changed -u --update-snapshots --clean --doc --shuffle -r --reload --cached-only",
  ),
  dropValued: names("--filter --reporter --junit-path --shard --related --coverage-threshold --retry --repeats"),
  filters: names("--filter"),
};

function caseOf({ status, problem }: JunitCase): TestResult {
  if (status !== "failed") return { status };
  const stack = problem?.text || problem?.message;
  const diff = stack?.split("[Diff] Actual / Expected")[1]?.split(/\n\s+(?:at |throw )/)[0];
  return { status, error: { message: stack?.replace(/^Uncaught /, ""), stack, ...(diff && sidesOf(diff, "+")) } };
}

function read(report: string, exit: Exit): Outcome {
  const cases = readJunit(readText(report) ?? "");
  if (/No test modules found/.test(exit.output)) return notCollected("deno");
  if ((!cases && exit.code === 0) || /called `Deno\.exit\(0\)`/.test(exit.output)) return endedEarly(0, exit.output);
  // A step's failure says more than that of the test around it.
  const telling = (cases ?? []).filter(
    ({ problem }) => !/^(\d+ test steps? failed|Cancelled)/.test(problem?.message ?? ""),
  );
  const outcome = outcomeOf(telling.map(caseOf));
  if (outcome.status === "failed" || exit.code === 0) return outcome;
  const output = exit.output.replace(/^.*\(uncaught error\)$|^error: Test failed$/gm, "");
  return crashed({ ...exit, output }, Boolean(cases?.length));
}

export const deno: Runner = {
  name: "deno",
  claims: ([program, verb]) => programName(program) === "deno" && verb === "test",
  accepts: isJavaScript,
  isolates: true,
  selects({ argv, cwd }, path, tree) {
    const words = sift(argv.slice(2, [...argv, "--"].indexOf("--")), RULES).positionals;
    // A path on the command line takes the place of `include`.
    const configs = ["deno.json", "deno.jsonc", ...valuesOf(argv, "-c", "--config")];
    if (words.length === 0 && isConfigured(tree, cwd, configs, /"test"\s*:\s*\{[^}]*"include"/)) return false;
    return pathsSelect(words, cwd, path, /([/._]test|__tests__\/.*)\.\w+$/);
  },
  run(request) {
    const [program = "deno", , ...args] = request.invocation.argv;
    const dashes = [...args, "--"].indexOf("--");
    const { options } = sift(args.slice(0, dashes), RULES, request.isOwn);
    return runEachFile(request, (file, folder) => {
      const report = join(folder, "junit.xml");
      const ours = ["--cached-only", `--junit-path=${report}`, `./${localPath(request, file)}`];
      return {
        argv: [program, "test", ...options, ...ours, ...args.slice(dashes)],
        env: { DENO_NO_UPDATE_CHECK: "1" },
        read: (exit) => read(report, exit),
      };
    });
  },
  failures(output, invocation, tree) {
    const [, listing = ""] = output.split(/^ FAILURES $/m);
    return [...listing.matchAll(/^(?:(.+) => (.+):\d+:\d+|(.+) \(uncaught error\))$/gm)].map(
      ([, name, file, module]) => ({
        name: name ?? module ?? "",
        file: treePath(tree, invocation, file ?? module),
      }),
    );
  },
  passed: passedIn(/^(?:ok|FAILED) \| (?<passed>\d+) passed/gm),
  foundNothing: ({ output }) => /No test modules found/.test(output),
};
