// Looks for the programs that a declared command starts, without running any.

import { delimiter, join, resolve } from "node:path";
import { findProgram } from "../base/environment.ts";
import { lookUp, type ShellStep } from "../command/follow/step.ts";
import { LAUNCHER_BIN } from "../languages/tool-names.ts";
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

function isInstalled(program: string, { scope }: ShellStep): boolean {
  const path = [lookUp(scope, "PATH"), join(scope.cwd, LAUNCHER_BIN)].join(delimiter);
  return Boolean(findProgram(/[\\/]/.test(program) ? resolve(scope.cwd, program) : program, path));
}
