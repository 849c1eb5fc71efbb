// vitest.

import { basename, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { escapePath, globSync } from "tinyglobby";
import { writeFile } from "../../../base/files.ts";
import { names, programName, sift, valuesOf } from "../../../command/arguments.ts";
import { readLcov } from "../../../formats/lcov.ts";
import { passedIn } from "../../../formats/summary.ts";
import { filtersSelect } from "../../path-arguments.ts";
import type { Request, Runner } from "../../runner.ts";
import { inOneCall } from "./batch.ts";
import {
  asset,
  fileFilters,
  installedMajor,
  isJavaScript,
  isPlainValue,
  localPath,
  treePath,
  withArguments,
} from "./common.ts";

const VERB = /^(run|watch|dev|related)$/;

const ONE_THREAD = { VITEST_MIN_THREADS: "1", VITEST_MAX_THREADS: "1" };

const RULES = {
  valued: names(
    "-c --config -r --root --dir --project --workspace --exclude --mode --environment --pool --configLoader",
  ),
  drop: names(`-w --watch --no-watch --run --ui --open -u --update --coverage --coverage.enabled --no-coverage --passWithNoTests
    --fileParallelism --file-parallelism --no-file-parallelism --typecheck.only --isolate --no-isolate`),
  dropValued: names(`-t --testNamePattern --shard --bail --retry* --reporter* --outputFile* --changed --coverage.*
    --maxWorkers --minWorkers --max-workers --min-workers --tags-filter --tagsFilter`),
  filters: names("-t --testNamePattern --tags-filter --tagsFilter"),
};

function coverageFlags(request: Omit<Request, "files">, folder: string): string[] {
  const files = (request.cover ?? []).filter(isJavaScript);
  const provider = ["v8", "istanbul"].find((name) => installedMajor(request, `@vitest/coverage-${name}`));
  if (!provider || files.length === 0) return [];
  const settings = [
    ...["enabled", `provider=${provider}`, "reporter=lcovonly", "reportOnFailure", `reportsDirectory=${folder}`],
    // In place of the whole setting, which may also say `100`, name globs or ask to be rewritten.
    "thresholds=0",
    ...files.map((file) => `include=${localPath(request, file)}`),
  ];
  return settings.map((setting) => `--coverage.${setting}`);
}

/** Vite 6 transforms no file outside the project. A reporter under `node_modules` is left for Node to load. */
function reporterIn(folder: string): string {
  const path = join(folder, "node_modules", "jit-review", "reporter.mjs");
  writeFile(path, `export { default } from ${JSON.stringify(pathToFileURL(asset("vitest-reporter.mjs")).href)};\n`);
  return path;
}

/** To vitest a path is a filter, which `live/a.test.js` passes as well as `a.test.js`. These are such other files. */
function lookalikes({ context: { tree }, invocation: { cwd }, files }: Request): string[] {
  const paths = files.map((file) => join(tree, file));
  const patterns = paths.map((path) => `**/*${escapePath(basename(path))}*`);
  const options = { cwd, absolute: true, dot: true, caseSensitiveMatch: false, ignore: ["**/{node_modules,.git}/**"] };
  const passes = (other: string, path: string): boolean =>
    other.toLowerCase().includes(
      relative(other, path)
        .replace(/^(\.\.\/)+/, "")
        .toLowerCase(),
    );
  return globSync(patterns, options).filter(
    (other) => isJavaScript(other) && !paths.includes(other) && paths.some((path) => passes(other, path)),
  );
}

export const vitest: Runner = {
  name: "vitest",
  claims: ([program, verb]) => programName(program) === "vitest" && !/^(bench|list|typecheck)$/.test(verb ?? ""),
  accepts: isJavaScript,
  isWatchWord: (word, [, verb]) => word === "-w" || (word === verb && /^(watch|dev)$/.test(word)),
  watchesByDefault: (argv) => !argv.some((word) => /^(--)?run$/.test(word)),
  isolates: true,
  selects({ argv: [, ...args], cwd }, path) {
    const filters = fileFilters(
      args.filter((word) => !VERB.test(word)),
      RULES,
    );
    const root = resolve(cwd, ...valuesOf(args, "-r", "--root"), ...valuesOf(args, "--dir"));
    return (
      !args.includes("related") && !args.includes("--typecheck.only") && filtersSelect(filters, root, path, "text")
    );
  },
  run: inOneCall("vitest", (request, folder) => {
    const { context, invocation, files } = request;
    const { argv, cwd } = invocation;
    const [program = "vitest", ...args] = argv;
    const isValue = (word: string): boolean => !VERB.test(word) && isPlainValue(cwd)(word);
    // Before version 1 it refuses most of our options, and variables set its threads.
    const isOld = installedMajor(request, "vitest") === 0;
    const { options } = sift(args, { ...RULES, isValue }, request.isOwn);
    const measuring = coverageFlags(request, folder);
    const ours = [
      ...names("--isolate --passWithNoTests --reporter=dot"),
      ...(isOld ? [] : names("--no-file-parallelism --bail=0 --retry=0")),
      ...(request.isOwn ? [] : ["--testNamePattern=."]),
      ...(measuring.length > 0 ? measuring : [isOld ? "--no-coverage" : "--coverage.enabled=false"]),
      ...lookalikes(request).map((path) => `--exclude=${escapePath(path)}`),
      `--reporter=${reporterIn(context.scratch())}`,
    ];
    return {
      argv: [program, "run", ...files.map((file) => join(context.tree, file)), ...options, ...ours],
      // With CI set, vitest writes no snapshot.
      env: { ...(isOld && ONE_THREAD), CI: "true" },
    };
  }),
  failures: (output, invocation, tree) =>
    [...output.matchAll(/^ FAIL {2}(?:\|.*?\| +)?((.+?)(?: > .*| \[ .*)?)$/gm)].map(([, name = "", file]) => ({
      name,
      file: treePath(tree, invocation, file),
    })),
  passed: passedIn(/^ +Tests {2}(?:.*?(?<passed>\d+) passed)?/gm),
  foundNothing: ({ output }) => /^No test files found, exiting with code 1/m.test(output),
  async observeSuite(request) {
    const folder = request.context.scratch();
    const flags = coverageFlags(request, folder);
    // Vitest refuses `--coverage` beside `--coverage.*`.
    if (flags.length === 0 || request.invocation.argv.includes("--coverage")) return undefined;
    return { env: withArguments(request, "vitest", flags), read: () => readLcov(folder, request) };
  },
};
