// `go test`, also behind gotestsum. Each package is one call, narrowed to the tests that its requested files declare.

import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { readText } from "../../base/read.ts";
import { names, programName, sift } from "../../command/arguments.ts";
import { NO_TESTS } from "../../formats/failure.ts";
import { blame, type CompileError, neverRan } from "../../formats/outcomes.ts";
import { passedIn } from "../../formats/summary.ts";
import type { Coverage, Outcome } from "../../model/outcome.ts";
import type { Request, Runner, RunResults } from "../runner.ts";
import { fromRoot, runByUnit } from "../units.ts";
import { goOutcome, parseGoRun } from "./events.ts";
import { importNames, parseProfile } from "./profile.ts";

const KEPT_VALUED = names(`-tags -timeout -ldflags -gcflags -asmflags -gccgoflags -mod -modfile -overlay -exec -toolexec
  -compiler -buildmode -installsuffix -pgo -pkgdir -cpu -p`);
const DROPPED = names("-v -json -failfast -cover -c -n -x -a -benchmem -fullpath");
const DROPPED_VALUED = names(`-C -run -skip -list -count -parallel -shuffle -vet -o -bench -benchtime -fuzz -fuzztime
  -covermode -coverpkg -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir`);
/** On the command line, these also outrank `GOFLAGS`. */
const OURS = names("-json -count=1 -parallel=1 -shuffle=off -vet=off -failfast=false");

/** The program, and the arguments after `go test`. */
function goTest(argv: string[]): { go: string; args: string[] } | undefined {
  const [program = "", ...rest] = argv;
  if (programName(program) === "gotestsum") {
    if (rest.includes("--raw-command")) return undefined;
    return { go: "go", args: rest.includes("--") ? rest.slice(rest.indexOf("--") + 1) : [] };
  }
  const at = rest[0] === "-C" ? 2 : Number(rest[0]?.startsWith("-C=") ?? false);
  const isGo = /^(go[\d.]*|richgo)$/.test(programName(program));
  return isGo && rest[at] === "test" ? { go: program, args: rest.slice(at + 1) } : undefined;
}

export function testNamesIn(source: string): string[] {
  const found = source.matchAll(/^func\s+((?:Test|Example|Fuzz)(?!\p{Ll})[\p{L}\p{N}_]*)\s*\(/gmu);
  return [...found].map(([, name = ""]) => name).filter((name) => name !== "TestMain");
}

export function goErrors(build: string, tree: string, folder: string): CompileError[] {
  const located = build.matchAll(/^(?:.*cover: .*?\.go: )?((?:\w:)?\S[^:\n]*\.go):(\d+)(?::\d+)?: (.*(?:\n\t.*)*)/gm);
  return [...located].map(([, path = "", line, message]) => ({
    file: fromRoot(tree, resolve(folder, path)),
    message: `${message} (line ${line})`,
    inTest: path.endsWith("_test.go"),
  }));
}

async function runPackage(request: Request, folder: string, files: string[]): Promise<RunResults> {
  const { context, invocation, cover = [] } = request;
  const { go = "go", args = [] } = goTest(invocation.argv) ?? {};
  const split = args.includes("-args") ? args.indexOf("-args") : args.length;
  const { options } = sift(
    args.slice(0, split).map((word) => word.replace(/^--(?=\w)/, "-")),
    {
      valued: KEPT_VALUED,
      drop: DROPPED,
      dropValued: DROPPED_VALUED,
      filters: ["-skip"],
      isValue: (word) => !word.startsWith(".") && !word.includes("/") && word !== "all",
    },
    request.isOwn,
  );
  const declared = new Map(files.map((file) => [file, testNamesIn(readText(join(context.tree, file)) ?? "")]));
  const sources = importNames(context.tree, cover);
  const profile = join(context.scratch(), "cover.out");
  const packages = [...new Set([...sources.keys()].map(posix.dirname))];
  const measuring = packages.length > 0 ? [`-coverprofile=${profile}`, `-coverpkg=${packages.join(",")}`] : [];
  const only = `-run=^(${[...declared.values()].flat().join("|")})$`;
  const exit = await context.exec({
    argv: [...invocation.prefix, go, "test", ".", ...OURS, only, ...measuring, ...options, ...args.slice(split)],
    cwd: folder,
    env: invocation.env,
  });

  const run = parseGoRun(exit.output);
  const started = run.tests.length > 0 || (run.result !== undefined && !/\[(build|setup) failed\]/.test(run.output));
  const errors = started ? [] : goErrors(run.build, context.tree, folder);
  if (errors.length > 0) return { outcomes: blame(errors, files, request.files, run.build), exit };
  const outcomes = new Map<string, Outcome>();
  for (const [file, tests] of declared) {
    let outcome: Outcome | undefined;
    if (!file.endsWith("_test.go")) outcome = { status: "absent", reason: "Go runs only files that end in _test.go." };
    else if (started) outcome = tests.length > 0 ? goOutcome(run, tests, exit, files.length === 1) : NO_TESTS;
    else if (files.length === 1 && !exit.timedOut) outcome = neverRan({ ...exit, output: run.build }, /^[^#\n].*/m);
    if (outcome) outcomes.set(file, outcome);
  }
  return { outcomes, exit, coverage: readProfile(profile, sources) };
}

function readProfile(path: string, sources: Map<string, string>): Coverage | undefined {
  return existsSync(path) ? parseProfile(readText(path) ?? "", sources) : undefined;
}

/** Without `-v` or `-json`, Go names only packages. */
function passed(output: string): number | undefined {
  const summed = passedIn(/^DONE (?<total>\d+) tests?(?<rest>.*) in /gm)(output);
  const named = output.match(/^--- PASS: |"Output":"--- PASS: /gm)?.length ?? 0;
  if (summed !== undefined || /^=== RUN |"Action":"/m.test(output)) return summed ?? named;
  const packages = output.match(/^(ok |FAIL|\? ) *\t.*|^\t\S+\t+coverage: /gm);
  return packages?.filter((line) => line.startsWith("ok") && !line.includes("[no tests to run]")).length;
}

export const goRunner: Runner = {
  name: "go test",
  claims: (argv) => goTest(argv) !== undefined,
  accepts: (path) => path.endsWith(".go"),
  run: (request) => runByUnit(request, String, (folder, files) => runPackage(request, folder, files)),
  failures(output) {
    const { build, output: printed, tests } = parseGoRun(output);
    const text = [build, printed, ...tests.map((test) => test.output)].join("\n");
    const found = text.matchAll(/^(?:--- FAIL: (\S+)|=== FAIL: \S+ (\S+)|FAIL\s+(\S+ \[\w+ failed\]))/gm);
    return [...new Set([...found].map((match) => match.slice(1).join("")))].map((name) => ({ name }));
  },
  passed,
  foundNothing: ({ output }) => /^no packages to test$/m.test(output),
  async observeSuite({ context, invocation, cover = [] }) {
    const sources = importNames(context.tree, cover);
    const profile = join(context.scratch(), "cover.out");
    if (sources.size === 0 || /\s/.test(profile)) return undefined;
    const argv = [...invocation.prefix, goTest(invocation.argv)?.go ?? "go", "env", "GOROOT", "GOFLAGS"];
    const { code, output } = await context.exec({ argv, cwd: invocation.cwd, env: invocation.env, role: "support" });
    const [root = "", flags = ""] = output.split("\n");
    // A toolchain that Go downloaded for itself lacks the tool that measures a package with no tests.
    if (code !== 0 || !existsSync(root) || root.includes("toolchain@")) return undefined;
    return { env: { GOFLAGS: `${flags} -coverprofile=${profile}`.trim() }, read: () => readProfile(profile, sources) };
  },
};
