// The unchanged code that bears most on the change, so that the agent need not open its files.

import { countsAsSource, isProductFile } from "../../languages/file-roles.ts";
import { indexBy } from "../../languages/links.ts";
import { functionsIn } from "../../languages/syntax/functions.ts";
import type { FileDiff } from "../../model/change.ts";
import type { ImportGraph } from "../import-graph.ts";
import type { ChangedFunction, Span, Use } from "./functions.ts";
import { rangeOf } from "./patches.ts";

/** A function or a constant. */
interface Piece extends Span {
  word: string;
  text: string;
}

const MOST = { characters: 500_000, lines: 120, pieces: 40 };
const POINTS = { calledByLines: 2, calledByFunctions: 0.7, caller: 0.7, sameFile: 2, least: 0.15 };
/** A call, a function that is handed to another, or a name in capitals. */
const USED = /(?<![\w$])[\w$]+(?=\()|(?<=map\()[\w$]+|\b_?[A-Z][A-Z\d_]{2,}\b/g;
/** A name of several words is seldom shared by chance. */
const COMPOUND = /\b[a-zA-Z]*[a-z](?:_[a-z]|[A-Z])\w*/g;
const CONSTANT = /^(?:export )?(?:const |var )?(_?[A-Z][A-Z\d_]+)\b[^=\n]*=.*(?:\n[ \t].*)*(?:\n[\])}].*)?/gm;

const wordsIn = (text: string, pattern: RegExp): Set<string> => new Set(text.match(pattern));
const overlap = (one: Span, other: Span): boolean =>
  one.path === other.path && one.from <= other.to && other.from <= one.to;
const textOf = (lines: string[], { from, to }: Omit<Span, "path">): string => lines.slice(from - 1, to).join("\n");

/** What the change uses, what calls it, and what shares its rarer names, the closest first. `text` is all of each. */
export async function nearbyCode(files: FileDiff[], changed: ChangedFunction[], graph: ImportGraph): Promise<Use[]> {
  const sources = files.filter(countsAsSource);
  const touched: Span[] = [
    ...changed.filter(({ word, status }) => word && status !== "removed"),
    ...sources.flatMap(({ path, hunks }) => hunks.map(rangeOf).map(([from, end]) => ({ path, from, to: end - 1 }))),
  ];
  const callers = changed.flatMap((each) => each.callers.map(({ path, line }) => ({ path, from: line, to: line })));
  const imported = sources.flatMap(({ path }) => graph.imports.get(path) ?? []).flatMap((link) => link.files);
  const pieces = await piecesIn(
    [...sources.map(({ path }) => path), ...imported, ...callers.map(({ path }) => path)],
    graph,
  );

  const lines = sources
    .flatMap(({ hunks }) => hunks.flatMap(({ added, removed }) => [...added, ...removed]))
    .join("\n");
  const edited = new Set(pieces.filter((piece) => touched.some((each) => overlap(each, piece))));
  const [byLines, byFunctions] = [lines, [...edited].map(({ text }) => text).join("\n")].map((text) =>
    wordsIn(text, USED),
  );
  const names = wordsIn(lines, COMPOUND);
  const shared = (piece: Piece): string[] => [...wordsIn(piece.text, COMPOUND)].filter((word) => names.has(word));
  const [holders, namesakes] = [indexBy(pieces, shared), indexBy(pieces, ({ word }) => [word])];
  const inChanged = indexBy(pieces, ({ path }) => (sources.some((file) => file.path === path) ? [path] : []));
  const points = (piece: Piece): number => {
    const used = byLines?.has(piece.word)
      ? POINTS.calledByLines
      : byFunctions?.has(piece.word)
        ? POINTS.calledByFunctions
        : 0;
    return (
      // Several methods of one name leave open which is called.
      (namesakes.get(piece.word)?.length === 1 ? used : 0) +
      (callers.some((each) => overlap(each, piece)) ? POINTS.caller : 0) +
      // So a small changed file is shown whole.
      POINTS.sameFile / (inChanged.get(piece.path)?.length ?? Infinity) +
      shared(piece).reduce((sum, word) => sum + 1 / (holders.get(word)?.length ?? 1), 0)
    );
  };
  return pieces
    .filter((piece) => piece.to - piece.from < MOST.lines && !edited.has(piece))
    .map((piece) => ({ piece, points: points(piece) }))
    .filter((each) => each.points >= POINTS.least)
    .sort((one, other) => other.points - one.points)
    .slice(0, MOST.pieces)
    .map(({ piece }) => piece)
    .filter((piece, at, all) => !all.slice(0, at).some((each) => overlap(each, piece)))
    .map(({ path, from, text }) => ({ path, line: from, text }));
}

async function piecesIn(paths: string[], graph: ImportGraph): Promise<Piece[]> {
  const pieces: Piece[] = [];
  let room = MOST.characters;
  for (const path of new Set(paths.filter(isProductFile))) {
    const code = graph.texts.get(path)?.replaceAll("\r", "") ?? "";
    if (code.length > room) continue;
    room -= code.length;
    const lines = code.split("\n");
    let [from, counted] = [1, 0];
    const constants = [...code.matchAll(CONSTANT)].map(({ 0: text, 1: word = "", index }) => {
      from += code.slice(counted, index).split("\n").length - 1;
      counted = index;
      return { word, from, to: from + text.split("\n").length - 1 };
    });
    for (const each of [...((await functionsIn(path, code)) ?? []), ...constants])
      pieces.push({ ...each, path, text: textOf(lines, each) });
  }
  return pieces;
}
