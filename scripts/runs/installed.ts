// Looks for the programs that a declared command starts, without running any.

import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { cleanEnv } from "../base/environment.ts";
import { lookUp, type Step } from "../command/follow/step.ts";
import type { Declared } from "../model/review.ts";
import { followDeclared, runnerOf } from "./routes.ts";

const ENDINGS = process.platform === "win32" ? ["", ".exe", ".cmd", ".bat"] : [""];

/** Those of the command's runners that cannot be found. With no known runner, its last step stands in. */
export function missingPrograms(tree: string, declared: Declared): string[] {
  const { steps } = followDeclared(tree, declared, cleanEnv());
  const runners = steps.filter(runnerOf);
  const missing = (runners.length > 0 ? runners : steps.slice(-1)).flatMap((step) => {
    const [program] = [...step.scope.prefix, ...step.argv];
    return program && !isInstalled(program, step) ? [program] : [];
  });
  return [...new Set(missing)];
}

function isInstalled(program: string, { scope }: Step): boolean {
  const folders = [...(lookUp(scope, "PATH") ?? "").split(delimiter), join(scope.cwd, ".venv", "bin")];
  const paths = /[\\/]/.test(program) ? [resolve(scope.cwd, program)] : folders.map((folder) => join(folder, program));
  return paths.some((path) => ENDINGS.some((ending) => existsSync(path + ending)));
}
