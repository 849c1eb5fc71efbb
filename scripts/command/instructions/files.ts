// Finds a folder's instruction files, and reads each together with the files that it imports.

import { realpathSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { isInside } from "../../base/authority.ts";
import { attempt, pathsIn, targetAt } from "../../base/disk.ts";
import { readText } from "../../base/read.ts";
import { badInput } from "../../base/stop.ts";
import { type Mention, readInstructions } from "./mentions.ts";

const MAX_BYTES: number = 512 * 1024;
const MAX_IMPORT_DEPTH = 5;
const MAX_FILES = 50;
const NAMES = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"];

export type SourcedMention = Mention & { source: string };

/** The mentions of each instruction file in a folder, in order of precedence. `root` is free of links. */
export function* instructionsIn(root: string, folder: string): Generator<SourcedMention[]> {
  const seen = new Set<string>();
  for (const name of NAMES) {
    const wanted = join(root, folder, name);
    const entries = pathsIn(dirname(wanted));
    const path =
      entries.find((entry) => entry === wanted) ??
      entries.find((entry) => entry.toLowerCase() === wanted.toLowerCase());
    if (path) yield withImports(root, path, seen, 0);
  }
}

function withImports(root: string, path: string, seen: Set<string>, depth: number): SourcedMention[] {
  const real = realFile(path);
  if (!real || !isInside(root, real) || seen.has(real)) return [];
  seen.add(real);
  const name = relative(root, path).replaceAll(sep, "/");
  if (depth > MAX_IMPORT_DEPTH || seen.size > MAX_FILES) {
    throw badInput(
      "instructions-too-involved",
      `The imports that lead to ${name} go more than ${MAX_IMPORT_DEPTH} deep or take in more than ${MAX_FILES} files.`,
      "Shorten the chain of @file imports, or pass the command with --test-command.",
    );
  }
  const { mentions, imports } = readInstructions(readText(real, MAX_BYTES) ?? "", name);
  const imported = imports.flatMap((entry) => {
    const target = [dirname(real), dirname(path), root].map((base) => resolve(base, entry.path)).find(realFile);
    if (!target || !/(\.(mdx?|mdc|markdown|txt)|\/[^/.]+)$/i.test(target)) return [];
    const inner = withImports(root, target, seen, depth + 1);
    return inner.map((mention) => ({ ...mention, headings: [...entry.headings, ...mention.headings] }));
  });
  return [...mentions.map((mention) => ({ ...mention, source: `${name}:${mention.line}` })), ...imported];
}

function realFile(path: string): string | undefined {
  return targetAt(path)?.isFile() ? attempt(() => realpathSync(path)) : undefined;
}
