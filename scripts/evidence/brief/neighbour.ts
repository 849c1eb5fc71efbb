// Picks an existing test to imitate, and a free path for a new one that the runner will collect.

import { posix } from "node:path";
import { isTestFile } from "../../languages/file-roles.ts";
import { languageOf } from "../../languages/syntax/parse.ts";

/** What stands before and after the subject in the name of a test file. */
const NAMED_AS_TEST = /^(test[_-]).+(\.\w+)$|^().+?([._-](?:test|spec|check)s?\.\w+|(?:Tests?|Spec|IT)\.\w+)$/;
const SUPPORT =
  /(^|\/)(fixtures?|helpers?|support|utils?|mocks?|__mocks__|testdata|node_modules|vendor|e2e|common|setup|conftest|__init__|mod)[/.]|\.d\.ts$/;
const RUNNER_LANGUAGES: [RegExp, string][] = [
  [/^(node|vitest|jest|mocha|bun|deno)/, "javascript"],
  [/pytest|unittest/, "python"],
  [/^go/, "go"],
  [/cargo/, "rust"],
  [/maven|gradle/, "java"],
];

const familyOf = (path: string): string => languageOf(path) ?? posix.extname(path);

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
  const run = runners.flatMap((runner) => RUNNER_LANGUAGES.find(([name]) => name.test(runner))?.[1] ?? []);
  const family = run.includes(familyOf(source)) ? familyOf(source) : (run[0] ?? familyOf(source));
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
    const testPath = pathFor(`${stem}_jit${number > 1 ? number : ""}`, family, source, neighbour);
    if (!tracked.includes(testPath)) return { neighbour, testPath };
  }
}

function pathFor(stem: string, family: string, source: string, neighbour: string | undefined): string {
  if (family === "go") return posix.join(posix.dirname(source), `${stem}_test.go`);
  if (family === "rust") return `${/^(.*?\/)??(?=src\/)/.exec(source)?.[0] ?? ""}tests/${stem}.rs`;
  if (neighbour) {
    const [, prefix = "", ending, , suffix] = NAMED_AS_TEST.exec(posix.basename(neighbour)) ?? [];
    const plain = family === "python" ? `test_${stem}.py` : `${stem}.test${posix.extname(neighbour)}`;
    const inFolder = /(^|\/)(tests?|__tests__|specs?)\//.test(neighbour) && family !== "python";
    const tail = ending ?? suffix ?? (inFolder ? posix.extname(neighbour) : undefined);
    const name = tail ? `${prefix}${/^[A-Z]/.test(tail) ? stem.replace("_jit", "Jit") : stem}${tail}` : plain;
    return posix.join(posix.dirname(neighbour), name);
  }
  if (family === "python") return `tests/test_${stem}.py`;
  if (family === "java") {
    return posix.join(posix.dirname(source).replace("src/main", "src/test"), `${stem.replace("_jit", "Jit")}Test.java`);
  }
  const ending = familyOf(source) === family ? posix.extname(source) : ".js";
  return `test/${stem}.test${ending}`;
}
