// Runs git for the harness, with none of the user's settings.

import { outputOf } from "./process.ts";

const GIT_ENV = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Author",
  GIT_AUTHOR_EMAIL: "author@example.test",
  GIT_COMMITTER_NAME: "Author",
  GIT_COMMITTER_EMAIL: "author@example.test",
};

export const gitWith = (env: Record<string, string>, repo: string, ...args: string[]): Promise<string> =>
  outputOf(["git", ...args], { cwd: repo, env: { ...GIT_ENV, ...env } });

export const git = (repo: string, ...args: string[]): Promise<string> => gitWith({}, repo, ...args);

/** What a set-up or an agent's host puts in a repository, and git is to leave alone. */
export const EXCLUDED: string = [
  "/.claude/",
  "/.agents/",
  "/.venv/",
  "node_modules/",
  "*.egg-info/",
  "__pycache__/",
  ".pytest_cache/",
  "",
].join("\n");

export interface Hunk {
  path: string;
  /** Its first line on each side. Where it has none there, the line that it follows. */
  from: number;
  to: number;
  before: string[];
  after: string[];
}

/** The runs of changed lines in one file, with no context. */
export async function hunksOf(repo: string, older: string, newer: string, path: string): Promise<Hunk[]> {
  const [, ...parts] = (await git(repo, "diff", "-U0", older, newer, "--", path)).split(/^@@ /m);
  return parts.map((part) => {
    const [head = "", ...lines] = part.split("\n");
    const [from = 0, to = 0] = [/-(\d+)/, /\+(\d+)/].map((start) => Number(start.exec(head)?.[1]));
    const side = (sign: string): string[] => lines.flatMap((line) => (line[0] === sign ? [line.slice(1)] : []));
    return { path, from, to, before: side("-"), after: side("+") };
  });
}
