// Gathers what an agent needs to plan a review: the changed functions, who uses them, clues, and where tests go.

import type { Source } from "../../git/contents.ts";
import { isProductFile, isTestFile } from "../../languages/file-roles.ts";
import { languageOf } from "../../languages/list.ts";
import { type FileDiff, pathOn, SIDES } from "../../model/change.ts";
import type { Coverage } from "../../model/outcome.ts";
import { CLUE_KINDS, type Clue, cluesIn } from "./clues.ts";
import { type ChangedFunction, changedFunctions, type Texts, TOP_LEVEL, type Use } from "./functions.ts";
import { placeForTests, subjectOf } from "./neighbour.ts";

export type { ChangedFunction, Clue };

export interface BriefInput {
  files: FileDiff[];
  /** The text of each, where it can be had. */
  read(sources: Source[]): Promise<(string | undefined)[]>;
  /** A whole-word search of the diff's files. */
  grep(words: string[]): Promise<Use[]>;
  /** The diff's files, and the runners: none for the fallback. Asked for last. */
  project(): Promise<{ tracked: string[]; runners: string[] }>;
}

export interface Brief {
  /** Those that most need a test first. */
  functions: ChangedFunction[];
  clues: Clue[];
  neighbour?: string;
  /** A free path for a new test. */
  testPath: string;
  coverage: "measured" | "not measured";
}

/** Files that come after this much time has passed are described by git's function context. */
const PARSE_BUDGET_MS = 2500;
const MAX_WORDS = 60;
const MAX_USES = 8;
const IMPORT = /^(import|from|use|export \{|module\.exports)\b|\brequire\(/;

export async function buildBrief(input: BriefInput): Promise<Brief> {
  const files = input.files.filter((file) => !file.binary && !file.generated && !file.submodule);
  const texts = await textsOf(files, input);
  const deadline = performance.now() + PARSE_BUDGET_MS;
  const perFile: { functions: ChangedFunction[]; clues: Clue[] }[] = [];
  for (const file of files) {
    const parsed = (performance.now() < deadline && texts.get(file)) || {};
    const functions = isProductFile(file.path) ? await changedFunctions(file, parsed) : [];
    perFile.push({ functions, clues: cluesIn(file, functions) });
  }
  const functions = perFile.flatMap((each) => each.functions);
  functions.sort((one, other) => interest(other) - interest(one) || other.changedLines - one.changedLines);
  const clues = perFile.flatMap((each) => each.clues);
  clues.sort((one, other) => CLUE_KINDS.indexOf(one.kind) - CLUE_KINDS.indexOf(other.kind));

  await addUses(functions, input);
  const source = (functions[0] ?? input.files[0])?.path ?? "change.js";
  const related = new Set(functions.flatMap((each) => (each.path === source ? each.tests : [])));
  const place = placeForTests({ ...(await input.project()), source, related });
  return { functions, clues, ...place, coverage: "not measured" };
}

async function textsOf(files: FileDiff[], input: BriefInput): Promise<Map<FileDiff, Texts>> {
  const sources = files
    .filter((file) => isProductFile(file.path) && languageOf(file.path))
    .flatMap((file) => SIDES.map((side) => ({ file, side, path: pathOn(side, file) ?? "" })))
    .filter(({ path }) => path);
  const read = await input.read(sources);
  const texts = new Map<FileDiff, Texts>();
  for (const [index, { file, side }] of sources.entries()) texts.set(file, { ...texts.get(file), [side]: read[index] });
  return texts;
}

/** Only code that the parent has can regress, and named code is easier to aim at. */
function interest({ name, status, path }: ChangedFunction): number {
  if (name === TOP_LEVEL) return languageOf(path) ? 1 : 0;
  return { modified: 4, removed: 3, added: 2 }[status];
}

async function addUses(functions: ChangedFunction[], input: BriefInput): Promise<void> {
  // Callers of a default export know it by its file's name.
  const wordOf = (each: ChangedFunction): string => (each.name === "default" ? subjectOf(each.path) : each.word);
  const words = [...new Set(functions.map(wordOf).filter(Boolean))].slice(0, MAX_WORDS);
  const uses = new Map(words.map((word): [string, Use[]] => [word, []]));
  for (const use of words.length > 0 ? await input.grep(words) : []) {
    const text = use.text.trim().slice(0, 1000);
    if (/^(\/\/|\/?\*|# )/.test(text)) continue;
    // A word in a plain string is no use of it, except as the path of an import.
    const code = IMPORT.test(text) ? text : text.replace(/(?<!\w)("[^"{]*"|'[^'{]*')/g, "");
    for (const word of new Set(code.match(/[\p{L}\d_$#]+/gu)))
      uses.get(word)?.push({ ...use, text: text.slice(0, 160) });
  }
  for (const each of functions) {
    const language = languageOf(each.path);
    const all = (uses.get(wordOf(each)) ?? []).filter((use) => languageOf(use.path) === language);
    const inside = (use: Use): boolean =>
      each.status !== "removed" && use.path === each.path && each.from <= use.line && use.line <= each.to;
    const callers = all.filter((use) => isProductFile(use.path) && !inside(use) && use.text !== each.name);
    const calls = callers.filter((use) => !IMPORT.test(use.text));
    // A variable of the same name is listed too, since the function may be passed around, but after the real calls.
    const isCalled = (use: Use): number => Number(use.text.includes(`${each.word}(`));
    each.callers = (calls.length > 0 ? calls : callers)
      .toSorted((a, b) => isCalled(b) - isCalled(a))
      .slice(0, MAX_USES);
    each.callerCount = calls.length || callers.length;
    each.tests = [...new Set(all.map((use) => use.path).filter(isTestFile))].slice(0, MAX_USES);
  }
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
