// Tells the JavaScript tools that only check, or install, from those that build.

import { dirname, join, resolve } from "node:path";
import { names } from "../../command/arguments.ts";
import { readTsconfig } from "./tsconfig.ts";

const CHECKERS = names(`eslint biome prettier oxlint oxfmt standard semistandard ts-standard xo jshint tslint stylelint
  markdownlint markdownlint-cli2 dprint knip publint attw tsd dtslint depcheck evalmd lockfile-lint svelte-check flow
  size-limit c8 nyc playwright cypress`);
const CHECKS = /^(deno (lint|fmt|check|coverage)|(p?npm|yarn) audit|(next|astro|ng) (lint|check))\b/;

export const INSTALLS: RegExp =
  /^((p?npm|yarn|bun|deno)( -\S+)* (install|i|ci|add)\b|yarn( -\S+)*$|playwright install\b)/;

function emitsNothing(project: string, depth: number = 0): boolean {
  const path = project.endsWith(".json") ? project : join(project, "tsconfig.json");
  const { compilerOptions, files, include, references = [] } = readTsconfig(path);
  if (depth > 3 || !(compilerOptions?.noEmit || (files?.length === 0 && !include?.length))) return false;
  return references.every((each) => emitsNothing(resolve(dirname(path), each.path), depth + 1));
}

export function onlyChecks(words: string[], cwd: string): boolean {
  const [program = "", ...args] = words;
  if (!/^(vue-)?tsc$/.test(program)) return CHECKERS.includes(program) || CHECKS.test(words.join(" "));
  if (/--noEmit false/i.test(args.join(" "))) return false;
  const project = args.find((word) => !word.startsWith("-")) ?? ".";
  return args.some((word) => /^--noEmit$/i.test(word)) || emitsNothing(resolve(cwd, project));
}
