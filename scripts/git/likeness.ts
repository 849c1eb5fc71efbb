// Gives a tree a `.git` of its own that behaves like the user's: their refs, remotes and settings, and none of their hooks.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { copy, makeFolder, writeFile } from "../base/files.ts";
import { readText } from "../base/read.ts";
import type { Repository } from "../model/review.ts";
import { git, gitList } from "./git.ts";
import type { PrivateRepository } from "./private-repository.ts";
import { readConfig } from "./repository.ts";

/** What is read once from the user's repository, for all trees. */
export interface Likeness {
  /** Each as `OBJECT NAME`, and then its target if it is symbolic. */
  refs: string[];
  /** Each as `key=value`. */
  settings: string[];
  filters: string[];
  /** Untracked files and folders that are not ignored; a folder ends in a slash. */
  untracked: string[];
}

const SETTINGS =
  "^(core\\.(autocrlf|eol|symlinks|sparsecheckout(cone)?)|filter\\..*\\.(smudge|process)|remote\\..*\\.(url|fetch)|branch\\..*|user\\.(name|email))$";
/** A file that is put back has a new inode and change time, and must still count as unchanged. */
const OURS = ["core.checkStat=minimal", "core.trustctime=false", "gc.auto=0"];

export async function readLikeness({ root }: Repository): Promise<Likeness> {
  const [refs, all, untracked] = await Promise.all([
    git(root, ["for-each-ref", "--format=%(objectname) %(refname) %(symref)"]),
    readConfig(root, SETTINGS),
    gitList(root, ["ls-files", "-z", "--others", "--exclude-standard", "--directory"]),
  ]);
  const filters = new Set(all.flatMap((setting) => /^filter\.([\w-]+)\./.exec(setting)?.[1] ?? []));
  const settings = all.filter((setting) => !setting.startsWith("filter."));
  return { refs: refs.split("\n").filter(Boolean), settings, filters: [...filters], untracked };
}

/** With a `branch`, that branch is checked out and points at `head`. */
export function writeGitFolder(
  privateRepo: PrivateRepository,
  likeness: Likeness,
  tree: string,
  head: string,
  branch?: string,
): void {
  const { shallow, sparse, objectFormat, objects } = privateRepo.repository;
  const write = (name: string, lines: string[]): void =>
    writeFile(join(tree, ".git", name), lines.map((line) => `${line}\n`).join(""));
  const refs = likeness.refs.map((line) => line.split(" "));
  for (const name of ["refs/heads", "refs/tags", "hooks"]) makeFolder(join(tree, ".git", name));
  write(
    "packed-refs",
    refs.flatMap(([object, name, target]) => (target ? [] : `${object} ${name}`)),
  );
  for (const [, name = "", target] of refs) if (target) write(name, [`ref: ${target}`]);
  write("HEAD", [branch ? `ref: refs/heads/${branch}` : head]);
  if (branch) write(`refs/heads/${branch}`, [head]);
  write("objects/info/alternates", [join(privateRepo.path, "objects")]);
  // A smudge filter may download, or write to the user's `.git`.
  write("info/attributes", ["* -filter"]);
  write("info/exclude", [readText(join(dirname(objects), "info/exclude")) ?? ""]);
  if (existsSync(shallow)) copy(shallow, join(tree, ".git/shallow"));
  if (sparse && existsSync(sparse)) copy(sparse, join(tree, ".git/info/sparse-checkout"));
  const format =
    objectFormat === "sha1" ? [] : ["core.repositoryFormatVersion=1", `extensions.objectFormat=${objectFormat}`];
  const mode = `core.fileMode=${process.platform !== "win32"}`;
  write("config", [...format, mode, ...likeness.settings, ...OURS].map(asConfig));
}

function asConfig(setting: string): string {
  const [, section, name, key, value] = /^([^.]+)\.(?:([^=]*)\.)?([^.=]+)=(.*)$/s.exec(setting) ?? [];
  return `[${section}${name === undefined ? "" : ` ${JSON.stringify(name)}`}]\n\t${key} = ${JSON.stringify(value)}`;
}
