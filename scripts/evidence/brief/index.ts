// Gathers what an agent needs to plan a review: the changed functions, who uses them, clues, and where tests go.

import { readSources } from "../../git/contents.ts";
import type { PrivateRepository } from "../../git/private-repository.ts";
import { countsAsSource } from "../../languages/file-roles.ts";
import type { Program } from "../../languages/language.ts";
import { foldersAbove } from "../../languages/links.ts";
import { languageOf } from "../../languages/list.ts";
import { programsIn } from "../../languages/programs.ts";
import { type FileDiff, pathOn, SIDES, type Side } from "../../model/change.ts";
import type { Coverage } from "../../model/outcome.ts";
import { type ImportGraph, readImportGraph } from "../import-graph.ts";
import { addUses } from "./callers.ts";
import { type Clue, cluesIn } from "./clues.ts";
import { type ChangedFunction, changedFunctions, type Texts, TOP_LEVEL, type Use } from "./functions.ts";
import { nearbyCode } from "./nearby.ts";
import { type Place, placeForTests } from "./neighbour.ts";
import { type Patch, patchOf } from "./patches.ts";
import { scriptsLoading } from "./scripts.ts";

export type { ChangedFunction };

export interface BriefInput {
  files: FileDiff[];
  texts: Map<FileDiff, Texts>;
  graph: ImportGraph;
  /** None for the fallback. Asked for last. */
  runners(): Promise<string[]>;
}

export interface Brief extends Place {
  /** Those that most need a test first. */
  functions: ChangedFunction[];
  clues: Clue[];
  nearby: Use[];
  patches: Patch[];
  programs: Program[];
  /** The commands that start other scripts which load the change. */
  scripts: string[];
  /** Without changed source, as when only a lockfile changes, no test is suggested. */
  hasSource: boolean;
  coverage: "measured" | "not measured";
}

/** Files that come after this much code are described by git's function context. */
const PARSED_CHARACTERS = 2_000_000;

const isReadable = (file: FileDiff): boolean => !file.binary && !file.generated && !file.submodule;

export async function readBrief(
  privateRepo: PrivateRepository,
  commits: Record<Side, string>,
  files: FileDiff[],
  runners: BriefInput["runners"],
): Promise<Brief> {
  const sources = files
    .filter(isReadable)
    .flatMap((file) => SIDES.map((side) => ({ file, side, path: pathOn(side, file) ?? "" })))
    .filter(({ path }) => path);
  const [read, graph] = await Promise.all([
    readSources(
      privateRepo,
      sources.map(({ side, path }) => `${commits[side]}:${path}`),
    ),
    readImportGraph(privateRepo, commits, files),
  ]);
  const texts = new Map<FileDiff, Texts>();
  for (const [index, { file, side }] of sources.entries()) texts.set(file, { ...texts.get(file), [side]: read[index] });
  const programs = programsIn(
    privateRepo.repository.root,
    files.filter(countsAsSource).flatMap(({ path }) => foldersAbove(path)),
  ).map((each) =>
    graph.tracked.some((path) => path.startsWith(`${each.build?.output}/`)) ? { ...each, build: undefined } : each,
  );
  const brief = await buildBrief({ files, texts, graph, runners });
  return { ...brief, programs, scripts: brief.scripts.filter((each) => !programs.some(({ start }) => start === each)) };
}

export async function buildBrief({ files, texts, graph, runners }: BriefInput): Promise<Brief> {
  const [functions, clues, patches]: [ChangedFunction[], Clue[], Patch[]] = [[], [], []];
  let room = PARSED_CHARACTERS;
  for (const file of files.filter(isReadable)) {
    const own = texts.get(file) ?? {};
    const changed = countsAsSource(file) ? await changedFunctions(file, room > 0 ? own : {}) : [];
    if (changed.length > 0) room -= (own.parent?.length ?? 0) + (own.diff?.length ?? 0);
    functions.push(...changed);
    clues.push(...cluesIn(file, changed));
    if (file.hunks.length > 0) patches.push(patchOf(file, own.diff, changed));
  }
  functions.sort((one, other) => interest(other) - interest(one) || other.changedLines - one.changedLines);

  addUses(functions, graph);
  const nearby = await nearbyCode(files, functions, graph);
  const source =
    (functions.find(({ tests }) => tests.length > 0) ?? functions[0] ?? files.find(countsAsSource))?.path ??
    "change.js";
  const place = placeForTests({ source, graph, functions, files, runners: await runners() });
  return {
    functions,
    clues,
    nearby,
    patches: patches.sort((one, other) => other.risk - one.risk),
    programs: [],
    scripts: scriptsLoading(
      files.filter(countsAsSource).map(({ path }) => path),
      graph,
    ),
    ...place,
    hasSource: files.some(countsAsSource),
    coverage: "not measured",
  };
}

/** Only code that the parent has can regress, and named code is easier to aim at. */
function interest({ name, status, path }: ChangedFunction): number {
  if (name === TOP_LEVEL) return languageOf(path) ? 1 : 0;
  return { modified: 4, removed: 3, added: 2 }[status];
}

/** Adds the parent suite's line coverage of each function, and puts the least covered first. */
export function withCoverage(brief: Brief, coverage: Coverage | undefined): Brief {
  const functions = brief.functions.map((each): ChangedFunction => {
    const { parent } = each;
    const lines = parent && coverage?.[parent.path];
    if (!parent || !lines) return { ...each, coverage: undefined };
    const within = (numbers: number[]): number =>
      numbers.filter((line) => parent.from <= line && line <= parent.to).length;
    const total = within(lines.hit) + within(lines.missed);
    return { ...each, coverage: total > 0 ? { hit: within(lines.hit), total } : undefined };
  });
  const share = (each: ChangedFunction): number => (each.coverage ? each.coverage.hit / each.coverage.total : 2);
  functions.sort((one, other) => share(one) - share(other));
  return { ...brief, functions, coverage: functions.some((each) => each.coverage) ? "measured" : "not measured" };
}
