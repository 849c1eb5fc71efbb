// `go test`, also behind gotestsum. Each package is one call, narrowed to the tests that its requested files declare.

import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { globSync } from "tinyglobby";
import type { Exit } from "../../base/command.ts";
import { writeFile } from "../../base/files.ts";
import { readText } from "../../base/read.ts";
import { names, programName, sift, valuesOf } from "../../command/arguments.ts";
import { NO_TESTS } from "../../formats/failure.ts";
import { blame, type CompileError, neverRan } from "../../formats/outcomes.ts";
import { passedIn } from "../../formats/summary.ts";
import type { Outcome } from "../../model/outcome.ts";
import type { Request, Runner, RunResults } from "../runner.ts";
import { fromRoot, runByUnit } from "../units.ts";
import { goOutcome, parseGoRun } from "./events.ts";
import { importNames, readProfile } from "./profile.ts";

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

const LEFT_OUT: Outcome = {
  status: "absent",
  reason: "It was not run, since the test command leaves its package out.",
};

/** Asks Go for the folders of the packages that the declared command tests. */
function listPackages(
  { context, invocation }: Request,
  go: string,
  options: string[],
  patterns: string[],
): Promise<Exit> {
  const { prefix, argv, cwd, env } = invocation;
  const named = [...patterns, ...valuesOf(argv, "--packages").flatMap(names)];
  const takesAll = programName(argv[0]) === "gotestsum" && !argv.includes("--") && named.length === 0;
  const flags = valuesOf(options, "-tags").map((tags) => `-tags=${tags}`);
  return context.exec({
    argv: [...prefix, go, "list", "-e", "-find", "-f={{.Dir}}", ...flags, ...(takesAll ? ["./..."] : named)],
    cwd: resolve(cwd, ...valuesOf(argv, "-C")),
    env,
    role: "support",
  });
}

/** Skips the tests of the package's other files too. A `-run` of ours would take the place of the declared one. */
function skipping({ context, invocation }: Request, options: string[], others: string[], ours: string[]): string {
  const preset = names(invocation.env.GOFLAGS ?? context.env.GOFLAGS ?? "");
  const tests = others.flatMap((path) => testNamesIn(readText(path) ?? "")).filter((name) => !ours.includes(name));
  const declared = valuesOf([...preset, ...options], "-skip", "--skip").slice(-1);
  return `-skip=${[...declared.filter(Boolean), `^(${tests.join("|")})$`].join("|")}`;
}

async function runPackage(request: Request, folder: string, files: string[]): Promise<RunResults> {
  const { context, invocation, cover = [] } = request;
  const { go = "go", args = [] } = goTest(invocation.argv) ?? {};
  const split = args.includes("-args") ? args.indexOf("-args") : args.length;
  const { options, positionals } = sift(
    args.slice(0, split).map((word) => word.replace(/^--?(test\.)?(?=\w)/, "-")),
    {
      valued: KEPT_VALUED,
      drop: DROPPED,
      dropValued: DROPPED_VALUED,
      filters: ["-run", "-skip", "-list", "-c", "-n"],
      isValue: (word) => !word.startsWith(".") && !word.includes("/") && word !== "all",
    },
    request.isOwn,
  );
  const declared = new Map(files.map((file) => [file, testNamesIn(readText(join(context.tree, file)) ?? "")]));
  const ours = [...declared.values()].flat();
  const paths = files.map((file) => join(context.tree, file));
  const others = globSync("*_test.go", { cwd: folder, absolute: true }).filter((path) => !paths.includes(path));
  const setsUp = others.some((path) => /^func TestMain\(/m.test(readText(path) ?? ""));
  const listing = request.isOwn || setsUp ? await listPackages(request, go, options, positionals) : undefined;
  const isLeftOut = listing && !listing.output.split("\n").includes(folder);
  if (isLeftOut && request.isOwn) return { outcomes: new Map(files.map((file) => [file, LEFT_OUT])), exit: listing };
  const narrowing = request.isOwn ? [skipping(request, options, others, ours)] : [`-run=^(${ours.join("|")})$`];
  if (isLeftOut) {
    // The TestMain of a package that the command leaves out must not run either.
    const overlay = join(context.scratch(), "overlay.json");
    writeFile(overlay, JSON.stringify({ Replace: Object.fromEntries(others.map((path) => [path, ""])) }));
    narrowing.push(`-overlay=${overlay}`);
  }
  const sources = importNames(context.tree, cover);
  const profile = join(context.scratch(), "cover.out");
  const packages = [...new Set([...sources.keys()].map(posix.dirname))];
  const measuring = packages.length > 0 ? [`-coverprofile=${profile}`, `-coverpkg=${packages.join(",")}`] : [];
  const exit = await context.exec({
    argv: [
      ...invocation.prefix,
      go,
      "test",
      ".",
      ...OURS,
      ...measuring,
      ...options,
      ...narrowing,
      ...args.slice(split),
    ],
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
  // The profile knows nothing of a program that a test starts.
  const startsPrograms = [...paths, ...others].some((path) => readText(path)?.includes('"os/exec"'));
  return { outcomes, exit, coverage: startsPrograms ? undefined : readProfile(profile, sources) };
}

/** Without `-v` or `-json`, Go names only packages. */
const countsPackages = (output: string): boolean => !/^DONE \d+ tests?.* in |^=== RUN |"Action":"/m.test(output);

function passed(output: string): number | undefined {
  if (!countsPackages(output)) {
    const summed = passedIn(/^DONE (?<total>\d+) tests?(?<rest>.*) in /gm)(output);
    return summed ?? output.match(/^--- PASS: |"Output":"--- PASS: /gm)?.length ?? 0;
  }
  const packages = output.match(/^(ok |FAIL|\? ) *\t.*|^\t\S+\t+coverage: /gm);
  return packages?.filter((line) => line.startsWith("ok") && !line.includes("[no tests to run]")).length;
}

export const goRunner: Runner = {
  name: "go test",
  claims: (argv) => goTest(argv) !== undefined,
  accepts: (path) => path.endsWith(".go"),
  selects: () => true,
  run: (request) => runByUnit(request, String, (folder, files) => runPackage(request, folder, files)),
  failures(output) {
    const { build, output: printed, tests } = parseGoRun(output);
    const text = [build, printed, ...tests.map((test) => test.output)].join("\n");
    const found = text.matchAll(/^(?:--- FAIL: (\S+)|=== FAIL: \S+ (\S+)|FAIL\s+(\S+ \[\w+ failed\]))/gm);
    return [...new Set([...found].map((match) => match.slice(1).join("")))].map((name) => ({ name }));
  },
  passed,
  countsPackages,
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
