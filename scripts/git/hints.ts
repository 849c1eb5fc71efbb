// Gathers what the author said about the change: commit messages and the pull request's text.

import { join } from "node:path";
import { cleanEnv, onPath } from "../base/environment.ts";
import { supervise } from "../base/supervisor.ts";
import { gitLine, gitList } from "./git.ts";
import type { Target } from "./target.ts";

export interface Hint {
  source: string;
  text: string;
}

const GH_LIMIT_MS = 4000;

export async function gatherHints(root: string, target: Target, review: string): Promise<Hint[]> {
  const [commits, pullRequest] = await Promise.all([
    target.committed ? commitMessages(root, target) : branchName(root),
    pullRequestText(root, review),
  ]);
  return [...pullRequest, ...commits];
}

async function commitMessages(root: string, { parent, diff }: Target): Promise<Hint[]> {
  const entries = await gitList(root, [
    "log",
    "-z",
    "--reverse",
    "--no-show-signature",
    "--format=%h %B",
    `${parent}..${diff}`,
  ]);
  return entries.map((entry) => {
    const space = entry.indexOf(" ");
    return { source: `commit ${entry.slice(0, space)}`, text: entry.slice(space + 1).trim() };
  });
}

async function branchName(root: string): Promise<Hint[]> {
  const text = await gitLine(root, ["branch", "--show-current"]);
  return ["", "main", "master"].includes(text) ? [] : [{ source: "branch", text }];
}

/** Silent on any failure: most diffs have no pull request, and many machines no `gh`. */
async function pullRequestText(root: string, review: string): Promise<Hint[]> {
  if (!onPath("gh", cleanEnv())) return [];
  const exit = await supervise(
    { argv: ["gh", "pr", "view", "--json", "title,body"], cwd: root },
    {
      program: "gh",
      env: {
        ...cleanEnv(),
        GH_PROMPT_DISABLED: "1",
        GH_NO_UPDATE_NOTIFIER: "1",
        GIT_OPTIONAL_LOCKS: "0",
        NO_COLOR: "1",
      },
      log: join(review, "logs", "gh.log"),
      limitMs: () => GH_LIMIT_MS,
    },
  );
  if (exit.code !== 0) return [];
  try {
    const { title, body } = JSON.parse(exit.output) as { title?: string; body?: string };
    const text = [title, body].filter(Boolean).join("\n\n");
    return text ? [{ source: "pull request", text }] : [];
  } catch {
    return [];
  }
}
