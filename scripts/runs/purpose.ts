// Tells what a step that is no test runner is for. Whatever is not known here may be a build, and is kept.

import { dirname, join, resolve } from "node:path";
import { names, programName } from "../command/arguments.ts";
import { type Step, scriptsAround } from "../command/follow/step.ts";
import { readConfig } from "../languages/javascript/scripts/packages.ts";

const CHECKERS = new Set(
  names(`eslint biome prettier oxlint oxfmt standard semistandard ts-standard xo jshint tslint stylelint markdownlint
  markdownlint-cli2 dprint knip publint attw tsd dtslint depcheck cspell codespell eclint editorconfig-checker evalmd
  lockfile-lint svelte-check flow size-limit ruff flake8 pylint mypy pyright basedpyright ty black isort pycodestyle
  pydocstyle bandit pre-commit golangci-lint staticcheck golint gofmt goimports govulncheck shellcheck actionlint
  yamllint coverage codecov coveralls c8 nyc playwright cypress`),
);
const CHECKS =
  /^(go (vet|fmt|tool cover)|cargo (clippy|fmt|check|audit|deny)|deno (lint|fmt|check|coverage)|(p?npm|yarn) audit|(next|astro|ng) (lint|check))\b/;
const CHECK_SCRIPT =
  /^(pre|post)?((test|check)[:_-])?(\w*lint|format|fmt|prettier|type-?check|check[:-]types|vet|style)\b/;
const INSTALLS =
  /^((p?npm|yarn|bun|deno)( -\S+)* (install|i|ci|add)\b|yarn( -\S+)*$|(uv )?pip3? install\b|uv (sync|lock|venv)\b|(poetry|pipenv|pdm) (install|sync)\b|go (get|install|mod (download|tidy))\b|cargo (install|fetch)\b|venv\b|virtualenv\b|playwright install\b)/;

/** The step's words with `python -m` and the program's folder left out. */
function plainWords({ argv }: Step): string[] {
  const [program, ...args] = argv[1] === "-m" ? argv.slice(2) : argv;
  return [programName(program), ...args];
}

export function installs(step: Step): boolean {
  return INSTALLS.test(plainWords(step).join(" "));
}

interface TypeScriptProject {
  compilerOptions?: { noEmit?: boolean };
  files?: string[];
  references?: { path: string }[];
}

function emitsNothing(project: string, depth: number = 0): boolean {
  const path = project.endsWith(".json") ? project : join(project, "tsconfig.json");
  const { compilerOptions, files, references = [] } = readConfig<TypeScriptProject>(path) ?? {};
  if (depth > 3 || !(compilerOptions?.noEmit || files?.length === 0)) return false;
  return references.every((each) => emitsNothing(resolve(dirname(path), each.path), depth + 1));
}

/** Whether it only checks or prints, so that tests run the same without it. */
export function onlyChecks(step: Step): boolean {
  const words = plainWords(step);
  const [program = ""] = words;
  if (step.endsSuite || scriptsAround(step).some((name) => CHECK_SCRIPT.test(name) || name === "posttest")) return true;
  if (/^(echo|printf)$/.test(program)) return !/[>|]/.test(step.shell);
  if (/^(vue-)?tsc$/.test(program)) {
    const project = words.slice(1).find((word) => !word.startsWith("-")) ?? ".";
    return words.some((word) => /^--noEmit$/i.test(word)) || emitsNothing(resolve(step.scope.cwd, project));
  }
  return CHECKERS.has(program) || CHECKS.test(words.join(" "));
}
