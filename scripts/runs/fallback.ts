// Runs one test through a command whose runner is unknown, going by exit codes and by proof that it ran.

import { extname, join, relative, resolve } from "node:path";
import type { Exit } from "../base/command.ts";
import { remove, writeFile } from "../base/files.ts";
import { readBytes, readText } from "../base/read.ts";
import { quote } from "../base/text.ts";
import { commandOf, standsAlone } from "../command/follow/index.ts";
import { failureInOutput } from "../formats/failure.ts";
import type { RunContext } from "../languages/runner.ts";
import type { Outcome } from "../model/outcome.ts";
import { runSteps } from "./builds.ts";
import { runDeclared } from "./declared.ts";
import type { Followed } from "./routes.ts";
import { prepares } from "./routes.ts";

/** Valid in no language, and a failing command in a shell. */
const BROKEN = ")]} this file is broken on purpose {[(\n";

/** A script that looks for test files is a harness, which a test cannot stand in for. */
const FINDS_TESTS = /readdir|listdir|scandir|glob|\bfind |Dir\[|\*\.\w+/i;

/** Taking away the value of such an option would let more tests run. */
const LEAVES_OUT = /^-([xi]$|.*(exclude|ignore|skip|omit))/i;

interface Way {
  /** Whether it runs the project's own tests too. */
  isWhole?: boolean;
  run(): Promise<Exit>;
  /** The same run with the test emptied or gone. */
  control(): Promise<Exit>;
}

/** For each tree, command and test path, the index of the way that is proven to pick the test up. */
const proven = new Map<string, number>();

const passes = (exit: Exit): boolean => exit.code === 0 && !exit.timedOut;

function waysToRun(context: RunContext, followed: Followed, file: string, holding: Holding): Way[] {
  const path = join(context.tree, file);
  const whole = (): Promise<Exit> => runDeclared(context, followed);
  const { steps } = followed;
  const last = steps.findLast((step) => step.endsSuite) ?? steps.at(-1);
  const ways: Way[] = [{ isWhole: true, run: whole, control: () => holding(undefined, whole) }];
  if (!last || last.argv.length === 0 || !steps.every(standsAlone)) return ways;
  const { argv, scope } = last;
  const builds = steps.slice(0, steps.indexOf(last)).filter(prepares);
  const isOwnTest = (word: string, at: number): boolean => {
    if (at === 0 || LEAVES_OUT.test(argv[at - 1] ?? "") || word[0] === "-" || extname(word) !== extname(file))
      return false;
    const text = readText(resolve(scope.cwd, word));
    return text === undefined ? word.includes("*") : !FINDS_TESTS.test(text);
  };
  const through = (words: string[]): Way => {
    const shell = [...words, relative(scope.cwd, path)].map(quote).join(" ");
    const run = async (): Promise<Exit> =>
      (await runSteps(context, builds)) ?? context.exec({ ...commandOf({ ...last, shell }), role: "runner" });
    return { run, control: () => holding("", run), isWhole: words.some(isOwnTest) };
  };
  const instead = argv.some(isOwnTest) ? [through(argv.filter((word, at) => !isOwnTest(word, at)))] : [];
  return [through(argv), ...instead, ...ways];
}

/** Does something while the test file has other content, or is gone. */
type Holding = (content: string | undefined, action: () => Promise<Exit>) => Promise<Exit>;

export async function runUnknown(
  context: RunContext,
  followed: Followed,
  file: string,
): Promise<{ outcome: Outcome; exit: Exit; isWhole: boolean }> {
  const path = join(context.tree, file);
  const code = readBytes(path) ?? "";
  const holding: Holding = async (content, action) => {
    try {
      if (content === undefined) remove(path);
      else writeFile(path, content);
      return await action();
    } finally {
      writeFile(path, code);
    }
  };
  const key = JSON.stringify([context.tree, followed.declared.command, file]);
  const ways = waysToRun(context, followed, file, holding);
  const known = ways[proven.get(key) ?? -1];
  let last: Exit | undefined;
  let reason = `The test command still passes when ${file} is broken, so it does not run that file. Name and place the test like the project's own.`;
  for (const way of new Set(known ? [known, ...ways] : ways)) {
    const isWhole = Boolean(way.isWhole);
    const exit = await way.run();
    last = exit;
    if (passes(exit)) {
      if (way !== known && passes(await holding(BROKEN, way.run))) continue;
      proven.set(key, ways.indexOf(way));
      return { outcome: { status: "passed", cases: 1, ms: exit.ms }, exit, isWhole };
    }
    // The control differs in the test alone, so when it passes, the failure is the test's and the test was picked up.
    if (passes(await way.control())) {
      proven.set(key, ways.indexOf(way));
      return { outcome: { status: "failed", failure: failureInOutput(exit) }, exit, isWhole };
    }
    reason = `The test command fails here without ${file} too, so its exit code says nothing about that test. Pass a --test-command that takes one test file.`;
  }
  return { outcome: { status: "absent", reason }, exit: last as Exit, isWhole: true };
}
