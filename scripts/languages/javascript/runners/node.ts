// node:test. Each file runs as `node FILE`, which is faster than `node --test` and needs no pipe between processes.

import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { globSync } from "tinyglobby";
import type { Env, Exit } from "../../../base/command.ts";
import { readText } from "../../../base/read.ts";
import { names, programName, sift, valuesOf } from "../../../command/arguments.ts";
import { type Event, finishedOutcome, interruption, readEvents } from "../../../formats/events.ts";
import { crashed, NO_TESTS } from "../../../formats/failure.ts";
import { endedEarly } from "../../../formats/outcomes.ts";
import { passedInTap } from "../../../formats/summary.ts";
import { tapFailures } from "../../../formats/tap.ts";
import type { Outcome } from "../../../model/outcome.ts";
import { runEachFile } from "../../each-file.ts";
import { namesFile, pathsSelect } from "../../path-arguments.ts";
import type { Request, Runner, RunResults } from "../../runner.ts";
import { asset, installedMajor, localPath, treePath, watchingExit } from "./common.ts";
import { measuredByNode } from "./v8-coverage.ts";

const RULES = {
  valued: names(`-r --require --import --loader --experimental-loader -C --conditions --env-file --env-file-if-exists
    --disable-warning --experimental-default-type --unhandled-rejections --test-timeout --experimental-config-file`),
  drop: names(
    "--test --test-only --test-update-snapshots --experimental-test-coverage --watch --watch-preserve-output",
  ),
  dropValued: names(`--test-reporter --test-reporter-destination --test-name-pattern --test-skip-pattern --test-shard
    --test-concurrency --test-coverage-* --test-isolation --experimental-test-isolation --test-rerun-failures
    --watch-path --tsconfig`),
  filters: names("--test-name-pattern --test-skip-pattern --test-only"),
};

/** Whether the words run scripts with Node, and one of those scripts imports the module. */
export function runsScriptUsing([program, ...args]: string[], cwd: string | undefined, module: string): boolean {
  if (!cwd || !/^(node|tsx|ts-node|babel-node)$/.test(programName(program))) return false;
  const [script] = sift(args, RULES).positionals;
  const patterns = script ? [script, `${script}.js`, `${script}/index.js`] : [];
  const files = globSync(patterns, { cwd, absolute: true, expandDirectories: false }).slice(0, 5);
  const imports = new RegExp(`(from|require\\(|import\\(?)\\s*["']${module}["']`);
  return files.some((file) => imports.test(readText(file) ?? ""));
}

/** The words that run a script as the declared ones do, and what they need in the environment. */
export function nodeCommand(request: Request): { argv: string[]; env: Env } {
  const [program = "node", ...args] = request.invocation.argv;
  const { options } = sift(args, RULES, request.isOwn);
  const [tsconfig] = valuesOf(args, "--tsconfig");
  const env: Env = tsconfig ? { TSX_TSCONFIG_PATH: tsconfig } : {};
  // The tsx command opens a socket, which some sandboxes refuse. Its loader does not.
  const viaLoader = programName(program) === "tsx" && (installedMajor(request, "tsx") ?? 0) >= 4;
  const start = viaLoader ? ["node", "--import", "tsx"] : [program];
  return { argv: [...start, ...options.filter((word) => word !== "--no-cache")], env };
}

/** Runs each file as a script, under the preload that records a crash or an exit. */
export function runScripts(
  request: Request,
  { argv, env, nodeOption = "" }: { argv: string[]; env?: Env; nodeOption?: string },
  read: (exit: Exit, events: Event[]) => Outcome | undefined,
): Promise<RunResults> {
  return runEachFile(request, (file, folder) => {
    const [path, events] = [localPath(request, file), join(folder, "events")];
    const watching: Env = { ...watchingExit(request, { [path]: events }), JIT_REVIEW_EVENTS: events };
    if (nodeOption) watching.NODE_OPTIONS += ` ${nodeOption}`;
    return {
      argv: [...argv, `./${path}`],
      env: { ...env, ...watching },
      read: (exit) => read(exit, readEvents(events)),
    };
  });
}

/** Without `--test`, Node runs one script, and the other words are its arguments. */
export const selectsScript: Runner["selects"] = ({ argv, cwd }, path) => {
  const [script = ""] = sift(argv.slice(1), RULES).positionals;
  return [script, `${script}.js`, `${script}/index.js`].some((each) => resolve(cwd, each) === path);
};

const FOUND = /((^|\/)test\/.*|\/test(-[^/]*)?|[._-]test)\.[cm]?[jt]s$/;

function read(exit: Exit, events: Event[]): Outcome {
  const finished = finishedOutcome(events);
  if (finished?.status === "failed" || (finished && exit.code === 0)) return finished;
  const started = events.some(({ event }) => event === "case");
  const interrupted = interruption(events, started);
  if (interrupted) return interrupted;
  if (exit.code === 0) return started ? endedEarly(0, exit.output) : NO_TESTS;
  return crashed(exit, started);
}

export const nodeTest: Runner = measuredByNode({
  name: "node:test",
  claims: (argv, cwd) =>
    (/^(node|tsx)$/.test(programName(argv[0])) && argv.includes("--test")) || runsScriptUsing(argv, cwd, "node:test"),
  isolates: true,
  selects(invocation, path, tree) {
    const { argv, cwd } = invocation;
    if (!argv.includes("--test")) return selectsScript(invocation, path, tree);
    const words = sift(argv.slice(1), RULES).positionals;
    // Only later versions look for TypeScript by themselves.
    if (path.endsWith("ts") && !("typescript" in process.features))
      return words.some((word) => namesFile(word, cwd, path));
    return pathsSelect(words, cwd, path, FOUND);
  },
  run(request) {
    const { argv, env } = nodeCommand(request);
    const reporter = `--test-reporter=${pathToFileURL(asset("node-reporter.mjs"))}`;
    // A global set-up module runs only under `--test`.
    if (argv.some((word) => word.startsWith("--test-global-setup"))) argv.push("--test", "--test-isolation=none");
    if (/^(node|tsx)$/.test(programName(argv[0]))) return runScripts(request, { argv: [...argv, reporter], env }, read);
    return runScripts(request, { argv, env, nodeOption: reporter }, read);
  },
  failures(output, invocation, tree) {
    const listed = [...output.matchAll(/^test at (.+):\d+:\d+\n✖ (.+?)( \([\d.]+ms\))?$/gm)];
    const found = listed.length > 0 ? listed.map(([, file, name = ""]) => ({ name, file })) : tapFailures(output);
    return found.map(({ name, file }) => ({ name, file: treePath(tree, invocation, file ?? name) }));
  },
  passed: passedInTap,
  foundNothing: ({ output }) => /^Could not find '/m.test(output),
});
