// Runs the declared command on the parent: once when it is green, and with one retry when it is red.

import { join, resolve } from "node:path";
import type { Env, Exit } from "../base/command.ts";
import { attempt } from "../base/disk.ts";
import { remove } from "../base/files.ts";
import { quote } from "../base/text.ts";
import { programName } from "../command/arguments.ts";
import { commandOf, standsAlone } from "../command/follow/index.ts";
import { type Step, scriptsAround } from "../command/follow/step.ts";
import { partsOf } from "../languages/list.ts";
import type { RunContext } from "../languages/runner.ts";
import type { Coverage, SuiteFailure } from "../model/outcome.ts";
import type { Declared, SuiteRun } from "../model/review.ts";
import { buildFailure, buildsFor, isImported, missingOutputs, runSteps } from "./builds.ts";
import { installs } from "./purpose.ts";
import { commonEnv, type Followed, followDeclared, prepares, runnerOf } from "./routes.ts";

const isNotInstalled = ({ code, output }: Exit): boolean =>
  code === 127 ||
  /(make|just).*(Error|exit code) 127/.test(output) ||
  partsOf("commands").some((each) => each.notInstalled?.test(output));

function isWatchWord(word: string, step: Step): boolean {
  const runner = runnerOf(step);
  return (
    runner !== undefined &&
    (/^--(watch(All)?(=true)?|ui)$/.test(word) || Boolean(runner.isWatchWord?.(word, step.argv)))
  );
}

const watches = (step: Step): boolean => step.argv.some((word) => isWatchWord(word, step));

/** Whether the command would install something or never end, so that its other steps are run one by one. */
function needsTaming({ steps }: Followed): boolean {
  return steps.some((step) => installs(step) || watches(step)) && steps.every(standsAlone);
}

/** Runs the declared command. */
export async function runDeclared(context: RunContext, declared: Declared, env: Env = {}): Promise<Exit> {
  const followed = followDeclared(context.tree, declared, { ...context.env, ...env });
  const mayWatch = followed.routes.some(({ runner, invocation }) => runner.watchesByDefault?.(invocation.argv));
  const added = { ...commonEnv(context.tree, declared, context.env), ...(mayWatch && { CI: "true" }), ...env };
  const steps = followed.steps.filter((step) => !installs(step));
  if (!needsTaming(followed) || steps.length === 0) {
    return context.exec({ shell: declared.command, cwd: resolve(context.tree, declared.cwd), env: added });
  }
  let total: Exit | undefined;
  for (const step of steps) {
    const words = step.argv.filter((word) => !isWatchWord(word, step));
    const calm = words.map((word) => (/^[\w./*-]+$/.test(word) ? word : quote(word))).join(" ");
    const command = commandOf({ ...step, shell: watches(step) ? calm : step.shell });
    const exit = await context.exec({ ...command, env: { ...added, ...command.env } });
    total = { ...exit, ms: exit.ms + (total?.ms ?? 0) };
    if (exit.timedOut || (exit.code !== 0 && !step.optional)) break;
  }
  return total as Exit;
}

export async function runBaseline(context: RunContext, declared: Declared, cover: string[]): Promise<SuiteRun> {
  const { tree } = context;
  const followed = followDeclared(tree, declared, context.env);
  const { steps, routes } = followed;
  const notes: string[] = [];
  const builds: SuiteRun["builds"] = [];
  const addBuilds = async (outputs: string[]): Promise<boolean> => {
    const found = buildsFor(tree, outputs);
    const fresh = found.builds.filter(({ cwd }) => !builds.some((each) => each.cwd === cwd));
    const failed = await runSteps(context, followDeclared(tree, { ...declared, builds: fresh }, context.env).added);
    if (failed) notes.push(`${outputs.join(", ")} could not be rebuilt. ${buildFailure(failed).message}`);
    else builds.push(...fresh);
    for (const output of found.orphans) {
      notes.push(`No build script remakes the ignored folder ${output}, so tests that need it cannot load.`);
    }
    return !failed && fresh.length > 0;
  };
  const ownBuild = steps.some(
    (step) =>
      prepares(step) && /\b(build|compile|tsc)\b/.test([programName(step.argv[0]), ...scriptsAround(step)].join(" ")),
  );
  const imported = ownBuild ? [] : declared.outputs.filter((output) => isImported(tree, output));
  await addBuilds(imported);
  if (needsTaming(followed) && steps.some(installs)) {
    notes.push("The test command's install step was left out: both sides ran on the dependencies already installed.");
  }

  const observers = [];
  for (const { runner, invocation } of routes) {
    const first = routes.find((route) => route.runner === runner)?.invocation === invocation;
    if (first) observers.push(await runner.observeSuite?.({ context, invocation, cover }).catch(() => undefined));
  }
  const first = await runDeclared(context, declared, Object.assign({}, ...observers.map((each) => each?.env)));
  // Coverage is a hint, so a record that cannot be read is left out.
  const coverage: Coverage = Object.assign({}, ...observers.map((each) => attempt(() => each?.read?.())));
  const result = (status: SuiteRun["status"], exit: Exit, failures: string[] = []): SuiteRun => {
    const measured = exit === first && Object.keys(coverage).length > 0;
    return {
      status,
      failures,
      log: exit.log,
      ms: exit.ms,
      notes: [...new Set(notes)],
      builds,
      ...(measured && { coverage }),
    };
  };
  const failuresIn = (exit: Exit): SuiteFailure[] =>
    routes.flatMap(({ runner, invocation }) => runner.failures(exit.output, invocation, tree));
  const settled = (exit: Exit): SuiteRun | undefined => {
    if (exit.timedOut) return result("red", exit, [`timed out after ${Math.round(exit.ms / 1000)} s`]);
    if (exit.code === 0) return result("green", exit);
    if (failuresIn(exit).length > 0) return undefined;
    if (!routes.some(({ runner }) => runner.foundNothing?.(exit))) return undefined;
    notes.push("The project has no tests yet, so the baseline shows only that the runner starts.");
    return result("green", exit);
  };

  // An output that the suite made outside any build step would exist on the parent alone, and fake a catch.
  const absent = missingOutputs(tree, declared);
  const isBuilt = builds.length > 0 || routes.every((route) => route.builds.length > 0);
  const made = isBuilt ? [] : declared.outputs.filter((output) => !absent.includes(output));
  if (made.length > 0 && !(await addBuilds(made))) for (const output of made) remove(join(tree, output));

  const early = settled(first);
  if (early) return early;
  const failed = failuresIn(first);
  const built = await addBuilds(absent.filter((output) => !imported.includes(output)));
  if (!built && failed.length === 0 && isNotInstalled(first)) {
    return result("missing", first, [lastLine(first)]);
  }
  const flaky = `The baseline failed once and passed on a retry${failed.length ? `: ${namesOf(failed).slice(0, 5).join("; ")}` : ""}.`;
  const files = [...new Set(failed.flatMap(({ file }) => file ?? []))];
  const [only] = routes;
  if (!built && only && routes.length === 1 && failed.length > 0 && failed.every(({ file }) => file)) {
    const { outcomes } = await only.runner.run({ context, invocation: only.invocation, files });
    const statuses = files.map((file) => outcomes.get(file)?.status);
    if (statuses.includes("failed")) return result("red", first, namesOf(failed));
    // A pass of the failures alone says nothing of the steps and tests that they kept from running.
    const last = steps.at(-1);
    const isWhole = last && runnerOf(last) && only.runner.ranToEnd?.(first.output, only.invocation);
    if (isWhole && statuses.every((status) => status === "passed")) {
      notes.push(flaky);
      return result("green", first);
    }
  }
  const second = await runDeclared(context, declared);
  if (second.code === 0 && !built) notes.push(flaky);
  const named = namesOf(failuresIn(second));
  return settled(second) ?? result("red", second, named.length > 0 ? named : [lastLine(second)]);
}

function namesOf(failures: SuiteFailure[]): string[] {
  return [...new Set(failures.map(({ name }) => name))];
}

/** The line that best says why a command failed when it names no test. */
function lastLine(exit: Exit): string {
  const lines = exit.output.split("\n").filter((line) => line.trim() && !/^(npm |>|\s+at )/.test(line));
  const line = lines.findLast((each) => /error|fail|not found/i.test(each)) ?? lines.at(-1);
  return (line?.trim() ?? `exit code ${exit.code}`).slice(0, 300);
}
