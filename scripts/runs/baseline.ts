// Runs the declared command on the parent: once when it is green, and with one retry when it is red.

import type { Exit } from "../base/command.ts";
import { attempt } from "../base/disk.ts";
import { programName } from "../command/arguments.ts";
import { type ShellStep, scriptsAround } from "../command/follow/step.ts";
import { partsOf } from "../languages/list.ts";
import { BUILDS } from "../languages/tool-names.ts";
import type { Note } from "../model/note.ts";
import { noteOn } from "../model/note.ts";
import type { Coverage } from "../model/outcome.ts";
import type { Build, SuiteRun } from "../model/review.ts";
import { buildFailure, buildsFor, isImported, missingOutputs, runSteps } from "./builds.ts";
import {
  failuresIn,
  foundNoTests,
  needsTaming,
  runDeclared,
  testFilesOf,
  testsPassed,
  whatFailed,
} from "./declared.ts";
import type { Run } from "./in-tree.ts";
import { installs } from "./purpose.ts";
import { followDeclared, prepares } from "./routes.ts";
import { runTests } from "./run-files.ts";
import { selects } from "./selection.ts";

const RAN_NONE = "the project has tests, but the command skipped them all or found none";

const isNotInstalled = ({ code, output }: Exit): boolean =>
  code === 127 ||
  /(make|just).*(Error|exit code) 127/.test(output) ||
  partsOf("commands").some((each) => each.notInstalled?.test(output));

export async function runBaseline({ context, followed, afresh }: Run, cover: string[]): Promise<SuiteRun> {
  const { tree, declared, steps, routes } = followed;
  const notes: Note[] = [];
  const builds: Build[] = [];
  const stepsOf = (some: Build[]): ShellStep[] =>
    followDeclared(tree, { ...declared, builds: some }, context.env).added;
  const addBuilds = async (outputs: string[]): Promise<boolean> => {
    if (outputs.length === 0) return false;
    const found = declared.build ? { builds: [declared.build], orphans: [] } : buildsFor(tree, outputs);
    const fresh = found.builds.filter(({ cwd }) => !builds.some((each) => each.cwd === cwd));
    const failed = fresh.length > 0 && (await runSteps(context, stepsOf(fresh)));
    if (failed) notes.push({ code: "rebuild-failed", paths: outputs, message: buildFailure(failed).message });
    else builds.push(...fresh);
    notes.push(...noteOn("no-build", found.orphans));
    return !failed && fresh.length > 0;
  };
  const startOver = async (): Promise<void> => {
    await afresh();
    if (builds.length > 0) await runSteps(context, stepsOf(builds));
  };
  const ownBuild = steps.some(
    (step) => prepares(step) && BUILDS.test([programName(step.argv[0]), ...scriptsAround(step)].join(" ")),
  );
  const imported = ownBuild ? [] : declared.outputs.filter((output) => isImported(tree, output));
  await addBuilds(imported);
  if (needsTaming(followed) && steps.some(installs)) notes.push({ code: "install-left-out" });

  const observers = [];
  for (const { runner, invocation } of routes) {
    const first = routes.find((route) => route.runner === runner)?.invocation === invocation;
    if (first) observers.push(await runner.observeSuite?.({ context, invocation, cover }).catch(() => undefined));
  }
  const first = await runDeclared(context, followed, Object.assign({}, ...observers.map((each) => each?.env)));
  // Coverage is a hint, so a record that cannot be read is left out.
  const coverage: Coverage = Object.assign({}, ...observers.map((each) => attempt(() => each?.read?.())));
  const result = (exit: Exit, status?: SuiteRun["status"]): SuiteRun => {
    const passed = testsPassed(followed, exit);
    const succeeded = !exit.timedOut && (exit.code === 0 || foundNoTests(followed, exit));
    const isEmpty = succeeded && passed === 0;
    const ranNone =
      isEmpty && routes.some((route) => testFilesOf(followed, route).some((file) => selects(tree, route, file)));
    if (isEmpty && !ranNone) notes.push({ code: "no-tests-yet" });
    const settled = status ?? (succeeded && !ranNone ? "green" : "red");
    const measured = exit === first && Object.keys(coverage).length > 0;
    const failures = settled === "green" ? [] : ranNone ? [RAN_NONE] : whatFailed(followed, exit);
    const { log, ms } = exit;
    const countsPackages = routes.some(({ runner }) => runner.countsPackages?.(exit.output)) || undefined;
    return { status: settled, failures, passed, countsPackages, log, ms, notes, builds, ...(measured && { coverage }) };
  };

  // What the suite made outside any build step is gone after the reset, and a generated test may need it too.
  const absent = missingOutputs(tree, declared);
  const isBuilt = builds.length > 0 || routes.every((route) => route.builds.length > 0);
  if (!isBuilt) await addBuilds(declared.outputs.filter((output) => !absent.includes(output)));
  if (first.code === 0 || first.timedOut || foundNoTests(followed, first)) return result(first);

  const failed = failuresIn(followed, first);
  await startOver();
  const built = await addBuilds(absent.filter((output) => !imported.includes(output)));
  if (!built && failed.length === 0 && isNotInstalled(first)) return result(first, "missing");
  const flaky: Note = { code: "baseline-retried", names: [...new Set(failed.map(({ name }) => name))] };
  const files = [...new Set(failed.flatMap(({ file }) => file ?? []))];
  if (!built && routes.length === 1 && failed.length > 0 && failed.every(({ file }) => file)) {
    // Failing again settles it. A pass says nothing of the steps and tests that the failure kept from running.
    const { outcomes } = await runTests(context, followed, files, { isOwn: true });
    if ([...outcomes.values()].some(({ status }) => status === "failed")) return result(first);
    await startOver();
  }
  const second = await runDeclared(context, followed);
  if (second.code === 0 && !built) notes.push(flaky);
  return result(second);
}
