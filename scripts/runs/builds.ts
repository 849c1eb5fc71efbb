// Runs build steps, and works out the builds that a command lacks when its tests need ignored outputs.

import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Exit } from "../base/command.ts";
import { commandOf } from "../command/follow/index.ts";
import type { Step } from "../command/follow/step.ts";
import {
  dependsOn,
  members,
  nearestPackage,
  type Package,
  workspaceRoot,
} from "../languages/javascript/scripts/packages.ts";
import type { RunContext } from "../languages/runner.ts";
import type { Failure } from "../model/outcome.ts";
import type { Declared } from "../model/review.ts";

type Builds = NonNullable<Declared["builds"]>;

/** Runs the steps in order, and returns the exit of the first that fails. */
export async function runSteps(context: RunContext, steps: Step[]): Promise<Exit | undefined> {
  for (const step of steps) {
    const exit = await context.exec(commandOf(step));
    if (exit.timedOut || (exit.code !== 0 && !step.optional)) return exit;
  }
  return undefined;
}

export function buildFailure(exit: Exit): Failure {
  const lines = exit.output.split("\n").filter((line) => line.trim());
  const cause = exit.timedOut ? "it timed out" : (lines.find((line) => /error\b/i.test(line)) ?? lines.at(-1));
  const message = `The build failed: ${cause?.trim() ?? `exit code ${exit.code}`}`.slice(0, 1000);
  return { kind: "load", message, detail: exit.output.slice(-4000) };
}

export function missingOutputs(tree: string, declared: Declared): string[] {
  return declared.outputs.filter((output) => !existsSync(join(tree, output)));
}

/** Whether another member of the workspace imports a package whose entry points lie in this output. */
export function isImported(tree: string, output: string): boolean {
  const owner = nearestPackage(tree, dirname(join(tree, output)));
  if (!owner) return false;
  const { main, module, exports, bin } = owner.manifest;
  const folder = relative(owner.folder, join(tree, output));
  const entries = JSON.stringify([main, module, exports, bin]).replaceAll('"./', '"');
  const root = nearestPackage(tree, workspaceRoot(tree, owner.folder)) ?? owner;
  return (
    entries.includes(`"${folder}/`) && [root, ...members(tree, owner.folder)].some((each) => dependsOn(each, owner))
  );
}

function buildScript(owner: Package | undefined): string | undefined {
  return ["build", "compile", "prepack", "prepare"].find((name) => {
    const script = owner?.manifest.scripts?.[name];
    return script && !/husky|git-hooks|lefthook/.test(script);
  });
}

/** The builds that remake these outputs, dependencies first, and the outputs that nothing remakes. */
export function buildsFor(tree: string, outputs: string[]): { builds: Builds; orphans: string[] } {
  const builders = new Map<string, Package>();
  const orphans: string[] = [];
  for (const output of outputs) {
    const folder = dirname(join(tree, output));
    const builder = [folder, workspaceRoot(tree, folder)].map((each) => nearestPackage(tree, each)).find(buildScript);
    if (builder) builders.set(builder.folder, builder);
    else orphans.push(output);
  }
  const order = [...builders.keys()].slice(0, 1).flatMap((folder) => members(tree, folder).map((each) => each.folder));
  const sorted = [...builders.values()].sort((a, b) => order.indexOf(a.folder) - order.indexOf(b.folder));
  const builds = sorted.map((each) => ({ shell: `npm run ${buildScript(each)}`, cwd: relative(tree, each.folder) }));
  return { builds, orphans };
}
