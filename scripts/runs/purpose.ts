// Tells what a step that is no test runner is for. Whatever is not known may be a build, and is kept.

import { programName } from "../command/arguments.ts";
import type { ShellStep } from "../command/follow/step.ts";
import { scriptsAround } from "../command/follow/step.ts";
import { partsOf } from "../languages/list.ts";

const CHECKS =
  /^(cspell|codespell|eclint|editorconfig-checker|pre-commit|shellcheck|actionlint|yamllint|codecov|coveralls)( |$)/;
const CHECK_SCRIPT =
  /^(pre|post)?((test|check)[:_-])?(\w*lint|format|fmt|prettier|type-?check|check[:-]types|vet|style)\b|^posttest$/;

/** The step's words without the program's folder, and without an interpreter that runs a module by `-m`. */
function plainWords({ argv }: ShellStep): string[] {
  const [program, ...args] = argv[1] === "-m" ? argv.slice(2) : argv;
  return [programName(program), ...args];
}

export function installs(step: ShellStep): boolean {
  return partsOf("commands").some((commands) => commands.installs?.test(plainWords(step).join(" ")));
}

/** Whether it only checks or prints, so that tests run the same without it. */
export function onlyChecks(step: ShellStep): boolean {
  const words = plainWords(step);
  const line = words.join(" ");
  if (step.endsSuite || CHECKS.test(line) || scriptsAround(step).some((name) => CHECK_SCRIPT.test(name))) return true;
  if (/^(echo|printf)( |$)/.test(line)) return !/[>|]/.test(step.shell);
  return partsOf("commands").some((each) => each.checks?.test(line) || each.onlyChecks?.(words, step.scope.cwd));
}
