// Picks an existing test to imitate, and a free path for a new one that the runner will collect.

import { posix } from "node:path";
import { NAMED_AS_TEST, usualTestPath } from "../../languages/conventions.ts";
import { isTestFile } from "../../languages/file-roles.ts";
import { LANGUAGES, languageOf } from "../../languages/list.ts";

const SUPPORT =
  /(^|\/)(fixtures?|helpers?|support|utils?|mocks?|__mocks__|testdata|node_modules|vendor|e2e|common|setup|conftest|__init__|mod)[/.]|\.d\.ts$/;

const familyOf = (path: string): string => languageOf(path)?.name ?? posix.extname(path);

/** A file's name without its ending and without the words that mark a test. */
export function subjectOf(path: string): string {
  const name = posix.basename(path).replace(/^test[_-]|([._-](test|spec|check)s?|Tests?|Spec)?\.\w+$/g, "");
  return /^(index|__init__|mod)$/.test(name) && path.includes("/") ? posix.basename(posix.dirname(path)) : name;
}

export interface Surroundings {
  /** The changed file that most needs a test. */
  source: string;
  tracked: string[];
  runners: string[];
  /** Test files that name a changed function. */
  related: Set<string>;
}

export function placeForTests({ source, tracked, runners, related }: Surroundings): {
  neighbour?: string;
  testPath: string;
} {
  const run = LANGUAGES.filter((each) => each.runners.some(({ name }) => runners.includes(name)));
  const language = run.find((each) => each.source.test(source)) ?? run[0] ?? languageOf(source);
  const family = language?.name ?? familyOf(source);
  const subject = subjectOf(source);
  const folders = source.split("/").slice(0, -1);
  let neighbour: string | undefined;
  let best = Number.NEGATIVE_INFINITY;
  for (const path of tracked) {
    if (!isTestFile(path) || familyOf(path) !== family || SUPPORT.test(path)) continue;
    const parts = path.split("/");
    const shared = [...folders, ""].findIndex((folder, index) => folder !== parts[index]);
    const named = NAMED_AS_TEST.test(parts.at(-1) ?? "");
    const score =
      4 * shared +
      5 * Number(related.has(path)) +
      6 * Number(subjectOf(path) === subject) +
      8 * Number(named) -
      parts.length / 10;
    if (score > best) [neighbour, best] = [path, score];
  }

  const stem = subject.replace(/\W+/g, "_") || "change";
  for (let number = 1; ; number++) {
    const testPath = (language?.testPath ?? usualTestPath)(`${stem}_jit${number > 1 ? number : ""}`, source, neighbour);
    if (!tracked.includes(testPath)) return { neighbour, testPath };
  }
}
