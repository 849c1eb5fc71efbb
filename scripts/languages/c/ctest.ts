// ctest. A test is no part of the project's CMake files, so it is built as a program of its own in the side's build folder.

import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import type { Env, Exit } from "../../base/command.ts";
import { remove, writeFile } from "../../base/files.ts";
import { hash } from "../../base/hash.ts";
import { shipped } from "../../base/home.ts";
import { parseJson, readText } from "../../base/read.ts";
import { programName, valuesOf } from "../../command/arguments.ts";
import { NO_TESTS, oneLine } from "../../formats/failure.ts";
import { failedWith, neverRan } from "../../formats/outcomes.ts";
import type { Outcome, SuiteFailure } from "../../model/outcome.ts";
import { runEachFile } from "../each-file.ts";
import type { Invocation, Request, Runner } from "../runner.ts";
import { fileInTree, nearestWith } from "../units.ts";
import { googleOutcome, plainOutcome, programOf, usesGoogleTest } from "./programs.ts";

interface Listed {
  command?: string[];
  properties?: { name: string; value: string | string[] }[];
}

const NO_MODEL: Outcome = { status: "absent", reason: "The CMake project has no executable to build the test like." };

/** `cmake --build DIR --target test` starts ctest in that folder. */
function asCtest(argv: string[]): string[] | undefined {
  if (programName(argv[0]) === "ctest") return argv;
  const runsTests = programName(argv[0]) === "cmake" && valuesOf(argv, "--target", "-t").includes("test");
  const [folder] = valuesOf(argv, "--build");
  return runsTests && folder ? ["ctest", "--test-dir", folder] : undefined;
}

function support({ context, invocation: { prefix, cwd, env } }: Request, ...argv: string[]): Promise<Exit> {
  return context.exec({ argv: [...prefix, ...argv], cwd, env, role: "support" });
}

const targetOf = (file: string): string => `jit_${hash(file).slice(0, 12)}`;

/** Writes a copy only when it differs, so that a rerun or a mutant compiles no test again. */
function place({ context, files }: Request, folder: string): void {
  for (const file of files) {
    const path = join(context.tree, file);
    const copy = join(folder, `${targetOf(file)}${extname(file)}`);
    const text = programOf(readText(path) ?? "", path);
    if (readText(copy) === text) continue;
    writeFile(copy, text);
    writeFile(join(folder, `${targetOf(file)}.origin`), path);
    remove(join(folder, `${targetOf(file)}.model`));
  }
}

function unbuilt(exit: Exit): Outcome {
  if (exit.timedOut) return neverRan(exit);
  if (/undefined reference to .main'/.test(exit.output)) return NO_TESTS;
  const cause = /^.*(\berror\b|undefined reference|multiple definition).*/im.exec(exit.output)?.[0];
  return failedWith("load", `The build failed: ${cause ?? `exit code ${exit.code}`}`, exit.output);
}

/** The folder and the variables with which ctest runs the program that a test is modelled on. */
function settingOf(tests: Listed[], model: string | undefined): { cwd?: string; env: Env } {
  const { properties = [] } = tests.find(({ command }) => command?.some((word) => programName(word) === model)) ?? {};
  const values = (name: string): string[] => [properties.find((each) => each.name === name)?.value ?? []].flat();
  const pairs = values("ENVIRONMENT").map((pair) => pair.split(/=(.*)/s, 2));
  return { cwd: values("WORKING_DIRECTORY")[0], env: Object.fromEntries(pairs) };
}

function failures(output: string, { cwd }: Invocation, tree: string): SuiteFailure[] {
  const [, listing = ""] = output.split(/^The following tests FAILED:$/m);
  return [...listing.matchAll(/^\s+\d+ - (.+?) \((.+?)\)/gm)].map(([, name = "", status = ""]) => {
    // GoogleTest's own words are there under --output-on-failure.
    const own = output.split(/^ *\d+\/\d+ Test +#\d+: /m).find((part) => part.startsWith(`${name} `)) ?? "";
    const [, path, said] = /^(.+):\d+: Failure\n([\s\S]*?)^\[/m.exec(own) ?? [];
    return { name, file: fileInTree(tree, cwd, path), message: oneLine(said ?? status) };
  });
}

export const ctest: Runner = {
  name: "ctest",
  claims: (argv) => asCtest(argv) !== undefined,
  accepts: (path) => /\.(c|cc|cpp|cxx)$/.test(path),
  isolates: true,
  // Its filters pick programs and their arguments, and nothing tells which source file those stand for.
  selects: () => false,
  async run(request) {
    const { context, invocation, files } = request;
    const all = (outcome: Outcome): Map<string, Outcome> => new Map(files.map((file) => [file, outcome]));
    const declared = asCtest(invocation.argv) ?? [];
    // ctest itself says where its folder is, which a preset may decide.
    const asked = await support(request, ...declared, "-N");
    const tested = /^Test project (.+)$/m.exec(asked.output)?.[1];
    const build = tested && nearestWith(context.tree, tested, "CMakeCache.txt");
    if (!build) {
      const reason = `ctest has no configured build folder inside the tree: ${oneLine(asked.output, 300)}`;
      return { outcomes: all({ status: "absent", reason }), exit: asked };
    }
    const folder = join(build, "jit-review");
    const modelOf = (file: string): string | undefined => readText(join(folder, `${targetOf(file)}.model`));
    place(request, folder);
    if (!files.every(modelOf)) {
      const script = shipped("scripts/languages/c/assets/targets.cmake");
      const exit = await support(request, "cmake", `-DCMAKE_PROJECT_INCLUDE=${script}`, build);
      if (exit.code !== 0) return { outcomes: all(neverRan(exit, /^CMake Error.*\n.*/m)), exit };
      if (!files.every(modelOf)) return { outcomes: all(NO_MODEL), exit };
    }

    const config = valuesOf(declared, "-C", "--build-config").flatMap((name) => ["--config", name]);
    const compile = (some: string[]): Promise<Exit> =>
      support(request, "cmake", "--build", build, ...config, "--parallel", "2", "--target", ...some.map(targetOf));
    const together = await compile(files);
    const broken = new Map<string, Outcome>();
    for (const file of together.code === 0 ? [] : files) {
      const exit = files.length === 1 ? together : await compile([file]);
      if (exit.code !== 0) broken.set(file, unbuilt(exit));
    }
    const built = files.filter((file) => !broken.has(file));
    if (built.length === 0) return { outcomes: broken, exit: together };

    const listing = await support(request, ...declared, "--show-only=json-v1");
    const { tests = [] } = parseJson<{ tests?: Listed[] }>(listing.output.replace(/^[^{]*/, "")) ?? {};
    const { outcomes, exit } = await runEachFile({ ...request, files: built }, (file, scratch) => {
      const { cwd, env } = settingOf(tests, modelOf(file));
      const result = join(scratch, "result.xml");
      const code = readText(join(context.tree, file)) ?? "";
      return {
        argv: [join(folder, targetOf(file))],
        cwd: cwd && existsSync(cwd) ? cwd : build,
        env: { ...env, GTEST_OUTPUT: `xml:${result}`, GTEST_FILTER: "*", JIT_REVIEW_RETURNED: result },
        read: (ended) => (usesGoogleTest(code) ? googleOutcome(result, ended) : plainOutcome(code, result, ended)),
      };
    });
    return { outcomes: new Map([...broken, ...outcomes]), exit };
  },
  failures,
  passed: (output) =>
    /tests passed, |^No tests were found/m.test(output)
      ? (output.match(/ Test +#\d+: .* Passed +[\d.]+ sec/g)?.length ?? 0)
      : undefined,
  foundNothing: ({ output }) => /^No tests were found/m.test(output),
};
