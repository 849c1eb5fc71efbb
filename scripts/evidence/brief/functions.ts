// Maps a file's hunks to the functions that they change.

import { hasGrammar } from "../../languages/list.ts";
import { type DeclaredFunction, functionsIn } from "../../languages/syntax/functions.ts";
import { type FileDiff, type Hunk, pathOn, type Side } from "../../model/change.ts";

export const TOP_LEVEL = "(top level)";

export interface Span {
  path: string;
  from: number;
  to: number;
}

export interface Use {
  path: string;
  line: number;
  text: string;
}

interface Users {
  /** The first few of `callerCount`. */
  callers: Use[];
  callerCount: number;
  /** Calls of the same name that no import leads to. Only for methods, and where imports are not understood. */
  namesakes: Use[];
  /** Existing test files that import and name it. */
  tests: string[];
}

const NO_USERS: Users = { callers: [], callerCount: 0, namesakes: [], tests: [] };

export interface ChangedFunction extends Span, Users {
  name: string;
  /** The word that a caller writes; empty when there is none. */
  word: string;
  /** A removed function's lines are those on the parent. */
  status: "added" | "modified" | "removed";
  changedLines: number;
  signature?: string;
  parent?: Span & { signature?: string };
  /** Of its lines on the parent, under the parent's suite. Absent when not measured. */
  coverage?: { hit: number; total: number };
}

/** A file's text on each side where it could be read. */
export type Texts = Partial<Record<Side, string>>;

/** Without the texts, or without a grammar, git's own function context names each hunk. */
export async function changedFunctions(file: FileDiff, texts: Texts): Promise<ChangedFunction[]> {
  const parent = await declaredOn("parent", file, texts);
  const diff = await declaredOn("diff", file, texts);
  const parentPath = file.oldPath ?? file.path;
  const changed = new Map<string, ChangedFunction>();
  const count = (key: string, found: Omit<ChangedFunction, "changedLines" | keyof Users>): ChangedFunction => {
    const entry = changed.get(key) ?? { ...found, ...NO_USERS, changedLines: 0 };
    changed.set(key, entry);
    entry.changedLines++;
    return entry;
  };

  for (const hunk of file.hunks) {
    for (const { side, line } of linesOf(hunk)) {
      const functions = side === "parent" ? parent : diff;
      const inner = parent && diff ? functions?.findLast((each) => each.from <= line && line <= each.to) : undefined;
      if (inner && functions) {
        const others = (side === "parent" ? diff : parent) ?? [];
        const other = counterpart(inner, functions, others);
        const [before, now] = side === "parent" ? [inner, other] : [other, inner];
        const { name, word, from, to, signature } = now ?? inner;
        count(`${name} ${Boolean(now)} ${from}`, {
          ...{ name, word, from, to, signature },
          path: now ? file.path : parentPath,
          status: !now ? "removed" : before ? "modified" : "added",
          parent: before && { path: parentPath, from: before.from, to: before.to, signature: before.signature },
        });
      } else {
        const context = parent && diff ? "" : hunk.context.trim().slice(0, 100);
        const gone = file.status === "deleted";
        const at = gone || side === "diff" ? line : Math.max(1, hunk.diffLine);
        const entry = count(context, {
          name: context || TOP_LEVEL,
          word:
            /(?:def|function|fun|func|fn|sub) (?:self\.)?(\w+)|(\w+) ?\(/.exec(context)?.slice(1).find(Boolean) ?? "",
          ...{ path: file.path, from: at, to: at },
          status: gone ? "removed" : file.status === "added" ? "added" : "modified",
        });
        entry.to = Math.max(entry.to, at);
        if (context && side === "parent")
          entry.parent = { path: parentPath, from: entry.parent?.from ?? line, to: line };
      }
    }
  }
  return [...changed.values()];
}

/** The same function on the other side. Overloads pair by signature, then by their order. */
function counterpart(
  one: DeclaredFunction,
  own: DeclaredFunction[],
  others: DeclaredFunction[],
): DeclaredFunction | undefined {
  const namesakes = others.filter((each) => each.name === one.name);
  const siblings = own.filter((each) => each.name === one.name);
  if (namesakes.length === siblings.length) return namesakes[siblings.indexOf(one)];
  return namesakes.find((each) => each.signature === one.signature);
}

function linesOf(hunk: Hunk): { side: Side; line: number }[] {
  const numbered = (side: Side, texts: string[], first: number): { side: Side; line: number }[] =>
    texts.flatMap((text, index) => (/^\s*($|\/\/|\/\*|\*[ /]|# )/.test(text) ? [] : [{ side, line: first + index }]));
  return [...numbered("diff", hunk.added, hunk.diffLine), ...numbered("parent", hunk.removed, hunk.parentLine)];
}

async function declaredOn(side: Side, file: FileDiff, texts: Texts): Promise<DeclaredFunction[] | undefined> {
  if (!hasGrammar(file.path)) return undefined;
  const [path, text] = [pathOn(side, file), texts[side]];
  if (!path) return [];
  return text === undefined ? undefined : functionsIn(path, text);
}
