// Reads what changed between two trees.

import type { ChangedFile, FileDiff, Hunk, Side } from "../model/change.ts";
import { git, gitList } from "./git.ts";
import { parseHunks } from "./hunks.ts";
import type { PrivateRepository } from "./private-repository.ts";
import { skillCopyTest } from "./skill-copies.ts";

const STATUS: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };
const SUBMODULE_MODE = "160000";
const GENERATED_MARK = /@generated|Code generated .* DO NOT EDIT|auto-?generated.*do not (edit|modify)/i;
/** A generated file says so in its first lines. */
const MARK_LINES = 5;

type Sides = Record<Side, string>;

/** Plumbing, so that none of the user's diff settings or drivers apply. */
const diffTree = (...args: string[]): string[] => ["diff-tree", "-r", "--no-ext-diff", "--no-textconv", ...args];

const inScope = (path: string, scope: string[]): boolean =>
  scope.length === 0 || scope.some((root) => root === "" || path === root || path.startsWith(`${root}/`));

/** Those in scope that belong to no copy of this skill. */
export function reviewable(privateRepo: PrivateRepository, paths: string[], scope: string[] = []): string[] {
  const isSkill = skillCopyTest(privateRepo.repository.root, paths);
  return paths.filter((path) => inScope(path, scope) && !isSkill(path));
}

/** Files that differ from the index, or from what `args` name. Unlike the plumbing, `diff` reads one that was only touched. */
export function pathsDifferingFrom(privateRepo: PrivateRepository, args: string[]): Promise<string[]> {
  return gitList(
    privateRepo.repository.root,
    ["diff", "-z", "--name-only", "--no-relative", "--no-renames", "--ignore-submodules=dirty", ...args],
    privateRepo.aside({ config: ["diff.autoRefreshIndex=true"] }),
  );
}

/** The changed files under `scope`, and the paths of those outside it. */
export async function readChanges(
  privateRepo: PrivateRepository,
  sides: Sides,
  scope: string[],
): Promise<{ files: FileDiff[]; outside: string[] }> {
  const { root } = privateRepo.repository;
  const args = diffTree("-z", "-M", "--raw", "--numstat", sides.parent, sides.diff);
  const all = parseSummary(await gitList(root, args, privateRepo.aside()));
  const ours = new Set(
    reviewable(
      privateRepo,
      all.map((file) => file.path),
    ),
  );
  const isAsked = (file: ChangedFile): boolean =>
    inScope(file.path, scope) || inScope(file.oldPath ?? file.path, scope);
  const listed = all.filter((file) => ours.has(file.path));
  const files = listed.filter(isAsked);
  const outside = listed.filter((file) => !isAsked(file)).map((file) => file.path);
  if (files.length === 0) return { files: [], outside };
  const [hunks, marked] = await Promise.all([
    readPatch(privateRepo, sides, files, 0).then(parseHunks),
    markedGenerated(privateRepo, files),
  ]);
  const described = files.map((file) => ({ ...file, hunks: hunks.get(file.path) ?? [] }));
  for (const file of described) file.generated = marked.has(file.path) || saysGenerated(file.hunks);
  return { files: described, outside };
}

/** The patch of these files, for people to read. */
export function readPatch(
  privateRepo: PrivateRepository,
  sides: Sides,
  files: ChangedFile[],
  context: number,
): Promise<string> {
  const paths = files.flatMap((file) => (file.oldPath ? [file.oldPath, file.path] : [file.path]));
  // A very long list would not fit on a command line; the whole patch then serves.
  const pathspec = paths.join("").length > 20_000 ? [] : paths.map((path) => `:(literal)${path}`);
  const args = diffTree("-M", `-U${context}`, sides.parent, sides.diff, "--", ...pathspec);
  return git(privateRepo.repository.root, args, privateRepo.aside());
}

/** `--raw` entries come first, then one `--numstat` entry for each in the same order. */
function parseSummary(fields: string[]): ChangedFile[] {
  const files: ChangedFile[] = [];
  let at = 0;
  const next = (): string => fields[at++] ?? "";
  while (fields[at]?.startsWith(":")) {
    const [oldMode, newMode, , , letters = ""] = next().slice(1).split(" ");
    const status = STATUS[letters.charAt(0)] ?? "modified";
    const names = status === "renamed" ? { oldPath: next(), path: next() } : { path: next() };
    const submodule = oldMode === SUBMODULE_MODE || newMode === SUBMODULE_MODE;
    files.push({ ...names, status, added: 0, removed: 0, binary: false, generated: false, submodule });
  }
  for (const file of files) {
    const [added, removed] = next().split("\t");
    if (file.oldPath) at += 2;
    Object.assign(file, { added: Number(added) || 0, removed: Number(removed) || 0, binary: added === "-" });
  }
  return files;
}

async function markedGenerated(privateRepo: PrivateRepository, files: ChangedFile[]): Promise<Set<string>> {
  const input = files.map((file) => `${file.path}\0`).join("");
  const args = ["check-attr", "-z", "--stdin", "linguist-generated"];
  const fields = await gitList(privateRepo.repository.root, args, privateRepo.aside({ input }));
  return new Set(fields.filter((_, index) => index % 3 === 0 && ["set", "true"].includes(fields[index + 2] ?? "")));
}

function saysGenerated([first]: Hunk[]): boolean {
  return first !== undefined && first.diffLine <= 1 && GENERATED_MARK.test(first.added.slice(0, MARK_LINES).join("\n"));
}
