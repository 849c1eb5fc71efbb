// Looks for the programs that a declared command starts, without running any.

import { delimiter, join, resolve } from "node:path";
import { findProgram } from "../base/environment.ts";
import { lookUp, type Step } from "../command/follow/step.ts";
import type { Followed } from "./routes.ts";
import { runnerOf } from "./routes.ts";

/** Those of the command's runners that cannot be found. With no known runner, its last step stands in. */
export function missingPrograms({ steps }: Followed): string[] {
  const runners = steps.filter(runnerOf);
  const missing = (runners.length > 0 ? runners : steps.slice(-1)).flatMap((step) => {
    const [program] = [...step.scope.prefix, ...step.argv];
    return program && !isInstalled(program, step) ? [program] : [];
  });
  return [...new Set(missing)];
}

function isInstalled(program: string, { scope }: Step): boolean {
  const path = [lookUp(scope, "PATH"), join(scope.cwd, ".venv", "bin")].join(delimiter);
  return Boolean(findProgram(/[\\/]/.test(program) ? resolve(scope.cwd, program) : program, path));
}
