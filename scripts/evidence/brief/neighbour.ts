// Picks an existing test to imitate, and a free path for a new one that the runner will collect.

import { posix } from "node:path";
import { clip } from "../../base/text.ts";
import { NAMED_AS_TEST, usualTestPath } from "../../languages/conventions.ts";
import { holdsTests } from "../../languages/file-roles.ts";
import { LANGUAGES, languageOf } from "../../languages/list.ts";
import type { ChangedFile } from "../../model/change.ts";
import { distancesFrom, familyOf, type ImportGraph, sharedFolders } from "../import-graph.ts";
import { subjectOf } from "../related-tests.ts";
import type { ChangedFunction } from "./functions.ts";

export interface Surroundings {
  /** The changed file that most needs a test. */
  source: string;
  graph: ImportGraph;
  runners: string[];
  functions: ChangedFunction[];
  files: ChangedFile[];
}

export interface Place {
  neighbour?: string;
  /** Whether it loads the changed file, itself or through other files. */
  neighbourImports?: boolean;
  /** Its import lines, and a few lines of one of its tests. */
  neighbourExcerpt?: string;
  /** A free path for a new test. */
  testPath: string;
}

const OTHER_KIND = /(^|[/.-])(e2e|bench(marks?)?|examples?|test-d)[/._-]/;
const HEAD_LINES = 100;
const SAMPLE = { before: 6, lines: 16 };
const ROOM = { imports: 1200, sample: 700 };

export function placeForTests({ source, graph, runners, functions, files }: Surroundings): Place {
  const run = LANGUAGES.filter((each) => each.runners.some(({ name }) => runners.includes(name)));
  const language = run.find((each) => each.source.test(source)) ?? run[0] ?? languageOf(source);
  const family = language?.name ?? familyOf(source);
  const subject = subjectOf(source);
  const distances = distancesFrom(graph, [source]);
  const own = functions.filter((each) => each.path === source);
  const calling = new Set(own.flatMap((each) => each.tests));
  const edited = new Set(files.map(({ path }) => path));
  let neighbour: string | undefined;
  let best = Number.NEGATIVE_INFINITY;
  for (const path of graph.tracked) {
    if (familyOf(path) !== family || !holdsTests(path)) continue;
    const score =
      (distances.has(path) ? 100 + 6 / (distances.get(path) || 1) : 0) +
      4 * sharedFolders(source, path) +
      8 * Number(calling.has(path)) +
      8 * Number(edited.has(path)) +
      8 * Number(subjectOf(path) === subject) +
      12 * Number(NAMED_AS_TEST.test(posix.basename(path))) -
      20 * Number(OTHER_KIND.test(path)) -
      path.split("/").length / 10;
    if (score > best) [neighbour, best] = [path, score];
  }
  const about = neighbour && {
    neighbour,
    neighbourImports: distances.has(neighbour),
    neighbourExcerpt: excerptOf(neighbour, graph, own),
  };

  const stem = subject.replace(/\W+/g, "_") || "change";
  for (let number = 1; ; number++) {
    const testPath = (language?.testPath ?? usualTestPath)(`${stem}_jit${number > 1 ? number : ""}`, source, neighbour);
    if (!graph.paths.has(testPath)) return { ...about, testPath };
  }
}

function excerptOf(path: string, graph: ImportGraph, functions: ChangedFunction[]): string | undefined {
  const lines = graph.texts.get(path)?.split(/\r?\n/);
  if (!lines) return undefined;
  const head = lines.slice(0, HEAD_LINES).join("\n");
  // The last line of each import at the margin, or of a block of them.
  const ends = (graph.imports.get(path) ?? []).map(({ statement }) => {
    const text = statement.replaceAll("\r", "");
    const at = text ? `\n${head}`.indexOf(`\n${text}`) : -1;
    return at < 0 ? 0 : head.slice(0, at + text.length).split("\n").length;
  });
  const end = Math.max(0, ...ends);
  const imports = lines
    .slice(0, end)
    .join("\n")
    .replace(/^\s*(\/\*[\s\S]*?\*\/\s*|(\/\/|#) (?!@).*\n)+/, "");
  const words = functions.flatMap(({ word }) => (word ? `${word}(` : []));
  const use = lines.findIndex((line, at) => at >= end && words.some((word) => line.includes(word)));
  // A test most often begins after an empty line.
  const from = Math.max(
    end,
    use - SAMPLE.before,
    lines.findLastIndex((line, at) => at < use && !line.trim()),
  );
  const sample = lines
    .slice(from, from + SAMPLE.lines)
    .join("\n")
    .replace(/^\n+/, "");
  return [
    clip(imports.replace(/\n{2,}/g, "\n"), ROOM.imports),
    from > end ? "…" : "",
    clip(sample, ROOM.sample),
    from + SAMPLE.lines < lines.length ? "…" : "",
  ]
    .filter(Boolean)
    .join("\n");
}
