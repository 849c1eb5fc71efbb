// Keeps a snapshot beyond its review, as a patch against a commit of the user's, and makes it a commit again.

import { join } from "node:path";
import { writeFile } from "../base/files.ts";
import { readBytes } from "../base/read.ts";
import { git, gitLine } from "./git.ts";
import type { PrivateRepository } from "./private-repository.ts";

export interface Snapshot {
  commit: string;
  /** With one character a byte, since files need not be UTF-8. */
  patch: string;
}

export async function snapshotOf(privateRepo: PrivateRepository, commit: string, state: string): Promise<Snapshot> {
  const file = join(privateRepo.path, "snapshot.patch");
  const args = ["diff-tree", "-r", "-p", "--binary", "--full-index", "--unified=0", `--output=${file}`, commit, state];
  await git(privateRepo.path, args, privateRepo.own());
  return { commit, patch: readBytes(file)?.toString("latin1") ?? "" };
}

export async function commitOf(privateRepo: PrivateRepository, { commit, patch }: Snapshot): Promise<string> {
  if (!patch) return commit;
  const file = join(privateRepo.path, "snapshot.patch");
  const options = privateRepo.own({ env: { GIT_INDEX_FILE: join(privateRepo.path, "patched-index") } });
  writeFile(file, Buffer.from(patch, "latin1"));
  await git(privateRepo.path, ["read-tree", commit], options);
  await git(privateRepo.path, ["apply", "--cached", "--unidiff-zero", "--whitespace=nowarn", file], options);
  return privateRepo.commit(await gitLine(privateRepo.path, ["write-tree"], options), commit);
}
