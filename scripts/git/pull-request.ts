// Asks `gh` about a pull request, and fetches its commits into the private repository.

import { dirname, join, resolve } from "node:path";
import type { Exit } from "../base/command.ts";
import { cleanEnv, onPath } from "../base/environment.ts";
import { hash } from "../base/hash.ts";
import { parseJson } from "../base/read.ts";
import { badInput, noVerdict, type Stop } from "../base/stop.ts";
import { supervise } from "../base/supervisor.ts";
import { clip, oneLine } from "../base/text.ts";
import type { Side } from "../model/change.ts";
import { type GitOptions, git, gitLine, gitList } from "./git.ts";
import type { PrivateRepository } from "./private-repository.ts";
import { readConfig } from "./repository.ts";

export interface PullRequest {
  title?: string;
  body?: string;
  url?: string;
  baseRefName?: string;
  baseRefOid?: string;
  headRefOid?: string;
  mergeCommit?: { oid: string } | null;
}

const NAMED = /^(?:pr:#?|(https?:\/\/[^/]+\/[^/]+\/[^/]+)\/pull\/)(\d+)(?:[/?#].*)?$/i;
const FIELDS = "title,body,url,baseRefName,headRefOid,mergeCommit";
const LIMIT_MS = { gh: 20_000, fetch: 80_000 };

export const namesPullRequest = (asked: string): boolean => NAMED.test(asked);

export const textOf = ({ title, body }: PullRequest): string => [title, body].filter(Boolean).join("\n\n");

/** Undefined without `gh`. `args` follow `gh pr view`. */
export async function viewPullRequest(
  root: string,
  review: string,
  args: string[],
  limitMs: number,
): Promise<(Exit & { answer?: PullRequest }) | undefined> {
  if (!onPath("gh", cleanEnv())) return undefined;
  const env = {
    ...cleanEnv(),
    GH_PROMPT_DISABLED: "1",
    GH_NO_UPDATE_NOTIFIER: "1",
    GIT_OPTIONAL_LOCKS: "0",
    NO_COLOR: "1",
  };
  const exit = await supervise(
    { argv: ["gh", "pr", "view", ...args], cwd: root },
    { program: "gh", env, log: join(review, "logs", `gh-${hash(args.join())}.log`), limitMs: () => limitMs },
  );
  // Its warnings go to the same log.
  const json = /^\{[\s\S]*\}/m.exec(exit.output)?.[0] ?? "";
  return { ...exit, answer: exit.code === 0 ? parseJson<PullRequest>(json) : undefined };
}

export async function fetchPullRequest(
  privateRepo: PrivateRepository,
  asked: string,
): Promise<Record<Side, string> & { text: string }> {
  const { root } = privateRepo.repository;
  const [, site, number] = NAMED.exec(asked) ?? [];
  const view = (fields: string): ReturnType<typeof viewPullRequest> =>
    viewPullRequest(
      root,
      dirname(privateRepo.path),
      [site ? `${site}/pull/${number}` : `${number}`, "--json", fields],
      LIMIT_MS.gh,
    );
  const viewed = await view(FIELDS);
  const byHand = "Or fetch its branch yourself and give a range, such as main..FETCH_HEAD.";
  if (!viewed)
    throw noVerdict("gh-missing", `${asked} needs gh, which is not on PATH.`, `Install the GitHub CLI. ${byHand}`);
  const { answer, output, timedOut } = viewed;
  if (!answer?.baseRefName) {
    const said = timedOut ? "it did not answer in time" : clip(oneLine(output), 400);
    throw badInput(
      "unknown-pull-request",
      `gh cannot read ${asked}: ${said}`,
      `Check the number, and gh auth status. ${byHand}`,
    );
  }
  const remote = await remoteFor(root, NAMED.exec(answer.url ?? "")?.[1] ?? site, Boolean(site));
  const [head, base] = ["refs/pull-request/head", "refs/pull-request/base"];
  // Once merged, its commits are part of the base branch, so the base is the branch as it was before.
  const merge = answer.mergeCommit?.oid;
  // Asked apart, since gh refuses the field before version 2.63.
  const before = merge && (await view("baseRefOid"))?.answer?.baseRefOid;
  if (merge && merge === answer.headRefOid && !before)
    throw noVerdict(
      "gh-too-old",
      `${asked} was merged by fast-forward, and this gh cannot tell where it began.`,
      `Install gh 2.63 or later. ${byHand}`,
    );
  const refspecs = [`refs/pull/${number}/head:${head}`, `${merge ?? `refs/heads/${answer.baseRefName}`}:${base}`];
  await fetchInto(privateRepo, remote, refspecs).catch((error: Stop) => {
    throw noVerdict(
      "fetch-failed",
      `${asked} could not be fetched. ${error.message}`,
      `Check that git fetch works here. ${byHand}`,
    );
  });
  const ask = (...args: string[]): Promise<string> => gitLine(privateRepo.path, args, privateRepo.own({ accept: [1] }));
  const [diff, parent] = await Promise.all([
    ask("rev-parse", head),
    ask("merge-base", before || (merge ? `${base}^` : base), head),
  ]);
  if (answer.headRefOid && answer.headRefOid !== diff) {
    throw noVerdict(
      "fetch-failed",
      `The remote's ${asked} is not at the commit that gh names.`,
      `If it was just pushed to, start again. ${byHand}`,
    );
  }
  if (!parent) {
    throw badInput(
      "no-merge-base",
      `${asked} and ${answer.baseRefName} have no common ancestor here.`,
      "In a shallow clone, run git fetch --unshallow first.",
    );
  }
  return { parent, diff, text: textOf(answer) };
}

/** The user's own address of the repository, which is the one that their keys work for. */
async function remoteFor(root: string, site: string | undefined, wasGiven: boolean): Promise<string> {
  const settings = await readConfig(root, "^remote\\..*\\.url$");
  const isOrigin = (setting: string): number => Number(setting.startsWith("remote.origin."));
  const urls = settings
    .sort((a, b) => isOrigin(b) - isOrigin(a))
    .map((setting) => setting.slice(setting.indexOf("=") + 1));
  const nameOf = (url: string = ""): string | undefined =>
    /[^/:]+\/[^/]+?(?=(\.git)?\/?$)/.exec(url.toLowerCase())?.[0];
  // A fork's clone may have no remote for the repository that a given address names. A mirror on disk has no such name.
  const isElsewhere = wasGiven && urls.some((url) => /^(?!file:)[^/]{2,}:/.test(url));
  return urls.find((url) => nameOf(url) === nameOf(site)) ?? (isElsewhere ? site : urls[0]) ?? site ?? "origin";
}

/** With the user's settings for credentials and addresses, and no write to their repository. */
async function fetchInto(privateRepo: PrivateRepository, remote: string, refspecs: string[]): Promise<void> {
  const { root } = privateRepo.repository;
  const settings = await gitLine(root, ["rev-parse", "--path-format=absolute", "--git-path", "config"]);
  // An `includeIf` for the user's folder does not match ours, so the files that only they read are included by name.
  const filesRead = async (options?: GitOptions): Promise<string[]> =>
    (await gitList(root, ["config", "-z", "--list", "--show-origin", "--name-only"], options)).flatMap((entry) =>
      entry.startsWith("file:") ? resolve(root, entry.slice("file:".length)) : [],
    );
  const ours = await filesRead(privateRepo.own({ config: [`include.path=${settings}`] }));
  const files = new Set([...(await filesRead()).filter((file) => !ours.includes(file)), settings]);
  await git(
    root,
    ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-maintenance", "--", remote, ...refspecs],
    privateRepo.own({
      config: [...files].map((file) => `include.path=${file}`),
      abort: AbortSignal.timeout(LIMIT_MS.fetch),
    }),
  );
}
