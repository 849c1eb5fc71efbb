// The JavaScript tools that stand between a declared command and its runner.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Env } from "../../base/command.ts";
import { firstPositional, names, programName, valuesOf } from "../../command/arguments.ts";
import type { CommandWrapper } from "../../command/follow/step.ts";
import { upwards, valuesIn } from "../../command/follow/step.ts";
import type { Commands } from "../language.ts";
import { INSTALLS, onlyChecks } from "./purpose.ts";
import { ORCHESTRATORS } from "./scripts/orchestrators.ts";
import { SCRIPT_RUNNERS } from "./scripts/package-managers.ts";
import { binFolders } from "./scripts/packages.ts";

const COVERAGE_VALUED = names(`-r --reporter -o --reports-dir --report-dir -x --exclude -n --include -e --extension
  --lines --functions --branches --statements --temp-dir --temp-directory -t --src -c --config --nycrc-path -i --require
  --cwd --cache-dir`);

/** Coverage tools and corepack change nothing that a test could notice, but for the modules that they preload. */
const transparent: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  if (!/^(c8|nyc|corepack)$/.test(programName(argv[0])) || argv[1] === "-v") return undefined;
  const at = firstPositional(argv, COVERAGE_VALUED);
  if (/^(report|check-coverage|merge|instrument)$/.test(argv[at] ?? "report")) return undefined;
  const required = valuesOf(argv.slice(0, at), "-i", "--require").map((name) => `--require ${JSON.stringify(name)}`);
  const NODE_OPTIONS = [scope.env.NODE_OPTIONS ?? scope.base.NODE_OPTIONS ?? "", ...required].join(" ").trim();
  return follow.words(words.slice(at), required.length ? { ...scope, env: { ...scope.env, NODE_OPTIONS } } : scope);
};

/** `node node_modules/.bin/jest` is jest, with node's options in the environment. */
const nodeLauncher: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  const at = argv.findIndex((word) =>
    /node_modules\/(.*\/)?(jest|vitest|_?mocha|ava|uvu|tape?)(\.[cm]?js)?$/.test(word),
  );
  if (programName(argv[0]) !== "node" || at < 1) return undefined;
  const prefix = [...scope.prefix, ...argv.slice(0, at)];
  return follow.words(words.slice(at), { ...scope, prefix });
};

/** Keeps package managers from installing, and task runners from answering out of a cache. */
const HANDS_OFF: Env = {
  npm_config_yes: "false",
  npm_config_update_notifier: "false",
  pnpm_config_verify_deps_before_run: "false",
  COREPACK_ENABLE_NETWORK: "0",

  TURBO_FORCE: "true",
  NX_SKIP_NX_CACHE: "true",
  NX_DAEMON: "false",
};

export const commands: Commands = {
  wrappers: [transparent, nodeLauncher, ...SCRIPT_RUNNERS, ...ORCHESTRATORS],
  onlyChecks,
  installs: INSTALLS,
  notInstalled: /npx canceled due to missing packages|Command "[^"]+" not found/,
  env(tree, cwd, base) {
    // pnpm 10 reads only this name, about which npm warns.
    const pnpm = upwards(tree, cwd).some((folder) => existsSync(join(folder, "pnpm-lock.yaml")));
    // A bare `vitest` is found last, in the project.
    const PATH = [base.PATH, ...binFolders(tree, cwd)].join(delimiter);
    return { ...HANDS_OFF, ...(pnpm && { npm_config_verify_deps_before_run: "false" }), PATH };
  },
};
