// Looks through programs that only start another one: env, timeout and the like, and shell scripts.

import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { isInside } from "../../base/authority.ts";
import { readText } from "../../base/read.ts";
import { FOREIGN_FOLDERS } from "../../languages/tool-names.ts";
import { firstPositional, names, programName } from "../arguments.ts";
import { type CommandWrapper, child, valuesIn, within } from "./step.ts";

/** Programs that change nothing that a test could notice, with their options that take a value. */
const TRANSPARENT: Record<string, string[]> = {
  exec: [],
  time: [],
  command: [],
  nice: ["-n"],
};

const transparent: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  const program = programName(argv[0]);
  if (program === "timeout") return follow.words(words.slice(firstPositional(argv, ["-k", "-s"]) + 1), scope);
  if (!Object.hasOwn(TRANSPARENT, program) || argv[1] === "-v") return undefined;
  const at = firstPositional(argv, TRANSPARENT[program]);
  return at < argv.length ? follow.words(words.slice(at), scope) : undefined;
};

const environment: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  const program = programName(argv[0]);
  if (!["env", "cross-env", "cross-env-shell"].includes(program)) return undefined;
  const env = { ...scope.env };
  let at = firstPositional(argv, ["-u", "--unset"]);
  for (; /^\w+=/.test(argv[at] ?? ""); at++) {
    const [name = "", ...value] = (argv[at] ?? "").split("=");
    env[name] = value.join("=");
  }
  if (program === "cross-env-shell") return follow.line(argv.slice(at).join(" "), child(scope, { env }));
  return follow.words(words.slice(at), { ...scope, env });
};

/** Looks through a program that must stay in front of the runner, as in `poetry run pytest`. */
export function keptInFront(pattern: RegExp, valued: string[]): CommandWrapper {
  return (words, scope, follow) => {
    const argv = valuesIn(words);
    const program = programName(argv[0]);
    const [start] = pattern.exec([program, ...argv.slice(1, 8)].join(" ")) ?? [];
    if (!start) return undefined;
    const dashes = start === "dotenv" ? argv.indexOf("--") + 1 : 0;
    const at = dashes || firstPositional(argv, valued, start.split(" ").length);
    if (at >= argv.length) return undefined;
    return follow.words(words.slice(at), { ...scope, prefix: [...scope.prefix, ...argv.slice(0, at)] });
  };
}

const MAX_SCRIPT_BYTES = 20_000;

const shellScript: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  const viaShell = /^(ba|da|z)?sh$/.test(programName(argv[0]));
  const at = viaShell ? firstPositional(argv, ["-o", "-eo", "-euo"]) : 0;
  const [script = "", ...args] = argv.slice(at);
  const bash = argv[0]?.endsWith("bash");
  if (viaShell && /^-\w*c$/.test(argv[at - 1] ?? "")) return follow.line(script, child(scope, { args, bash }));
  const path = resolve(scope.cwd, script);
  const isOurs =
    isInside(scope.tree, path) && !FOREIGN_FOLDERS.some((name) => path.slice(scope.tree.length).includes(`/${name}/`));
  // A launcher of a known runner is not looked into.
  if (follow.isRunner({ argv, shell: "", scope }) || !isOurs || !(viaShell || script.includes("/"))) return undefined;
  if (!existsSync(path) || statSync(path).size > MAX_SCRIPT_BYTES) return undefined;
  const text = readText(path);
  if (text === undefined || !(viaShell || /^#!.*\b(ba|da|z)?sh\b/.test(text))) return undefined;
  const inner = child(scope, { args: [path, ...args], bash: bash || /^#!.*bash/.test(text) });
  const steps = within(inner, "sh", path, (each) => follow.line(text, each));
  // A script that only prepares something is better run whole.
  return steps.some(follow.isRunner) ? steps : undefined;
};

export const WRAPPERS: CommandWrapper[] = [
  transparent,
  environment,
  keptInFront(/^(dotenvx|dotenv) run\b/, names("-f --env-file -e --env")),
  keptInFront(/^(dotenv|env-cmd|xvfb-run)\b/, names("-e -v -c -f --file --environments -s -n")),
  shellScript,
];
