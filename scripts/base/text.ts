// Keeps other people's text as text: on the terminal, in Markdown and in commands.

import { stripVTControlCharacters } from "node:util";
import { shipped } from "./home.ts";

/** The most that a step prints as text. */
export const OUTPUT_LIMIT = 8000;
/** For text whose rest would cost the agent another call. Agent hosts cut a command's output at 30,000 characters. */
export const LONG_OUTPUT_LIMIT = 28_000;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to defuse
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Drops terminal escapes, and spells out other control characters and those that reorder text. */
export function printable(text: string): string {
  return stripVTControlCharacters(text.replaceAll("\r\n", "\n")).replace(
    CONTROL,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function oneLine(text: string): string {
  return printable(text)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
}

export function clip(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, Math.max(0, most - 1)).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function count(n: number, noun: string): string {
  // Not `toLocaleString`, whose first call costs a tenth of a quick step.
  return `${String(n).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${n === 1 ? "" : "s"}`;
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}

/** A Markdown code span that its content cannot close. */
export function codeSpan(text: string): string {
  const line = oneLine(text) || " ";
  const ticks = "`".repeat(longestBacktickRun(line) + 1);
  const pad = /^`|`$/.test(line) ? " " : "";
  return `${ticks}${pad}${line}${pad}${ticks}`;
}

/** A Markdown code block that its content cannot close. An `exact` one takes whole lines, and keeps blank ones at its end. */
export function fenced(text: string, language: string = "text", exact: boolean = false): string {
  const fence = "`".repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}${language}\n${exact ? printable(text) : `${printable(text).trimEnd()}\n`}${fence}`;
}

/** Only what Markdown would act on, so that the source stays easy to read. */
const MARKUP = /[\\`~]|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?![ =])|\](?=[([:])|&(?=#?\w+;)/gu;

/** One line of Markdown that renders as the text itself. Simple code spans are kept, since they are inert. */
export function prose(text: string): string {
  return oneLine(text)
    .split(/((?<!`)`[^`]+`(?!`))/)
    .map((part, index) => (index % 2 ? part : part.replace(MARKUP, "\\$&")))
    .join("")
    .replace(/^(?!--\w)[#>+=|[-]/, "\\$&")
    .replace(/^(\d+)([.)])/, "$1\\$2");
}

/** A word for a POSIX shell, quoted unless it is plain. */
export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function shellLine(words: string[]): string {
  return words.map(quote).join(" ");
}

/** A step as the reader can paste it. */
export function stepCommand(...words: string[]): string {
  return shellLine(["node", shipped("scripts/jit.mjs"), ...words]);
}

/** The first few items, and how many more there are. */
export function listed(items: string[], most: number = 5, between: string = ", "): string {
  return items.slice(0, most).join(between) + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** The end of a command's output. */
export function lastLines(output: string): string {
  return clip(output.trim().split("\n").slice(-6).join("\n"), 1500);
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
