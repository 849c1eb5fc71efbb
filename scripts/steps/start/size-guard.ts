// Stops a diff that is too large to review well, and offers it as parts that belong together, the riskiest first.

import { Stop } from "../../base/stop.ts";
import { count, shellLine } from "../../base/text.ts";
import { editWeight } from "../../evidence/brief/patches.ts";
import type { ImportGraph } from "../../evidence/import-graph.ts";
import { subjectOf } from "../../evidence/related-tests.ts";
import { countsAsSource, isTestFile } from "../../languages/file-roles.ts";
import { foldersAbove, indexBy } from "../../languages/links.ts";
import type { FileDiff } from "../../model/change.ts";

const MAX_FILES = 10;
const MAX_LINES = 500;
const MAX_SPLITS = 12;

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);
const linesOf = (files: FileDiff[]): number => sum(files.map((file) => file.added + file.removed));
const fits = (files: FileDiff[]): boolean => files.length <= MAX_FILES && linesOf(files) <= MAX_LINES;
const sizeOf = (files: FileDiff[]): string =>
  `${count(files.length, "source file")}, ${count(linesOf(files), "changed line")}`;

export async function guardSize(changed: FileDiff[], readGraph: () => Promise<ImportGraph>): Promise<void> {
  const files = changed.filter(countsAsSource);
  if (fits(files)) return;
  const graph = await readGraph();
  // A change matters more the more files import it.
  const riskOf = (file: FileDiff): number =>
    Math.sqrt(editWeight(file)) * Math.log2(2 + (graph.importers.get(file.path)?.length ?? 0));
  const parts = partsOf(files, graph)
    .map((part) => ({ part, risk: sum(part.map(riskOf)) }))
    .sort((a, b) => b.risk - a.risk);
  const splits = parts.slice(0, MAX_SPLITS).map(({ part }) => ({
    // One file may be over the limit by itself.
    flag: shellLine([
      ...pathsFor(part, changed, graph).flatMap((path) => ["--path", path]),
      ...(fits(part) ? [] : ["--confirm-large"]),
    ]),
    size: sizeOf(part),
  }));
  const offered = parts.length > MAX_SPLITS ? `The ${MAX_SPLITS} riskiest of its ${parts.length} parts` : "Its parts";
  throw new Stop("needsDecision", {
    code: "large-diff",
    message: `This diff has ${sizeOf(files)}. Over ${MAX_FILES} files or ${MAX_LINES} lines, five intents cannot cover it well. ${offered}, the riskiest first:`,
    hint: "Ask the user whether to review a part or all of it, then run start again with those flags.",
    choices: [...splits.map((part) => part.flag), "--confirm-large"],
    splits,
  });
}

/** Joins files while they fit: those that import each other, then those of one folder, the deepest first. */
function partsOf(files: FileDiff[], graph: ImportGraph): FileDiff[][] {
  const partOf = new Map(files.map((file) => [file.path, [file]]));
  const join = (one: string, other: string): boolean => {
    const [kept, added] = [partOf.get(one), partOf.get(other)];
    if (kept === added) return true;
    if (!kept || !added || !fits([...kept, ...added])) return false;
    kept.push(...added);
    for (const file of added) partOf.set(file.path, kept);
    return true;
  };
  for (const { path } of files) for (const importer of graph.importers.get(path) ?? []) join(path, importer);
  const folders = indexBy(partOf.keys(), (path) => foldersAbove(path).filter((folder, at) => at === 0 || folder));
  for (const [, paths] of [...folders].sort(([a], [b]) => b.length - a.length)) {
    let [open = ""] = paths;
    for (const path of paths) if (!join(open, path)) open = path;
  }
  return [...new Set(partOf.values())];
}

/** The fewest paths that hold a part and its changed tests, and no other source. */
function pathsFor(part: FileDiff[], changed: FileDiff[], graph: ImportGraph): string[] {
  const taken = new Set(
    changed.flatMap((file) => (countsAsSource(file) && !part.includes(file) ? foldersAbove(file.path) : [])),
  );
  const subjects = new Set(changed.filter(countsAsSource).map(({ path }) => subjectOf(path)));
  const isAbout = (test: string): boolean =>
    part.some(({ path }) =>
      subjects.has(subjectOf(test)) ? subjectOf(path) === subjectOf(test) : graph.importers.get(path)?.includes(test),
    );
  const sources = part.map(({ path }) => foldersAbove(path).findLast((folder) => folder && !taken.has(folder)) ?? path);
  const tests = changed
    .map(({ path }) => path)
    .filter((path) => isTestFile(path) && isAbout(path) && !sources.some((folder) => path.startsWith(`${folder}/`)));
  return [...new Set([...sources.sort(), ...tests.slice(0, MAX_FILES)])];
}
