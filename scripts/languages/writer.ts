// What a language supplies so that a lead can be written as a test of the project's framework.

import type { Import } from "../model/calls.ts";
import type { Observation } from "../model/observation.ts";

export interface Draft {
  title: string;
  /** The title in lower-case words, joined by `_`. */
  name: string;
  path: string;
  runner: string;
  /** The text of the nearest test. */
  neighbour: string;
  /** The folder from which the imports were written. */
  from: string;
}

/** An expression, to be run, named or asserted. */
export interface Line {
  code: string;
  /** Statements that lead up to it, any of which may be the one that throws. */
  before?: string[];
  /** Its value comes wrapped: in a promise or, where errors are returned, beside one. */
  awaits?: boolean;
  name?: string;
  /** The value or the error that was observed on the parent. An error's message counts if it `isWorded`. */
  gives?: Observation;
  isWorded?: boolean;
  /** A literal that it must hold, or must not. */
  holds?: [literal: string, does: boolean];
  /** For a path. */
  exists?: boolean;
}

export interface Writer {
  /** An observed value as code, if it can be written. */
  literal(text: string): string | undefined;
  /** Matches a value's opening and a field's path, such as `Order(.id`, where that path reaches the field. */
  reaches: RegExp;
  length(code: string): string;
  lacks?(code: string, path: string): Line;
  declare(name: string, value: string): string;
  skipUnless(code: string, literal: string): string;
  /** Undefined when the line's value cannot be written. */
  statements(line: Line, draft: Draft): string[] | undefined;
  importOf?(name: Import, draft: Draft): string;
  /** An import with only the names that are used, which may leave nothing. Undefined for other statements. */
  narrowed(statement: string, used: Set<string>, draft: Draft): string | undefined;
  /** The opening of a test under the draft's title. Undefined for any other opening. */
  retitled?(opening: string, draft: Draft): string | undefined;
  /** A body that `isTest` has its test function already. */
  file(draft: Draft, head: string[], body: string, isTest?: boolean): string;
  shell: {
    outputs: Record<string, string>;
    path(folder: "work" | "home", name: string): string;
    read(path: string): string;
    json?(code: string): string;
    /** A test's body, which runs the script with `$TREE` set, in a folder and a home of its own. */
    body(script: string, programs: { name: string; shown?: string }[], assertions: string, draft: Draft): string;
  };
}

/** Stands for a line break within a string until the file is whole, since no indent may follow it. */
export const BREAK = "\0";

export const indented = (text: string, by: string): string => text.replace(/^(?=.)/gm, by);

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;

/** Code with the contents of its strings taken out. */
export const withoutStrings = (code: string): string => code.replace(new RegExp(STRING, "g"), '""');

/** The names that code uses, those within templates too. */
export function namesIn(code: string): Set<string> {
  const bare = code.replace(
    new RegExp(`\`[^\`]*\`|\\br?fr?(?:"{3}.*?"{3}|${STRING})|(${STRING})`, "g"),
    (all, plain) => (plain ? " " : (all.match(/\{.*?\}/gs) ?? []).join()),
  );
  return new Set(bare.match(/(?<![\w$]|[^.]\.)[A-Za-z_$][\w$]*/g));
}

/** Rewrites a literal outside its strings: `words` one for one, and `brackets` by their opening. */
export function rewritten(text: string, words: Record<string, string>, brackets: Record<string, string[]>): string {
  const closers: (string | undefined)[] = [];
  return text.replace(new RegExp(`${STRING}|(?:\\w+ ?)?[[{]|[\\]}]|\\w+`, "g"), (token) => {
    if (/^[\]}]$/.test(token)) return closers.pop() ?? token;
    if (/[[{]$/.test(token)) closers.push(brackets[token]?.[1]);
    return (/[[{]$/.test(token) ? brackets[token]?.[0] : Object.hasOwn(words, token) && words[token]) || token;
  });
}

export const nameOf = (title: string): string =>
  title
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.slice(0, 8)
    .join("_")
    .slice(0, 60) ?? "case";
