// Stops a diff that is too large to review well, and offers ways to split it.

import { Stop } from "../../base/stop.ts";
import { count, shellLine } from "../../base/text.ts";
import type { ChangedFile } from "../../model/change.ts";

const MAX_FILES = 10;
const MAX_LINES = 500;
const MAX_SPLITS = 12;

const linesOf = (files: ChangedFile[]): number => files.reduce((sum, file) => sum + file.added + file.removed, 0);
const fits = (files: ChangedFile[]): boolean => files.length <= MAX_FILES && linesOf(files) <= MAX_LINES;
const sizeOf = (files: ChangedFile[]): string =>
  `${count(files.length, "file")}, ${count(linesOf(files), "changed line")}`;

export function guardSize(changed: ChangedFile[]): void {
  const files = changed.filter((file) => !file.generated);
  if (fits(files)) return;
  const splits = split(files, 1)
    .sort((a, b) => linesOf(b.files) - linesOf(a.files))
    .slice(0, MAX_SPLITS)
    .map((part) => ({ flag: shellLine(["--path", part.path]), size: sizeOf(part.files) }));
  throw new Stop("needsDecision", {
    code: "large-diff",
    message: `This diff has ${sizeOf(files)}. Over ${MAX_FILES} files or ${MAX_LINES} lines, five intents cannot cover it well.`,
    hint: "Ask the user whether to review a part (--path may be repeated) or all of it, then run start again with those flags.",
    choices: [...splits.map((part) => part.flag), "--confirm-large"],
    splits,
  });
}

/** The largest folders that fit, going down to single files where none does. */
function split(files: ChangedFile[], depth: number): { path: string; files: ChangedFile[] }[] {
  const groups = new Map<string, ChangedFile[]>();
  for (const file of files) {
    const path = file.path.split("/").slice(0, depth).join("/");
    const group = groups.get(path) ?? [];
    group.push(file);
    groups.set(path, group);
  }
  return [...groups].flatMap(([path, group]) =>
    fits(group) || group.some((file) => file.path === path) ? [{ path, files: group }] : split(group, depth + 1),
  );
}
