// `cargo test`, which also stands in for `cargo nextest run`. Each generated file is an integration test of a crate.

import { basename, dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { parseJson, readText } from "../../base/read.ts";
import { firstPositional, names, programName, sift, valuesOf } from "../../command/arguments.ts";
import { blame, type CompileError, neverRan } from "../../formats/outcomes.ts";
import { passedIn } from "../../formats/summary.ts";
import type { Outcome } from "../../model/outcome.ts";
import type { Invocation, Request, Runner, RunResults } from "../runner.ts";
import { fromRoot, nearestWith, runByUnit } from "../units.ts";
import { libtestOutcome } from "./libtest.ts";

const GLOBAL_VALUED = names("--config -Z --color");
const KEPT_VALUED = names("--features -F --profile --target --config -Z --jobs -j");
const KEPT_FLAGS =
  /^(--(all-features|no-default-features|release|locked|frozen|offline|ignore-rust-version)|-r|-[FZ].+)$/;
const PACKAGES = names("-p --package --exclude --manifest-path");
const TARGETS = /^--(lib|doc|bins?|examples?|bench(es)?|test)(=|$)/;

interface Message {
  reason?: string;
  executable?: string | null;
  target?: { src_path: string; kind: string[] };
  message?: { level: string; message: string; rendered?: string; spans: { is_primary: boolean; label?: string }[] };
}

/** The words up to the subcommand, and the arguments for cargo after it. */
function cargoTest(argv: string[]): { cargo: string[]; args: string[]; nextest: boolean } | undefined {
  if (programName(argv[0]) !== "cargo") return undefined;
  const at = firstPositional(argv, GLOBAL_VALUED, argv[1]?.startsWith("+") ? 2 : 1);
  const nextest = argv[at] === "nextest" && /^r(un)?$/.test(argv[at + 1] ?? "");
  if (!nextest && !/^t(est)?$/.test(argv[at] ?? "")) return undefined;
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const args = argv.slice(at + (nextest ? 2 : 1), end);
  const cargo = argv.slice(0, at).filter((word) => !/^(-q|--quiet|-v+|--verbose)$/.test(word));
  return args.includes("--no-run") ? undefined : { cargo, args, nextest };
}

/** Whether the command's targets include the file's. Cargo itself applies the declared packages and filters. */
function selects({ argv, cwd }: Invocation, path: string, tree: string): boolean {
  const { args = [], nextest } = cargoTest(argv) ?? {};
  const crate = nearestWith(tree, dirname(path), "Cargo.toml") ?? cwd;
  if (valuesOf(args, "--test").includes(targetOf(crate, path) ?? "") && !nextest) return true;
  const settings = [join(crate, "Cargo.toml"), join(cwd, ".config/nextest.toml")]
    .map((each) => readText(each))
    .join("\n");
  if (/^\[\[test\]\][^[]*^test *= *false|^default-filter/m.test(settings)) return false;
  if (nextest && args.some((word) => /^(-E|--filter|--run-ignored)/.test(word))) return false;
  return args.some((word) => /^--(tests|all-targets)$/.test(word)) || !args.some((word) => TARGETS.test(word));
}

/** The declared command with no targets, and the arguments for the test programs. */
function ownCommand({ argv }: Invocation, general: string[]): { start: string[]; filters: string[] } {
  const { args = [] } = cargoTest(argv) ?? {};
  const valued = [
    ...KEPT_VALUED,
    ...PACKAGES,
    ...names("--test --bin --example --bench --color --message-format --target-dir -P --retries --test-threads"),
  ];
  const after = argv.includes("--") ? argv.slice(argv.indexOf("--") + 1) : [];
  const rules = {
    valued: ["--skip", "-Z"],
    drop: names("--nocapture --no-capture --show-output -q --quiet"),
    dropValued: names("--test-threads --format --color"),
  };
  const packages = PACKAGES.flatMap((name) => valuesOf(args, name).flatMap((value) => [name, value]));
  return {
    start: [...general, ...packages, ...args.filter((word) => /^(--workspace|--all|-p.+)$/.test(word))],
    filters: [...sift(args, { valued }).positionals, ...sift(after, rules).words],
  };
}

/** Cargo has many ways to select tests and few to configure a build, so the latter are listed. */
function commandFor(
  { context, invocation, isOwn }: Request,
  crate: string,
  targets: string[],
): { start: string[]; filters: string[] } {
  const { argv, cwd } = invocation;
  const { cargo = ["cargo"], args = [], nextest } = cargoTest(argv) ?? {};
  const valued = KEPT_VALUED.flatMap((name) => {
    if (nextest && (name === "-j" || name === "--jobs")) return [];
    const values = valuesOf(args, nextest && name === "--profile" ? "--cargo-profile" : name);
    return values.flatMap((value) => [name, value]);
  });
  const flags = sift(args, {}).options.filter((word) => KEPT_FLAGS.test(word));
  if (isOwn) return ownCommand(invocation, [...cargo, "test", ...valued, ...flags]);
  // Features are unified over the selected packages. The declared selection is also the one already built.
  const root = readText(resolve(cwd, valuesOf(args, "--manifest-path")[0] ?? "Cargo.toml")) ?? "";
  const selectsAll =
    /^\[workspace\]/m.test(root) && !/^\[package\]/m.test(root) && valuesOf(args, "-p", "--package").length === 0;
  // Under `--workspace`, another crate's target of the same name would run too.
  const namesakes = globSync(
    targets.map((name) => `**/tests/${name}{,/main}.rs`),
    { cwd: context.tree, ignore: ["**/target/**"] },
  );
  const isWhole =
    (selectsAll || args.includes("--workspace") || args.includes("--all")) && namesakes.length <= targets.length;
  const place = ["--manifest-path", join(crate, "Cargo.toml"), ...(isWhole ? ["--workspace"] : [])];
  return { start: [...cargo, "test", ...place, ...valued, ...flags], filters: [] };
}

/** The target that Cargo finds for a file by its place, or undefined. */
function targetOf(crate: string, path: string): string | undefined {
  return /^tests\/([^/]+?)(?:\.rs|\/main\.rs)$/.exec(fromRoot(crate, path))?.[1];
}

export function cargoMessages(output: string): Message[] {
  return output
    .split("\n")
    .filter((line) => line.startsWith('{"reason":'))
    .flatMap((line) => parseJson<Message>(line) ?? []);
}

function compileErrors(messages: Message[], tree: string): CompileError[] {
  return messages.flatMap(({ target, message }) => {
    if (!target || message?.level !== "error") return [];
    const labels = message.spans.flatMap(({ label, is_primary }) =>
      is_primary && label && !message.message.includes(label) ? label : [],
    );
    const text = [message.message, ...labels.slice(0, 1)].join(": ");
    return [{ file: fromRoot(tree, target.src_path), message: text, inTest: target.kind.includes("test") }];
  });
}

async function runCrate(request: Request, crate: string, requested: string[]): Promise<RunResults> {
  const { context, invocation } = request;
  const outcomes = new Map<string, Outcome>();
  const misplaced = "Cargo finds a new test only in the tests folder of a crate, as tests/NAME.rs.";
  const files = requested.filter((file) => targetOf(crate, join(context.tree, file)));
  for (const file of requested) if (!files.includes(file)) outcomes.set(file, { status: "absent", reason: misplaced });
  if (files.length === 0) return { outcomes, exit: { code: 0, timedOut: false, output: "", log: "", ms: 0 } };
  const targets = files.map((file) => targetOf(crate, join(context.tree, file)) ?? "");
  const ours = names("--no-fail-fast --message-format=json --color=never -- --test-threads=1");
  const { start, filters } = commandFor(request, crate, targets);
  const exit = await context.exec({
    argv: [...invocation.prefix, ...start, ...targets.map((name) => `--test=${name}`), ...ours, ...filters],
    cwd: invocation.cwd,
    env: { ...invocation.env, RUST_BACKTRACE: "0", RUST_TEST_NOCAPTURE: undefined, CARGO_TERM_QUIET: "false" },
  });

  const messages = cargoMessages(exit.output);
  const errors = compileErrors(messages, context.tree);
  if (errors.length > 0) {
    const detail = messages.map(({ message }) => (message?.level === "error" ? message.rendered : "")).join("");
    return { outcomes: new Map([...outcomes, ...blame(errors, files, request.files, detail)]), exit };
  }
  const sections = sectionsOf(exit.output, messages);
  for (const file of files) {
    const built = messages.find(
      ({ target, executable }) => executable && target?.src_path === join(context.tree, file),
    );
    const program = basename(built?.executable ?? "");
    const section = sections.get(program);
    const timedOut = exit.timedOut && program === [...sections.keys()].at(-1);
    if (section !== undefined && !(timedOut && files.length > 1)) {
      outcomes.set(file, libtestOutcome(section, fromRoot(crate, join(context.tree, file)), { ...exit, timedOut }));
    } else if (files.length === 1) outcomes.set(file, neverRan(exit, /^error\b.*(\n+Caused by:\n.*)?/m));
  }
  return { outcomes, exit };
}

/**
 * What each test program printed, by its name. One that exits or crashes leaves its last line open, so the next heading may
 * start anywhere. A heading that names no program of this build is a test's own output.
 */
function sectionsOf(output: string, messages: Message[]): Map<string, string> {
  const programs = messages.flatMap(({ executable }) => (executable ? basename(executable) : []));
  const headings = [...output.matchAll(/ Running .*/g)].flatMap(({ 0: line, index }) => {
    const program = programs.find((name) => line.includes(`${name})`));
    return program ? { program, index } : [];
  });
  return new Map(headings.map(({ program, index }, at) => [program, output.slice(index, headings[at + 1]?.index)]));
}

export const cargo: Runner = {
  name: "cargo test",
  claims: (argv) => cargoTest(argv) !== undefined,
  accepts: (path) => path.endsWith(".rs"),
  selects,
  run(request) {
    const crateOf = (folder: string): string =>
      nearestWith(request.context.tree, folder, "Cargo.toml") ?? dirname(folder);
    return runByUnit(request, crateOf, (crate, files) => runCrate(request, crate, files));
  },
  failures(output) {
    const found = output.matchAll(
      /^(?:---- (.*) stdout ----|test (.*) \.\.\. FAILED| +FAIL \[.*?\] (?:\(.*?\) )?(.*))$/gm,
    );
    return [...new Set([...found].map((match) => match.slice(1).join("")))].map((name) => ({ name }));
  },
  passed: passedIn(/^(?:test result: \w+\.| +Summary \[.*? run:) (?<passed>\d+) passed/gm),
  foundNothing: ({ output }) => /^error: no tests to run/m.test(output),
};
