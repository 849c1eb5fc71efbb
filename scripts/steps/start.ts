// Stages 1 and 2: resolves the diff and the test command, builds both trees, runs the baseline and prints the brief.

import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { buildBrief, withCoverage } from "../brief/index.ts";
import { isInside, realPath } from "../guard/authority.ts";
import { writeFile } from "../guard/files.ts";
import { masked } from "../render/secrets.ts";
import { renderDryRun, renderStart } from "../render/start.ts";
import type { FileDiff } from "../repo/change.ts";
import { chooseCommand } from "../repo/choose-command.ts";
import type { Candidate } from "../repo/declared-command.ts";
import { readChanges, readPatch } from "../repo/diff.ts";
import { grepWords } from "../repo/grep.ts";
import { gatherHints } from "../repo/hints.ts";
import { openRepository } from "../repo/repository.ts";
import { guardSize } from "../repo/size-guard.ts";
import { Vault } from "../repo/snapshot.ts";
import { resolveTarget, type Target } from "../repo/target.ts";
import { cachedBaseline, keepLog } from "../review/baseline-cache.ts";
import { createFolder, openReview, type Review, removeFolder } from "../review/folder.ts";
import { type Baseline, store } from "../review/state.ts";
import { badInput, Stop } from "../stop.ts";
import { deadlineOf } from "../worker/await.ts";
import { closeReview } from "../worker/close.ts";
import { requireBaseline } from "./baseline-gate.ts";
import { settleScope } from "./start/scope.ts";
import { sweep } from "./start/sweep.ts";
import type { Output, Waiting } from "./step.ts";

const BASELINE_WAIT_SECONDS = 19;

export interface StartOptions extends Waiting {
  path?: string[];
  testCommand?: string;
  setup?: string;
  confirmLarge?: boolean;
  allowRedBaseline?: boolean;
  timeout?: number;
  cache: boolean;
  dryRun?: boolean;
}

/** What was asked for, resolved. */
export interface Request {
  target: Target;
  paths: string[];
  files: FileDiff[];
  outside: string[];
  command: Candidate;
}

export async function start(asked: string | undefined, options: StartOptions): Promise<Output> {
  const repository = await openRepository(process.cwd());
  const { folder, id } = createFolder(repository.root);
  try {
    const vault = new Vault(repository, folder);
    await vault.create(folder);
    const request = await resolveRequest(vault, asked, options);
    if (options.dryRun) {
      removeFolder(folder);
      return { json: { ...summary(request), review: null, baseline: "skipped" }, text: renderDryRun(request) };
    }
    await sweep();
    const { scope, tracked } = await settleScope(vault, { folder, id }, request, options);
    const cached = scope.baselineKey && cachedBaseline(scope.baselineKey);
    if (cached) store(folder, "baseline", cached);
    store(folder, "scope", scope);
    return await brief(openReview(folder), vault, request, tracked, options);
  } catch (error) {
    const stop = error instanceof Stop ? withLogKept(error, repository.root) : error;
    await closeReview(folder);
    throw stop;
  }
}

async function resolveRequest(vault: Vault, asked: string | undefined, options: StartOptions): Promise<Request> {
  const { root } = vault.repository;
  const paths = (options.path ?? []).map((path) => fromRoot(root, path));
  const target = await resolveTarget(vault, asked, paths);
  const { files, outside } = await readChanges(vault, target, paths);
  if (files.length === 0) {
    const under = paths.length ? ` under ${paths.join(", ")}` : "";
    const what = asked === undefined ? "There are no staged or unstaged changes" : `${target.name} has no changes`;
    const hint = outside.length
      ? `Give a --path that holds a changed file, such as ${outside[0]}.`
      : "Name another target: staged, unstaged, working, a commit such as HEAD, or a range such as main..HEAD.";
    throw badInput("empty-diff", `${what}${under}, so there is nothing to review.`, hint);
  }
  const command = chooseCommand(
    root,
    files.map((file) => file.path),
    options.testCommand,
  );
  if (!options.confirmLarge) guardSize(files);
  return { target, paths, files, outside, command };
}

/** As in git, a path is taken from the current folder. One that exists only from the root, as offered splits do, is too. */
function fromRoot(root: string, path: string): string {
  const here = resolve(realPath(process.cwd()), path);
  const full = existsSync(here) ? here : resolve(root, path);
  const inside = isInside(root, full) ? full : realPath(full);
  if (!isInside(root, inside))
    throw badInput("path-outside", `--path ${path} is outside the repository.`, `Give a path inside ${root}.`);
  return relative(root, inside).replaceAll("\\", "/");
}

async function brief(
  review: Review,
  vault: Vault,
  request: Request,
  tracked: string[],
  options: StartOptions,
): Promise<Output> {
  const { folder, trees, runners } = review;
  const { files, target } = request;
  const grep = (words: string[]): ReturnType<typeof grepWords> => grepWords(trees.diff.path, words);
  // The baseline runs in the worker meanwhile.
  const reading = Promise.all([
    buildBrief({ trees: { parent: trees.parent.path, diff: trees.diff.path }, files, tracked, runners, grep }),
    gatherHints(review.repo, target, folder),
    readPatch(vault, target, files, 3),
  ]);
  const waiting = baselineOrPending(review, options);
  await Promise.allSettled([reading, waiting]);
  const [baseline, [found, hints, patch]] = await Promise.all([waiting, reading]);
  const view = { review, baseline, hints, patch, brief: withCoverage(found, baseline?.coverage) };
  const { text, whole } = renderStart(masked(view));
  writeFile(join(folder, "diff.patch"), patch);
  writeFile(join(folder, "brief.md"), whole);
  const json = {
    review: folder,
    ...summary(request),
    runners,
    trees: { parent: trees.parent.path, diff: trees.diff.path },
    baseline: baseline?.status ?? "pending",
    baselineCached: baseline?.cached ?? false,
    hints,
    brief: view.brief,
    notes: [...review.notes, ...(baseline?.notes ?? [])],
  };
  return { json, text };
}

function baselineOrPending(review: Review, options: StartOptions): Promise<Baseline | undefined> {
  return requireBaseline(review, deadlineOf(options, BASELINE_WAIT_SECONDS)).catch((error: unknown) => {
    if (error instanceof Stop && error.kind === "stillRunning") return undefined;
    throw error;
  });
}

function summary({ target, files, command }: Request): object {
  return {
    target: target.name,
    testCommand: command.command,
    testCommandSource: command.source,
    files: files.map((file) => file.path),
    changes: files.map(({ hunks, ...file }) => file),
  };
}

/** A start that fails leaves no review, but its message may point at a log. */
function withLogKept(stop: Stop, repo: string): Stop {
  const { log, hint } = stop.detail;
  if (typeof log !== "string") return stop;
  const kept = keepLog(log, repo);
  return new Stop(stop.kind, {
    ...stop.detail,
    log: kept,
    hint: hint.replace(log, () => kept ?? "not kept; no cache folder is writable"),
  });
}
