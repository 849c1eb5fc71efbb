// Fetches the files that a blobless clone lacks for a review, into the private repository.

import { noVerdict } from "../base/stop.ts";
import type { Side } from "../model/change.ts";
import { listIds } from "./contents.ts";
import { git } from "./git.ts";
import type { PrivateRepository } from "./private-repository.ts";
import { readConfig } from "./repository.ts";

/** Takes what the diff changes, and what the user would have checked out of either side. */
export async function fetchMissing(
  privateRepo: PrivateRepository,
  { parent, diff }: Record<Side, string>,
): Promise<void> {
  const { root } = privateRepo.repository;
  const remotes = await readConfig(root, "^remote\\..*\\.promisor$");
  const remote = /^remote\.(.*)\.promisor=true$/m.exec(remotes.join("\n"))?.[1];
  if (!remote) return;
  const ask = (...args: string[]): Promise<string> => git(privateRepo.path, args, privateRepo.own());
  const wanted = new Set([
    ...(await listIds(privateRepo, parent)).values(),
    ...(await listIds(privateRepo, diff)).values(),
    ...(await ask("diff-tree", "-r", parent, diff)).split(/\s/),
  ]);
  const objects = await ask("rev-list", "--objects", "--missing=print", `${parent}^{tree}`, `${diff}^{tree}`);
  const missing = (objects.match(/(?<=^\?)\w+/gm) ?? []).filter((id) => wanted.has(id));
  if (missing.length === 0) return;
  const flags = ["--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-maintenance", "--stdin"];
  const options = privateRepo.aside({
    config: ["fetch.negotiationAlgorithm=noop", "fetch.writeCommitGraph=false"],
    input: `${missing.join("\n")}\n`,
  });
  await git(root, ["fetch", "--quiet", ...flags, "--", remote], options).catch((error: Error) => {
    const message = `This partial clone lacks files of the two revisions. ${error.message}`;
    throw noVerdict("fetch-failed", message, `Check that git fetch ${remote} works here, then start again.`);
  });
}
