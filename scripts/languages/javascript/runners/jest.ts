// jest, also behind react-scripts, craco and vue-cli-service.

import { dirname, join } from "node:path";
import { names, programName, sift, valuesOf } from "../../../command/arguments.ts";
import { readLcov } from "../../../formats/lcov.ts";
import { passedIn } from "../../../formats/summary.ts";
import { filtersSelect, namesFile } from "../../path-arguments.ts";
import type { Request, Runner } from "../../runner.ts";
import { inOneCall } from "./batch.ts";
import { asset, fileFilters, isJavaScript, isPlainValue, localPath, treePath, withArguments } from "./common.ts";

const WRAPPED = /^((react-scripts|react-app-rewired|craco) test|vue-cli-service test:unit)$/;

const RULES = {
  valued: names(
    "-c --config --rootDir --env --testEnvironment --preset --testRunner --resolver --globalSetup --globalTeardown",
  ),
  lists: names(`--projects --selectProjects --ignoreProjects --roots --setupFiles --setupFilesAfterEnv --testMatch
    --testRegex --testPathIgnorePatterns --modulePaths --moduleDirectories`),
  drop: names(`--watch --watchAll --no-watch* --ci --json -i --runInBand -u --updateSnapshot -o --onlyChanged -f
    --onlyFailures --lastCommit --findRelatedTests --runTestsByPath --coverage --no-coverage --collectCoverage
    --passWithNoTests --randomize --forceExit --detectOpenHandles --watchman`),
  dropValued:
    names(`-b --bail -t --testNamePattern --testPathPattern* --shard -w --maxWorkers --max-workers --outputFile
    --reporters --changedSince --coverage* --collectCoverageFrom --testResultsProcessor --cacheDirectory --filter`),
  filters: names("-t --testNamePattern --filter"),
};

function coverageFlags(request: Omit<Request, "files">, folder: string): string[] {
  const files = (request.cover ?? [])
    .filter(isJavaScript)
    .map((file) => `--collectCoverageFrom=${localPath(request, file)}`);
  if (files.length === 0) return [];
  const output = ["--coverageReporters=lcovonly", `--coverageDirectory=${folder}`, "--coverageThreshold={}"];
  // Unlike Babel, V8 leaves the code as it is, so measuring cannot change an outcome.
  return ["--coverage", "--coverageProvider=v8", ...output, ...files];
}

/** One cache for each tree, which goes when the review does. Its entries are keyed by content. */
const cacheFlag = (scratch: string): string => `--cacheDirectory=${join(dirname(scratch), "jest-cache")}`;

export const jest: Runner = {
  name: "jest",
  claims: ([program, verb]) => programName(program) === "jest" || WRAPPED.test(`${programName(program)} ${verb}`),
  accepts: isJavaScript,
  isolates: true,
  watchesByDefault: ([program = ""]) => /-scripts$|craco/.test(program),
  selects({ argv, cwd }, path) {
    const args = argv.slice(programName(argv[0]) === "jest" ? 1 : 2);
    const patterns = [...fileFilters(args, RULES), ...valuesOf(args, "--testPathPattern", "--testPathPatterns")];
    if (args.includes("--runTestsByPath")) return patterns.some((word) => namesFile(word, cwd, path));
    return (
      !args.some((word) => /^(-[of]$|--test-path-pattern)/.test(word)) && filtersSelect(patterns, cwd, path, "pattern")
    );
  },
  run: inOneCall("jest", (request, folder) => {
    const { context, invocation, files } = request;
    const { argv, cwd } = invocation;
    const start = argv.slice(0, programName(argv[0]) === "jest" ? 1 : 2);
    const { options } = sift(argv.slice(start.length), { ...RULES, isValue: isPlainValue(cwd) }, request.isOwn);
    const measuring = coverageFlags(request, folder);
    const ours = [
      ...names("--runInBand --ci --bail=0 --watchAll=false --watchman=false --forceExit --passWithNoTests"),
      ...(measuring.length > 0 ? measuring : ["--coverage=false"]),
      `--reporters=${asset("jest-reporter.cjs")}`,
      "--reporters=default",
      cacheFlag(folder),
      "--runTestsByPath",
    ];
    return { argv: [...start, ...options, ...ours, ...files.map((file) => join(context.tree, file))] };
  }),
  failures(output, invocation, tree) {
    const sections = output.split(/^ ?(?=(?:FAIL|PASS) )/m).filter((section) => section.startsWith("FAIL "));
    return sections.flatMap((section) => {
      const [heading = ""] = section.split("\n", 1);
      const printed = heading
        .slice("FAIL ".length)
        .replace(/ \(.*\)$/, "")
        .trim();
      const file = treePath(tree, invocation, printed) ?? treePath(tree, invocation, printed.split(" ").at(-1));
      const titles = [...section.matchAll(/^ {2}● (?!Console$)(.+)$/gm)].map(([, title]) => `${printed} › ${title}`);
      return (titles.length > 0 ? titles : [printed]).map((name) => ({ name, file }));
    });
  },
  passed: passedIn(/^Tests: +(?:.*?(?<passed>\d+) passed)?/gm),
  foundNothing: ({ output }) => /^No tests found, exiting with code 1/m.test(output),
  async observeSuite(request) {
    const folder = request.context.scratch();
    return {
      env: withArguments(request, "jest", [cacheFlag(folder), ...coverageFlags(request, folder)]),
      read: () => readLcov(folder, request),
    };
  },
};
