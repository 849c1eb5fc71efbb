// Finds what the current branch is to be compared with.

import { git } from "./git.ts";

const USUAL = ["main", "master", "trunk", "develop"];
const REMOTES = ["upstream", "origin"];

/** Every copy of the default branch, since a local one may be behind or ahead. The one checked out counts only alone. */
export async function defaultBranches(root: string): Promise<string[]> {
  const listed = await git(root, [
    "for-each-ref",
    "--format=%(refname) %(symref) %(HEAD)",
    "refs/heads",
    "refs/remotes",
  ]);
  const refs = listed.split("\n").map((line) => line.split(" "));
  const remotes = [
    ...REMOTES,
    ...refs.flatMap(([name = ""]) => /^refs\/remotes\/([^/]+)\/HEAD$/.exec(name)?.[1] ?? []),
  ];
  const named = remotes.flatMap(
    (remote) =>
      refs.find(([name]) => name === `refs/remotes/${remote}/HEAD`)?.[1]?.replace(`refs/remotes/${remote}/`, "") || [],
  );
  const copiesOf = (branch: string): string[] =>
    [`refs/heads/${branch}`, ...new Set(remotes.map((remote) => `refs/remotes/${remote}/${branch}`))].filter((copy) =>
      refs.some(([name]) => name === copy),
    );
  const copies = [...named, ...USUAL].map(copiesOf).find((each) => each.length > 0) ?? [];
  const checkedOut = refs.find(([, , mark]) => mark === "*")?.[0] ?? "";
  const others = copies.filter((copy) => copy !== checkedOut);
  return others.length > 0 ? others : copies;
}
