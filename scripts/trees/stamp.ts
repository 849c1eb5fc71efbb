// A cheap fingerprint of all that a test run takes from outside the tracked files.

import { join } from "node:path";
import type { Env } from "../base/command.ts";
import { pathsIn, targetAt } from "../base/disk.ts";
import { onPath } from "../base/environment.ts";
import { hash } from "../base/hash.ts";
import { partsOf } from "../languages/list.ts";
import { survey } from "./survey.ts";

const VARIABLES = /^(CI|TZ|LANG|LC_ALL)$/;

/** Changes when the installed dependencies, the carried ignored files or the toolchains do. */
export function dependencyStamp(repo: string, ignored: string[], env: Env): string {
  const { installed, inputs, vendored } = survey(repo, ignored);
  const rules = partsOf("dependencies");
  const watched = [
    ...inputs.map(({ path }) => join(repo, path)),
    ...vendored.flatMap((path) => pathsIn(join(repo, path))),
    ...["make", ...rules.flatMap((each) => each.programs)].flatMap((name) => onPath(name, env) ?? []),
    ...rules.flatMap((each) => each.marks?.(repo, installed, env) ?? []),
  ];
  const files = watched.sort().map((path) => {
    const stats = targetAt(path);
    return [path, stats?.size, stats?.ctimeMs];
  });
  const patterns = [VARIABLES, ...rules.map((each) => each.variables)];
  const variables = Object.entries(env).filter(([name]) => patterns.some((pattern) => pattern.test(name)));
  return hash(JSON.stringify([files, variables.sort()]));
}
