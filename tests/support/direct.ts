// Runs one runner on a plain folder, for the details that a whole review would take too long to show.

import { locate } from "../../scripts/base/authority.ts";
import { cleanEnv } from "../../scripts/base/environment.ts";
import { RUNNERS } from "../../scripts/languages/list.ts";
import { createContext } from "../../scripts/runs/context.ts";
import { tempFolder, writeFiles } from "./repo.ts";
import "./context.ts";

/** `command` is split at spaces. `run` places test files, runs them as one batch and takes them away again. */
export function direct(command, files, { limitMs = () => 120_000 } = {}) {
  const tree = tempFolder();
  writeFiles(tree, files);
  const folder = tempFolder();
  locate("review", tree);
  locate("review", folder);
  const context = createContext({ tree, folder, env: cleanEnv(), label: "check", limitMs });
  const invocation = { prefix: [], argv: command.split(" "), cwd: tree, env: {} };
  const runner = RUNNERS.find((each) => each.claims(invocation.argv, tree));
  return {
    tree,
    context,
    runner,
    invocation,
    write: (more) => writeFiles(tree, more),
    declared: (env = {}) => context.exec({ shell: command, cwd: invocation.cwd, env }),
    async run(tests, options = {}) {
      writeFiles(tree, tests);
      const results = await runner.run({ context, invocation, files: Object.keys(tests), ...options });
      writeFiles(tree, Object.fromEntries(Object.keys(tests).map((path) => [path, null])));
      const outcomes = Object.keys(tests).map((path) => results.outcomes.get(path));
      return {
        ...results,
        /** In the order of `tests`: a status, a failure's kind, or `apart` for a file left out. */
        kinds: outcomes.map((each) => each?.failure?.kind ?? each?.status ?? "apart"),
        messages: outcomes.map((each) => each?.failure?.message ?? each?.reason),
      };
    },
  };
}
