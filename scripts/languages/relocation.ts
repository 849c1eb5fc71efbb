// Turns paths in the user's checkout into their counterparts in a tree: alone, inside text, and in variables.

import { delimiter, isAbsolute, join, relative, sep } from "node:path";
import { isInside, realPath } from "../base/authority.ts";
import type { Env } from "../base/command.ts";
import { targetAt } from "../base/disk.ts";
import { copy, writeFile } from "../base/files.ts";
import { readBytes } from "../base/read.ts";
import { escapeRegExp } from "../base/text.ts";

/** Laid over an environment; null removes a variable. */
export type EnvChanges = Record<string, string | null>;

/** Pairs of folders: the user's, and the one that stands in for it. The longest match wins. */
export type Moves = [from: string, to: string][];

/** They describe the user's session, or are set for each command. */
const NEVER_MOVED = /^(HOME|USERPROFILE|PWD|OLDPWD|_|TMPDIR|TMP|TEMP|SHELL)$/;
const MAX_SCRIPT_BYTES = 1024 * 1024;

export function movePath(moves: Moves, path: string): string {
  const move = longestFirst(moves).find(([from]) => isInside(from, path));
  return move ? join(move[1], relative(move[0], path)) : path;
}

/** Replaces whole paths only: `/src/app` is not a part of `/src/app-two` or of `/other/src/app`. */
export function moveText(moves: Moves, text: string): string {
  const present = new Map(longestFirst(moves).filter(([from]) => text.includes(from)));
  if (present.size === 0) return text;
  const paths = [...present.keys()].map(escapeRegExp);
  const whole = new RegExp(`(?<=^|[^\\w.-]|(?:^|\\s)-[A-Za-z])(?:${paths.join("|")})(?![\\w.@+~-])`, "g");
  return text.replace(whole, (from) => present.get(from) ?? from);
}

/** Copies a file. When it is a small text, such as a launcher script, the paths in it are moved. */
export function copyMoved(moves: Moves, from: string, to: string, edit: (text: string) => string = String): void {
  const stats = targetAt(from);
  const bytes = stats && stats.size <= MAX_SCRIPT_BYTES ? readBytes(from) : undefined;
  const text = bytes?.toString() ?? "";
  if (!bytes || text.includes("\0") || text.includes("\uFFFD")) copy(from, to);
  else writeFile(to, edit(moveText(moves, text)), { mode: stats?.mode });
}

/** The variables that name a moved path, outright or through a link, with their new values. */
export function moveVariables(moves: Moves, env: Env): EnvChanges {
  const throughLinks = (part: string): string => {
    if (!isAbsolute(part) || !targetAt(part) || movePath(moves, part) !== part) return part;
    if (moves.some(([, to]) => isInside(to, part))) return part;
    const real = realPath(part);
    const moved = movePath(moves, real);
    return moved === real ? part : moved;
  };
  const changes: EnvChanges = {};
  for (const [name, value] of Object.entries(env)) {
    if (NEVER_MOVED.test(name) || !value.includes(sep)) continue;
    const moved = moveText(moves, value).split(delimiter).map(throughLinks).join(delimiter);
    if (moved !== value) changes[name] = moved;
  }
  return changes;
}

/** Of two moves from one folder, the earlier in the list is kept. */
function longestFirst(moves: Moves): Moves {
  return [...new Map(moves.toReversed())].sort(([a], [b]) => b.length - a.length);
}

/** Moves that keep these folders where they are, although a folder above them moves. */
export function staying(folders: string[]): Moves {
  return folders.map((path) => [path, path]);
}
