// Python's unittest. A driver of ours takes the place of `-m unittest`, and loads each file on its own.

import { join } from "node:path";
import type { Runner } from "../runner.ts";
import { ASSETS, afterModule, runRecorded } from "./events.ts";
import { observeLines } from "./lines.ts";

export const unittest: Runner = {
  name: "unittest",
  claims: (argv) => afterModule(argv, "unittest") > 0,
  accepts: (path) => path.endsWith(".py"),
  run(request) {
    const { argv } = request.invocation;
    const end = afterModule(argv, "unittest");
    const python = argv.slice(0, argv[end - 1] === "unittest" ? end - 2 : end - 1);
    return runRecorded(request, [...python, join(ASSETS, "jit_review_unittest.py"), ...argv.slice(end)]);
  },
  failures(output) {
    const names = [...output.matchAll(/^(?:FAIL|ERROR): (\S+ \([^)]+\))/gm)].map(([, name = ""]) => name);
    return [...new Set(names)].map((name) => ({ name }));
  },
  foundNothing: ({ output }) => /^Ran 0 tests in .*\n+(NO TESTS RAN|OK)$/m.test(output),
  observeSuite: observeLines,
};
