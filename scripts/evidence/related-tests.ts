// The project's test files that bear on a change, the nearest first.

import { posix } from "node:path";
import { holdsTests, isTestFile } from "../languages/file-roles.ts";
import { languageOf } from "../languages/list.ts";
import { distancesFrom, familyOf, type ImportGraph, sharedFolders } from "./import-graph.ts";

/** A file's name without its ending and without the words that mark a test. */
export function subjectOf(path: string): string {
  const name = posix.basename(path).replace(/^test[_-]|([._-](test|spec|check)s?|Tests?|Spec)?\.\w+$/g, "");
  return /^(index|__init__|mod)$/.test(name) && path.includes("/") ? posix.basename(posix.dirname(path)) : name;
}

/** Paths on the diff: tests that it changed, those named after a changed file, its importers, then theirs. */
export function testsNear(graph: ImportGraph, changed: string[]): string[] {
  const distances = distancesFrom(graph, changed);
  const sources = changed.filter((path) => !isTestFile(path));
  const subjects = new Set(sources.map((path) => `${familyOf(path)} ${subjectOf(path)}`));
  const families = new Set(sources.map(familyOf));
  const rankOf = (path: string): number | undefined => {
    const distance = distances.get(path);
    if (distance === 0 || !subjects.has(`${familyOf(path)} ${subjectOf(path)}`)) return distance;
    if (distance !== undefined) return 0.5;
    // A namesake that imports other files of the project is likelier to be about those.
    return graph.imports.get(path)?.some((link) => link.files.length > 0) ? Number.MAX_SAFE_INTEGER : 0.75;
  };
  return graph.tracked
    .filter((path) => holdsTests(path) && (languageOf(path) || families.has(familyOf(path))))
    .flatMap((path) => {
      const rank = rankOf(path);
      return rank === undefined
        ? []
        : { path, rank, shared: Math.max(0, ...sources.map((each) => sharedFolders(each, path))) };
    })
    .sort((one, other) => one.rank - other.rank || other.shared - one.shared)
    .map(({ path }) => path);
}
