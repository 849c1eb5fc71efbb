// The environment that commands in a scratch tree inherit, and the programs that it offers.

import which from "which";
import { LAUNCHERS_VARIABLES } from "../languages/tool-names.ts";
import { realPath } from "./authority.ts";
import type { Env } from "./command.ts";

/** What `git rev-parse --local-env-vars` lists. Inherited from a hook, these would aim git at the user's repository. */
const GIT_LOCAL =
  /^GIT_(ALTERNATE_OBJECT_DIRECTORIES|CONFIG|CONFIG_PARAMETERS|CONFIG_(COUNT|KEY_\d+|VALUE_\d+)|OBJECT_DIRECTORY|DIR|WORK_TREE|IMPLICIT_WORK_TREE|GRAFT_FILE|INDEX_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|PREFIX|INTERNAL_SUPER_PREFIX|SHALLOW_FILE|COMMON_DIR)$/;
/** Ours but for the mark of a review's processes, and those of the terminal that started us. */
const NOT_THE_USERS = /^(JIT_REVIEW_(?!MARK$).*|FORCE_COLOR|OLDPWD)$/;

/** This process's environment without what would mislead a command in a scratch tree. */
export function cleanEnv(): Env {
  const kept = Object.entries(process.env).filter(
    ([name]) => ![GIT_LOCAL, NOT_THE_USERS, LAUNCHERS_VARIABLES].some((each) => each.test(name)),
  );
  // Windows writes `Path`. A copy is case-sensitive, so it would hide that from us, and then hold two.
  const spelled = (name: string): string => (process.platform === "win32" && /^path$/i.test(name) ? "PATH" : name);
  return { ...(Object.fromEntries(kept.map(([name, value]) => [spelled(name), value])) as Env), ...safeDirectories() };
}

/** The one setting given through variables that stays: without it, git refuses a checkout that another user owns. */
function safeDirectories(): Env {
  const { env } = process;
  const values = Object.entries(env).flatMap(([name, key]) => {
    const number = Number(/^GIT_CONFIG_KEY_(\d+)$/.exec(name)?.[1]);
    const isKept = number < Number(env.GIT_CONFIG_COUNT) && key?.toLowerCase() === "safe.directory";
    return isKept ? { number, value: env[`GIT_CONFIG_VALUE_${number}`] ?? "" } : [];
  });
  const kept: Env = {};
  for (const [at, { value }] of values.sort((a, b) => a.number - b.number).entries()) {
    Object.assign(kept, {
      GIT_CONFIG_COUNT: `${at + 1}`,
      [`GIT_CONFIG_KEY_${at}`]: "safe.directory",
      [`GIT_CONFIG_VALUE_${at}`]: value,
    });
  }
  return kept;
}

/** The program that a name or an absolute path starts, given this search path. */
export function findProgram(name: string, path: string = ""): string | undefined {
  return which.sync(name, { path, nothrow: true }) ?? undefined;
}

/** The real path of the program that this name starts. */
export function onPath(name: string, env: Env): string | undefined {
  const path = findProgram(name, env.PATH);
  return path && realPath(path);
}
