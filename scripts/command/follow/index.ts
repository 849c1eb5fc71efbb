// Follows a command through shells, scripts and wrappers to the plain steps that it runs. Nothing is run here.

import type { Command, Env } from "../../base/command.ts";
import { quote } from "../../base/text.ts";
import { just } from "./just.ts";
import { make } from "./make.ts";
import { followShell } from "./shell.ts";
import { type CommandWrapper, type Follower, type ShellStep, textOf, UNKNOWN, valuesIn } from "./step.ts";
import { WRAPPERS } from "./wrappers.ts";

export interface Start {
  tree: string;
  /** Absolute. */
  cwd: string;
  base: Env;
  env: Env;
  isRunner(step: ShellStep): boolean;
  /** Those of the languages. */
  wrappers: CommandWrapper[];
}

export function followCommand(command: string, { isRunner, wrappers, ...start }: Start): ShellStep[] {
  const follow: Follower = {
    isRunner,
    line: (text, scope) => followShell(text, scope, follow),
    words(words, scope) {
      if (words.length === 0) return [];
      for (const unwrap of [...WRAPPERS, ...wrappers, make, just]) {
        const steps = unwrap(words, scope, follow);
        if (steps) return steps;
      }
      return [{ argv: valuesIn(words), shell: textOf(words), scope }];
    },
  };
  return follow.line(command, { ...start, env: { ...start.env }, vars: {}, args: [], prefix: [], trail: [] });
}

/** Whether a step can be run apart from the command around it. */
export function standsAlone({ scope, shell, background }: ShellStep): boolean {
  const used = Object.entries(scope.vars).filter(([name]) => new RegExp(`\\$\\{?${name}\\b`).test(shell));
  const values = [scope.cwd, ...scope.prefix, ...Object.values(scope.env), ...used.map(([, value]) => value)];
  return !background && !values.some((value) => value.includes(UNKNOWN));
}

/** The command that runs one step. */
export function commandOf({ shell, scope }: ShellStep): Command {
  const line = [...scope.prefix.map(quote), shell].join(" ");
  const where = { cwd: scope.cwd, env: { ...scope.env, ...scope.vars }, role: "support" as const };
  if (!scope.bash && scope.args.length === 0) return { shell: line, ...where };
  return { argv: [scope.bash ? "bash" : "sh", "-c", line, ...scope.args], ...where };
}
