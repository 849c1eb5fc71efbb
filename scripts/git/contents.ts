// Lists and reads the files of a commit, with no checkout.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { entryAt } from "../base/disk.ts";
import { git, gitList } from "./git.ts";
import type { PrivateRepository } from "./private-repository.ts";

const MAX_SOURCE_BYTES = 500_000;
const MAX_TOTAL_BYTES = 40_000_000;

export function listFiles(privateRepo: PrivateRepository, commit: string): Promise<string[]> {
  return gitList(privateRepo.path, ["ls-tree", "-r", "-z", "--name-only", commit], privateRepo.own());
}

/** Each file's object id, by its path, without those that a sparse checkout leaves out. For many files, git finds ids far sooner than paths. */
export async function listIds(privateRepo: PrivateRepository, commit: string): Promise<Map<string, string>> {
  const entries = await gitList(privateRepo.path, ["ls-tree", "-r", "-z", commit], privateRepo.own());
  const ids = new Map(
    entries.map((entry) => {
      const tab = entry.indexOf("\t");
      return [entry.slice(tab + 1), entry.slice(entry.lastIndexOf(" ", tab) + 1, tab)];
    }),
  );
  const { root, sparse } = privateRepo.repository;
  for (const entry of sparse && entryAt(sparse) ? await gitList(root, ["ls-files", "-z", "-t"]) : [])
    if (entry[0] === "S" && !entryAt(join(root, entry.slice(2)))) ids.delete(entry.slice(2));
  return ids;
}

/** The text of each source, given as an id or as `COMMIT:PATH`, or undefined for one that is absent or too large. */
export async function readSources(privateRepo: PrivateRepository, sources: string[]): Promise<(string | undefined)[]> {
  const catFile = async (flag: string, names: string[]): Promise<string> =>
    names.length > 0
      ? git(privateRepo.path, ["cat-file", flag], privateRepo.own({ input: `${names.join("\n")}\n` }))
      : "";
  // Git takes one name a line. In place of one with a line end goes its commit, which is no blob.
  const names = sources.map((name) => name.replace(/:.*[\r\n].*/s, ""));
  const listed = (await catFile("--batch-check", names)).split("\n");
  let room = MAX_TOTAL_BYTES;
  const ids = sources.map((_, index) => {
    const [, id, size] = /^(\w+) blob (\d+)$/.exec(listed[index] ?? "") ?? [];
    if (!id || Number(size) > Math.min(MAX_SOURCE_BYTES, room)) return undefined;
    room -= Number(size);
    return id;
  });
  const wanted = ids.flatMap((id) => id ?? []);
  const heading = randomUUID();
  const [, ...texts] = (await catFile(`--batch=${heading}`, wanted)).split(`${heading}\n`);
  let next = 0;
  return ids.map((id) => id && texts[next++]?.slice(0, -1).replace(/^\ufeff/, ""));
}
