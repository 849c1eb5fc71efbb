// Gathers what the author said about the change: commit messages and the pull request's text.

import { join } from "node:path";
import { gitList } from "./git.ts";
import { textOf, viewPullRequest } from "./pull-request.ts";
import type { Target } from "./target.ts";

export interface Hint {
  source: string;
  text: string;
}

const GH_LIMIT_MS = 4000;

export async function gatherHints(root: string, target: Target, branch: string, review: string): Promise<Hint[]> {
  const [named, pullRequest, commits] = await Promise.all([
    target.committed ? [] : branchName(branch),
    pullRequestText(root, target, review),
    commitMessages(join(review, "git"), target),
  ]);
  return [...pullRequest, ...named, ...commits];
}

/** From the private repository, which alone has a pull request's commits. */
async function commitMessages(folder: string, { history }: Target): Promise<Hint[]> {
  const args = ["log", "-z", "--reverse", "--no-show-signature", "--format=%h %B"];
  const entries = history ? await gitList(folder, [...args, history], { env: { GIT_DIR: folder } }) : [];
  return entries.map((entry) => {
    const space = entry.indexOf(" ");
    return { source: `commit ${entry.slice(0, space)}`, text: entry.slice(space + 1).trim() };
  });
}

function branchName(text: string): Hint[] {
  return ["", "main", "master"].includes(text) ? [] : [{ source: "branch", text }];
}

/** Silent on any failure: most diffs have no pull request, and many machines no `gh`. */
async function pullRequestText(root: string, target: Target, review: string): Promise<Hint[]> {
  const text =
    target.text ?? textOf((await viewPullRequest(root, review, ["--json", "title,body"], GH_LIMIT_MS))?.answer ?? {});
  return text ? [{ source: "pull request", text }] : [];
}
