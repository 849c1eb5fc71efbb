// Django's `test` command. A test runner of ours extends the project's own, so the declared arguments stay as they are.

import { programName, sift, valuesOf } from "../../command/arguments.ts";
import type { Runner } from "../runner.ts";
import { afterModule, isPython, runRecorded } from "./events.ts";
import { observeSuite } from "./lines.ts";
import { maySelect } from "./selection.ts";
import { unittest, unittestFailures } from "./unittest.ts";

/** Where the word `test` ends, or 0 in another command. */
function afterTest(argv: string[]): number {
  const script = argv.findIndex((word) => /^(manage\.py|django-admin(\.py)?)$/.test(programName(word)));
  const isStarted = script === 0 || isPython(argv[0]);
  const at = afterModule(argv, "django") || (isStarted ? script + 1 : 0);
  return at > 0 && argv[at] === "test" ? at + 1 : 0;
}

export const django: Runner = {
  name: "django",
  claims: (argv) => afterTest(argv) > 0,
  accepts: (path) => path.endsWith(".py"),
  isolates: true,
  selects: maySelect,
  async run(request) {
    const { context, invocation } = request;
    const start = invocation.argv.slice(0, afterTest(invocation.argv));
    const args = invocation.argv.slice(start.length);
    const { words } = sift(args, { dropValued: ["--testrunner"] });
    const argv = [...start, "--testrunner=jit_review_django.Runner", ...words];
    const env = {
      ...invocation.env,
      JIT_REVIEW_DJANGO_RUNNER: valuesOf(args, "--testrunner").at(-1) ?? "",
      JIT_REVIEW_DJANGO_TREE: context.tree,
    };
    const ours = { ...request, invocation: { ...invocation, env }, apart: true };
    const results = await runRecorded(ours, argv, true);
    if (results.exit.timedOut) {
      // A call without files removes the databases that the killed one left on a server.
      const exec: typeof context.exec = (command) => context.exec({ ...command, role: "support" });
      await runRecorded({ ...ours, context: { ...context, exec }, files: [], cover: [] }, argv);
    }
    return results;
  },
  failures: unittestFailures,
  passed: unittest.passed,
  foundNothing: unittest.foundNothing,
  observeSuite,
};
