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
  // The private repository alone has a pull request's commits.
  const folder = join(review, "git");
  const log = ["log", "-z", "--reverse", "--no-show-signature", "--format=commit %h%x00%B"];
  const [viewed, fields] = await Promise.all([
    // Silent on any failure: most diffs have no pull request, and many machines no `gh`.
    target.text === undefined ? viewPullRequest(root, review, ["--json", "title,body"], GH_LIMIT_MS) : undefined,
    target.history ? gitList(folder, [...log, target.history], { env: { GIT_DIR: folder } }) : ([] as string[]),
  ]);
  return [
    { source: "pull request", text: target.text ?? textOf(viewed?.answer ?? {}) },
    { source: "branch", text: target.committed || ["main", "master"].includes(branch) ? "" : branch },
    ...fields.flatMap((source, at) => (at % 2 ? [] : { source, text: fields[at + 1]?.trim() ?? "" })),
  ].filter(({ text }) => text);
}
