// Turns what the user asked to review into two commits: the parent and the diff.

import { existsSync } from "node:fs";
import { readText } from "../base/read.ts";
import { badInput, Stop } from "../base/stop.ts";
import type { Side } from "../model/change.ts";
import type { Repository } from "../model/review.ts";
import { type Base, candidateBases, chooseBase } from "./branch.ts";
import { pathsDifferingFrom, reviewable } from "./diff.ts";
import { gitLine } from "./git.ts";
import type { PrivateRepository } from "./private-repository.ts";
import { fetchPullRequest, namesPullRequest } from "./pull-request.ts";
import { commitOf, type Snapshot } from "./snapshot.ts";

export interface Target extends Record<Side, string> {
  /** The range of the commits whose messages describe it. */
  history?: string;
  /** The commit that the parent's tree has checked out, where that is not `head`. */
  parentHead?: string;
  /** Of a branch. */
  base?: Base;
  /** Of a pull request. */
  text?: string;
  /** When it is the last commit of a branch other than the current one, that current branch. */
  askedFrom?: string;
  name: string;
  /** Whether both are commits of the user's, as opposed to snapshots. */
  committed: boolean;
  /** The commit that the user has checked out. */
  head: string;
}

const DEEPEN = "This is a shallow clone: run git fetch --deepen=50 (or --unshallow), then start again.";
const FORMS = "Give staged, unstaged, working, branch, since-last, pr:N, one commit, or a range such as main..HEAD.";

export async function resolveTarget(
  privateRepo: PrivateRepository,
  asked: string | undefined,
  scope: string[],
  base?: string,
  lastSeen?: () => Snapshot | undefined,
  savedTests: string[] = [],
): Promise<Target> {
  const { repository } = privateRepo;
  const head = await findCommit(repository, "HEAD");
  if (!head) {
    throw badInput(
      "no-commits",
      "This repository has no commits, so there is no parent.",
      "Make a first commit, then review the changes after it.",
    );
  }
  const name = asked === "current" ? "unstaged" : (asked ?? (base === undefined ? undefined : "branch"));
  if (base !== undefined && name !== "branch") {
    throw badInput("usage", `--base does not go with ${name}.`, "Run start branch --base REF, or give a range.");
  }
  privateRepo.copyIndex();
  const since = async (name: string, parentHead: string, parent: string): Promise<Target> => {
    const diff = await privateRepo.commitWorkingTree(head);
    return { name, head, committed: false, parent, diff, parentHead, history: `${parentHead}..${head}` };
  };
  if (name === "branch" && (base !== undefined || !(await findCommit(repository, name)))) {
    const chosen = await forkPoint(repository, base);
    return { ...(await since(name, chosen.commit, chosen.commit)), base: chosen };
  }
  if (name === "since-last") {
    const last = lastSeen?.();
    if (!last || !(await findCommit(repository, last.commit)))
      throw badInput(
        "no-earlier-review",
        "No earlier review of this branch is known, so there is nothing to count from.",
        "Give the target branch for all of its work.",
      );
    return since(name, last.commit, await commitOf(privateRepo, last));
  }
  if (name !== undefined && !["staged", "unstaged", "working"].includes(name)) {
    const sides = namesPullRequest(name)
      ? await fetchPullRequest(privateRepo, name)
      : await resolveRevisions(repository, name);
    const askedFrom = await otherBranch(repository, name);
    return { name, head, committed: true, ...sides, history: `${sides.parent}..${sides.diff}`, askedFrom };
  }
  const index = await privateRepo.indexTree();
  const chosen = name ?? (await whicheverHasChanges(privateRepo, head, index, scope, savedTests));
  const parent = chosen === "unstaged" ? await privateRepo.commit(index, head) : head;
  const diff = await (chosen === "staged" ? privateRepo.commit(index, parent) : privateRepo.commitWorkingTree(parent));
  return { name: chosen, head, committed: false, parent, diff };
}

/** Where the current branch left its base. */
async function forkPoint(repository: Repository, base: string | undefined): Promise<Base> {
  if (base !== undefined) await requireCommit(repository, base);
  const bases = base === undefined ? await candidateBases(repository.root) : [base];
  const hint = "Name the branch that this one will be merged into with --base REF.";
  if (bases.length === 0) throw badInput("no-default-branch", "No default branch was found.", hint);
  const chosen = await chooseBase(repository.root, bases);
  if (chosen) return chosen;
  throw unrelated(repository, `HEAD and ${bases[0]}`, hint);
}

function unrelated({ shallow }: Repository, ends: string, hint: string): Stop {
  const message = `${ends} have no common ancestor here.`;
  return existsSync(shallow) ? badInput("shallow-clone", message, DEEPEN) : badInput("no-merge-base", message, hint);
}

/** The current branch, when the user names another one and so may mean the changes since that. */
async function otherBranch({ root }: Repository, name: string): Promise<string | undefined> {
  if (/^[\da-f]{7,}$|^HEAD$|\.\.|[:~^]/.test(name)) return undefined;
  const [asked, current] = (
    await gitLine(root, ["rev-parse", "--symbolic-full-name", name, "HEAD", "--"], { accept: [128] })
  ).split("\n");
  return /^refs\/(heads|remotes)\//.test(asked ?? "") && asked !== current
    ? current?.replace("refs/heads/", "")
    : undefined;
}

async function whicheverHasChanges(
  privateRepo: PrivateRepository,
  head: string,
  index: string,
  scope: string[],
  savedTests: string[],
): Promise<string> {
  const changed = async (...trees: string[]): Promise<string[]> =>
    reviewable(privateRepo, await pathsDifferingFrom(privateRepo, trees), scope);
  if ((await changed(head, index, "--")).every((path) => savedTests.includes(path))) return "unstaged";
  if ((await changed()).length === 0) return "staged";
  throw new Stop("needsDecision", {
    code: "ambiguous-target",
    message: "There are both staged and unstaged changes.",
    hint: "Ask the user which to review (working is both together), then run start with that target.",
    choices: ["staged", "unstaged", "working"],
  });
}

async function resolveRevisions(repository: Repository, text: string): Promise<Record<Side, string>> {
  const range = /^(.*?)\.{2,3}(.*)$/.exec(text);
  if (!range) {
    const diff = await requireCommit(repository, text);
    const parent = await findCommit(repository, `${diff}^1`);
    if (parent) return { parent, diff };
    if (readText(repository.shallow)?.includes(diff)) {
      throw badInput("shallow-clone", `The parent of ${text} is not in this clone.`, DEEPEN);
    }
    throw badInput("no-parent", `${text} is the first commit, so it has no parent.`, "Review a later commit.");
  }
  const from = await requireCommit(repository, range[1] || "HEAD");
  const diff = await requireCommit(repository, range[2] || "HEAD");
  const parent = await gitLine(repository.root, ["merge-base", from, diff], { accept: [1] });
  if (parent) return { parent, diff };
  throw unrelated(repository, `The two ends of ${text}`, "Give two revisions of the same history.");
}

async function requireCommit(repository: Repository, revision: string): Promise<string> {
  const commit = await findCommit(repository, revision);
  if (commit) return commit;
  const hint = existsSync(repository.shallow) ? `${FORMS} ${DEEPEN}` : FORMS;
  throw badInput("unknown-revision", `git knows no commit called ${JSON.stringify(revision)}.`, hint);
}

async function findCommit({ root }: Repository, revision: string): Promise<string | undefined> {
  if (/^[-^]/.test(revision)) return undefined;
  const args = ["rev-parse", "--verify", "--quiet", `${revision}^{commit}`];
  return (await gitLine(root, args, { accept: [1, 128] })) || undefined;
}
