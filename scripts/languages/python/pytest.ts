// pytest. A plugin of ours narrows the run and records it, so the declared arguments stay as they are.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { passedIn } from "../../formats/summary.ts";
import type { SuiteFailure } from "../../model/outcome.ts";
import type { Runner } from "../runner.ts";
import { fromRoot } from "../units.ts";
import { afterModule, runRecorded } from "./events.ts";
import { observeSuite } from "./lines.ts";
import { maySelect } from "./selection.ts";

const NO_TESTS_COLLECTED = 5;

function programLength(argv: string[]): number {
  return /(^|[\\/])py\.?test(-[\d.]+)?(\.exe)?$/.test(argv[0] ?? "") ? 1 : afterModule(argv, "pytest");
}

export const pytest: Runner = {
  name: "pytest",
  claims: (argv) => programLength(argv) > 0,
  accepts: (path) => path.endsWith(".py"),
  isolates: true,
  selects: maySelect,
  run(request) {
    const { argv } = request.invocation;
    return runRecorded(request, argv.toSpliced(programLength(argv), 0, "-p", "jit_review_pytest"));
  },
  failures(output, { cwd }, tree): SuiteFailure[] {
    const names = [...output.matchAll(/^(?:FAILED|ERROR) (\S.*?\.\w+(?:::.*?)?)(?: - .*)?$/gm)].map(
      ([, name = ""]) => name,
    );
    return [...new Set(names)].map((name) => {
      const path = resolve(cwd, name.split("::")[0] ?? "");
      return path.endsWith(".py") && existsSync(path) ? { name, file: fromRoot(tree, path) } : { name };
    });
  },
  passed: passedIn(/^(?:=+ )?(?=\d+ \w.* in [\d.]+s|no tests ran in )(?:.*?(?<passed>\d+) passed)?/gm),
  foundNothing: ({ code, output }) =>
    code === NO_TESTS_COLLECTED || (/^(=+ )?no tests ran in /m.test(output) && !/^ERROR/m.test(output)),
  observeSuite,
};
