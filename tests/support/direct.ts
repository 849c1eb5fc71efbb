// Runs one runner on a plain folder, for the details that a whole review would take too long to show.

import { locate } from "../../scripts/guard/authority.ts";
import { cleanEnv } from "../../scripts/runners/environment.ts";
import { OTHER_LANGUAGES } from "../../scripts/runners/other-languages.ts";
import { createSite } from "../../scripts/runners/site.ts";
import { tempFolder, writeFiles } from "./repo.ts";
import "./site.ts";

/** `command` is split at spaces. `run` places test files, runs them as one batch and takes them away again. */
export function direct(command, files, { limitMs = () => 120_000 } = {}) {
  const tree = tempFolder();
  writeFiles(tree, files);
  const folder = tempFolder();
  locate("review", tree);
  locate("review", folder);
  const site = createSite({ tree, folder, env: cleanEnv(), label: "check", limitMs });
  const invocation = { prefix: [], argv: command.split(" "), cwd: tree, env: {} };
  const runner = OTHER_LANGUAGES.find((each) => each.claims(invocation.argv));
  return {
    tree,
    site,
    runner,
    invocation,
    write: (more) => writeFiles(tree, more),
    declared: (env = {}) => site.exec({ shell: command, cwd: invocation.cwd, env }),
    async run(tests, wishes = {}) {
      writeFiles(tree, tests);
      const results = await runner.run({ site, invocation, files: Object.keys(tests), ...wishes });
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
