// What several languages do alike in breaking a file, naming a test and starting a probe.

import { posix } from "node:path";
import { shipped } from "../base/home.ts";
import { readText } from "../base/read.ts";
import { quote } from "../base/text.ts";

/** What stands before and after the subject in the name of a test file. */
export const NAMED_AS_TEST: RegExp =
  /^(test[_-]).+(\.\w+)$|^().+?([._-](?:test|spec|check)s?\.\w+|(?:Tests?|Spec|IT)\.\w+)$/;

/** A path beside an existing test, named as that one is, or `plain` when its name has no mark of a test. */
export function namedLike(neighbour: string, stem: string, plain: string): string {
  const [, prefix = "", ending, , suffix] = NAMED_AS_TEST.exec(posix.basename(neighbour)) ?? [];
  const tail = ending ?? suffix;
  const name = tail ? `${prefix}${/^[A-Z]/.test(tail) ? stem.replace("_jit", "Jit") : stem}${tail}` : plain;
  return posix.join(posix.dirname(neighbour), name);
}

/** For runners that take any file in a test folder, and elsewhere those with `.test` in their names. */
export function usualTestPath(stem: string, source: string, neighbour?: string): string {
  if (!neighbour) return `test/${stem}.test${posix.extname(source)}`;
  const mark = /(^|\/)(tests?|__tests__|specs?)\//.test(neighbour) ? "" : ".test";
  return namedLike(neighbour, stem, `${stem}${mark}${posix.extname(neighbour)}`);
}

/** The canary of a compiled language. */
export function withSyntaxError(text: string, mark: string): string {
  return `${text}\n${mark} }{\n`;
}

/** Puts a statement after a byte order mark, a `#!` line and compiler directives, which must come first. */
export function atTop(text: string, statement: string): string {
  return text.replace(/^(\xef\xbb\xbf)?(#!.*\n|\/\/\/.*\n|\/\/ *@ts-nocheck.*\n)*/, (head) => `${head}${statement}\n`);
}

export function probeHelper(name: string): string {
  return readText(shipped(`templates/probes/${name}`)) ?? "";
}

/** A path of the tree, as a word for a case's shell. */
export const inTree = (path: string): string => `"$TREE"/${quote(path || ".")}`;

/** The program that a script's first line names. */
export const interpreterOf = (code: string): string | undefined =>
  /^#!(?!\[) *(?:\S*env (?:-S )?)?(.+)/.exec(code)?.[1];
