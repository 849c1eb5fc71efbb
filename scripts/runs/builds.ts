// Runs build steps, and works out the builds that a command lacks when its tests need ignored outputs.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Exit } from "../base/command.ts";
import { commandOf } from "../command/follow/index.ts";
import type { ShellStep } from "../command/follow/step.ts";
import { partsOf } from "../languages/list.ts";
import type { RunContext } from "../languages/runner.ts";
import type { Failure } from "../model/outcome.ts";
import type { Build, Declared } from "../model/review.ts";

/** Runs the steps in order, and returns the exit of the first that fails. */
export async function runSteps(context: RunContext, steps: ShellStep[]): Promise<Exit | undefined> {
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

export function isImported(tree: string, output: string): boolean {
  return partsOf("builds").some((builds) => builds.isImported(tree, output));
}

/** The builds that remake these outputs, and the outputs that nothing remakes. */
export function buildsFor(tree: string, outputs: string[]): { builds: Build[]; orphans: string[] } {
  const found = { builds: [] as Build[], orphans: outputs };
  for (const { forOutputs } of partsOf("builds")) {
    const { builds, orphans } = forOutputs(tree, found.orphans);
    Object.assign(found, { builds: [...found.builds, ...builds], orphans });
  }
  return found;
}
