// Finds where the current branch left the one that it will be merged into, or stops where that is in doubt.

import { Stop } from "../base/stop.ts";
import { count } from "../base/text.ts";
import { git, gitLine } from "./git.ts";

const USUAL = ["main", "master", "trunk", "develop", "development"];
const REMOTES = ["upstream", "origin"];

export interface Base {
  ref: string;
  /** The merge base with HEAD, and how many commits HEAD has after it. */
  commit: string;
  commits: number;
}

/** Every copy of each branch that work is merged into, since a copy may be stale and so may a remote's HEAD. */
export async function candidateBases(root: string): Promise<string[]> {
  const format = "--format=%(refname) %(symref) %(upstream) %(HEAD)";
  const listed = await git(root, ["for-each-ref", format, "refs/heads", "refs/remotes"]);
  const refs = listed.split("\n").map((line) => line.split(" "));
  const branchOf = (ref: string = ""): string => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "");
  const heads = refs.filter(([name = ""]) => /^refs\/remotes\/[^/]+\/HEAD$/.test(name));
  const remotes = new Set([...REMOTES, ...heads.map(([name = ""]) => name.split("/")[2])]);
  const copiesOf = (branch: string): string[] =>
    [`refs/heads/${branch}`, ...[...remotes].map((remote) => `refs/remotes/${remote}/${branch}`)].filter((copy) =>
      refs.some(([name]) => name === copy),
    );
  const [checkedOut = "", , upstream] = refs.find(([, , , mark]) => mark === "*") ?? [];
  const tracked = branchOf(upstream) === branchOf(checkedOut) ? [] : [branchOf(upstream)];
  const names = [...heads.map(([, target]) => branchOf(target)), ...USUAL, ...tracked];
  const all = [...new Set(names.flatMap(copiesOf))];
  // On the default branch itself, the work is what its other copies lack.
  const wanted = branchOf(all[0]) === branchOf(checkedOut) ? copiesOf(branchOf(checkedOut)) : all;
  const others = wanted.filter((copy) => copy !== checkedOut);
  return (others.length > 0 ? others : wanted).map((ref) => ref.replace(/^refs\/(heads|remotes)\//, ""));
}

/** Undefined when HEAD shares no history with any of them. */
export async function chooseBase(root: string, refs: string[]): Promise<Base | undefined> {
  const byTree = new Map<string, Base>();
  for (const ref of refs) {
    const commit = await gitLine(root, ["merge-base", "HEAD", ref], { accept: [1] });
    if (!commit) continue;
    const tree = await gitLine(root, ["rev-parse", `${commit}^{tree}`]);
    const commits = await gitLine(root, ["rev-list", "--count", `${commit}..HEAD`]);
    if (!byTree.has(tree)) byTree.set(tree, { ref, commit, commits: Number(commits) });
  }
  const bases = [...byTree.values()].sort((one, other) => one.commits - other.commits);
  if (bases.length <= 1) return bases[0];
  throw new Stop("needsDecision", {
    code: "ambiguous-base",
    message: `The branch's base is in doubt. It has ${bases.map(({ ref, commits }) => `${count(commits, "commit")} since ${ref}`).join(", and ")}.`,
    hint: "Ask the user which branch this one will be merged into, then run start branch with that flag.",
    choices: bases.map(({ ref }) => `--base ${ref}`),
    bases,
  });
}
