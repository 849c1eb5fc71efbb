// Python's unittest. A driver of ours takes the place of `-m unittest`, and loads each file on its own.

import { basename, join } from "node:path";
import { oneLine } from "../../formats/failure.ts";
import { passedIn } from "../../formats/summary.ts";
import type { SuiteFailure } from "../../model/outcome.ts";
import type { Runner } from "../runner.ts";
import { fileInTree } from "../units.ts";
import { ASSETS, afterModule, runRecorded } from "./events.ts";
import { observeSuite } from "./lines.ts";
import { maySelect } from "./selection.ts";

/** Reads the sections that unittest prints for failures. The outermost frame in a file of the test's module names the file. */
export const unittestFailures: Runner["failures"] = (output, { cwd }, tree) => {
  const sections = output.matchAll(
    /^(?:FAIL|ERROR): ((\S+) \(([^)]+)\)).*\n([\s\S]*?)(?=^={70}$|^-{70}\nRan |(?![\s\S]))/gm,
  );
  const found = [...sections].map(([, name = "", first, dotted, text = ""]): [string, SuiteFailure] => {
    const parts = `${first}.${dotted}`.split(".");
    const frames = [...text.matchAll(/^ {2}File "(.+\.py)"/gm)].map(([, path = ""]) => path);
    const own = frames.filter((path) => parts.includes(basename(path, ".py")));
    const message = oneLine([...text.matchAll(/^[\w.]+(?:Error|Exception|Exist)\b.*/gm)].at(-1)?.[0] ?? "");
    return [name, { name, file: own.map((path) => fileInTree(tree, cwd, path)).find(Boolean), message }];
  });
  return [...new Map(found).values()];
};

export const unittest: Runner = {
  name: "unittest",
  claims: (argv) => afterModule(argv, "unittest") > 0,
  accepts: (path) => path.endsWith(".py"),
  isolates: true,
  selects: maySelect,
  run(request) {
    const { argv } = request.invocation;
    const end = afterModule(argv, "unittest");
    const python = argv.slice(0, argv[end - 1] === "unittest" ? end - 2 : end - 1);
    return runRecorded(request, [...python, join(ASSETS, "jit_review_unittest.py"), ...argv.slice(end)]);
  },
  failures: unittestFailures,
  passed: passedIn(/^Ran (?<total>\d+) tests? in .*\n+(?:OK|FAILED|NO TESTS RAN)(?: \((?<rest>.*)\))?/gm),
  foundNothing: ({ output }) => /^Ran 0 tests in .*\n+NO TESTS RAN$/m.test(output),
  observeSuite,
};
