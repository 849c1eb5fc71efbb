// Finds who uses a changed function, by following imports. A match by name alone is kept apart.

import { posix } from "node:path";
import { holdsTests, isProductFile } from "../../languages/file-roles.ts";
import type { Link } from "../../languages/links.ts";
import { familyOf, type ImportGraph, sharedFolders } from "../import-graph.ts";
import { subjectOf } from "../related-tests.ts";
import type { ChangedFunction, Use } from "./functions.ts";

const MAX_FUNCTIONS = 60;
const MAX_CALLERS = 40;
const MAX_USES = 8;
const COMMENT = /^\/?\*.*|(^|\s)(\/\/|# ).*/;
const STRING = /(?<!\w)("[^"{]*"|'[^'{]*'|`[\w.]+`)/g;
const NAME = /[\p{L}\d_$#]+/gu;

const whole = (word: string): string => `(?<![\\w$])${word.replaceAll("$", "\\$&")}(?![\\w$])`;
const namesIn = ({ statement }: Link): string[] => statement.replace(STRING, "").match(NAME) ?? [];

export function addUses(functions: ChangedFunction[], graph: ImportGraph): void {
  for (const each of functions.filter((one) => one.word || one.name === "default").slice(0, MAX_FUNCTIONS)) {
    const { linked, unlinked } = usesOf(each, graph);
    const isCalled = (use: Use): number => Number(use.text.includes(`${each.word}(`));
    const ranked = (uses: Use[]): Use[] =>
      uses
        .filter((use) => isProductFile(use.path))
        .sort(
          (a, b) => isCalled(b) - isCalled(a) || sharedFolders(each.path, b.path) - sharedFolders(each.path, a.path),
        );
    const callers = ranked(linked);
    each.callers = oneAFileFirst(callers).slice(0, MAX_CALLERS);
    each.callerCount = callers.length;
    each.namesakes = oneAFileFirst(ranked(unlinked).filter(isCalled)).slice(0, MAX_USES);
    const tests = [...new Set(linked.map((use) => use.path))].filter(holdsTests);
    const isNamedAlike = (path: string): number => Number(subjectOf(path) === subjectOf(each.path));
    each.tests = tests.sort((a, b) => isNamedAlike(b) - isNamedAlike(a)).slice(0, MAX_USES);
  }
}

/** So that many calls in one file do not hide those in another package. */
function oneAFileFirst(uses: Use[]): Use[] {
  const first = new Map(uses.toReversed().map((use) => [use.path, use]));
  return uses.toSorted((a, b) => Number(first.get(b.path) === b) - Number(first.get(a.path) === a));
}

/** The class or receiver of a method. A constructor is called by its class's name, so it has none. */
function ownerOf({ name, word }: ChangedFunction): string | undefined {
  const owner = /^([\w$]+)\.[\w$#]+$/.exec(name)?.[1];
  return owner === word ? undefined : owner;
}

function usesOf(changed: ChangedFunction, graph: ImportGraph): { linked: Use[]; unlinked: Use[] } {
  const { word, path: home } = changed;
  const owner = ownerOf(changed);
  const links = linksTo(home, owner ?? word, graph);
  const [linked, unlinked]: [Use[], Use[]] = [[], []];
  // Without a language's imports, or behind an object that was handed over, a name is all there is to go by.
  const goesByName = Boolean(owner) || !graph.imports.has(home);
  const family = familyOf(home);
  for (const [path, code] of graph.texts) {
    const own = links.get(path);
    if (!(own || path === home || (goesByName && code.includes(word) && familyOf(path) === family))) continue;
    const forms =
      path === home || owner
        ? formsAtHome(changed, path === home)
        : own?.flatMap((link) => formsThrough(link, changed));
    const pattern = new RegExp((own || path === home ? forms : [whole(word)])?.join("|") || "(?!)");
    if (!pattern.test(code)) continue;
    const rest = (graph.imports.get(path) ?? [])
      .filter(({ statement }) => /\s/.test(statement))
      .reduce((text, { statement }) => text.replace(statement, statement.replace(/.+/g, "")), code);
    for (const [index, raw] of rest.split("\n").entries()) {
      if (!pattern.test(raw)) continue;
      const [line, text] = [index + 1, raw.trim().slice(0, 1000)];
      const isInside = path === home && changed.status !== "removed" && changed.from <= line && line <= changed.to;
      const isListed = /^(export \{|module\.exports\b|[\w$]+,?$)/.test(text) && !text.includes("(");
      const isDeclared = new RegExp(`\\b(def|fn|fun|function|func( \\(.*?\\))?) ${whole(word)}`).test(text);
      if (isInside || isListed || (word && isDeclared)) continue;
      if (!pattern.test(text.replace(STRING, "").replace(COMMENT, ""))) continue;
      (own || path === home ? linked : unlinked).push({ path, line, text: text.slice(0, 160) });
    }
  }
  return { linked, unlinked };
}

/** By importer, its imports of the file, or of one that hands on the name. */
function linksTo(home: string, name: string, graph: ImportGraph): Map<string, Link[]> {
  const offering = new Set([home]);
  const found = new Map<string, Link[]>();
  for (const file of offering) {
    for (const importer of graph.importers.get(file) ?? []) {
      const links = graph.imports.get(importer)?.filter((link) => link.files.includes(file)) ?? [];
      found.set(importer, [...(found.get(importer) ?? []), ...links]);
      if (links.some((link) => link.passesOn || namesIn(link).includes(name || "default"))) offering.add(importer);
    }
  }
  return found;
}

/** Patterns for a use that needs no import of the function's own name. */
function formsAtHome(changed: ChangedFunction, isHome: boolean): string[] {
  if (!changed.word) return [];
  if (ownerOf(changed))
    return [`[.:]${whole(changed.word)}`, ...(isHome ? [`^\\s*[^.]*${whole(changed.word)}\\(`] : [])];
  return [`(?<!(?<!\\b(?:this|self|exports)|\\.\\.)\\.)${whole(changed.word)}`];
}

/** Patterns for a use of the function through this import. */
function formsThrough(link: Link, { word, path }: ChangedFunction): string[] {
  const bare = (name: string): string => `(?<!(?<!\\.\\.)\\.)${whole(name)}`;
  if (!word) return link.alias && link.files.includes(path) ? [bare(link.alias)] : [];
  const names = namesIn(link);
  const renamed = new RegExp(`${whole(word)}(?: as |: )([\\w$]+)`).exec(link.statement)?.[1];
  const qualifiers = [...names, link.alias ?? posix.parse(path).name].map(whole).join("|");
  return [
    `(?:${qualifiers})(?:\\.|::)${whole(word)}`,
    ...(link.opens || names.includes(word)
      ? [link.statement.includes("::") && !renamed ? whole(word) : bare(renamed ?? word)]
      : []),
  ];
}
