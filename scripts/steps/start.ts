// Stages 1 and 2: resolves the diff and the test command, has the worker build both trees and run the baseline, and
// prints the brief.

import { join } from "node:path";
import { writeFile } from "../base/files.ts";
import { hashFiles } from "../base/hash.ts";
import { masked } from "../base/secrets.ts";
import { Stop } from "../base/stop.ts";
import { readBrief, withCoverage } from "../evidence/brief/index.ts";
import { readPatch } from "../git/diff.ts";
import { gatherHints } from "../git/hints.ts";
import { PrivateRepository } from "../git/private-repository.ts";
import { openRepository } from "../git/repository.ts";
import type { FileDiff } from "../model/change.ts";
import type { Baseline, Outline, Repository, ReviewedFile, Started } from "../model/review.ts";
import { renderDryRun, renderStart, START_LIMIT } from "../render/start.ts";
import { keepLog } from "../store/baseline-cache.ts";
import { createFolder, openStarted, removeFolder, treeFolder, withTrees } from "../store/folder.ts";
import { store } from "../store/state.ts";
import { deadlineOf } from "../worker/await.ts";
import { closeReview } from "../worker/close.ts";
import { expectBaseline, requireBaseline } from "./baseline-gate.ts";
import { type Request, resolveRequest, type StartOptions } from "./start/request.ts";
import { sweep } from "./start/sweep.ts";
import type { Output } from "./step.ts";

const BASELINE_WAIT_SECONDS = 19;

export async function start(asked: string | undefined, options: StartOptions): Promise<Output> {
  const repository = await openRepository(process.cwd());
  const folder = createFolder(repository.root);
  try {
    if (!options.dryRun) expectBaseline(folder);
    const privateRepo = new PrivateRepository(repository, folder);
    await privateRepo.create(folder);
    const request = await resolveRequest(privateRepo, asked, options);
    if (options.dryRun) {
      removeFolder(folder);
      return {
        json: { ...summary(request), review: null, baseline: "skipped", notes: request.notes },
        text: renderDryRun(request),
      };
    }
    await sweep();
    store(folder, "outline", outlineOf(repository, request, options));
    return await brief(openStarted(folder), privateRepo, request, options);
  } catch (error) {
    const stop = error instanceof Stop ? withLogKept(error, repository.root) : error;
    await closeReview(folder);
    throw stop;
  }
}

function outlineOf(repository: Repository, request: Request, options: StartOptions): Outline {
  const { target, paths, files, outside, command } = request;
  return {
    repository,
    target: target.name,
    commits: { parent: target.parent, diff: target.diff },
    committed: target.committed,
    paths,
    files: files.map(reviewed),
    outside,
    requestNotes: request.notes,
    test: { command: command.command, cwd: command.cwd, source: command.source },
    setup: options.setup,
    timeoutSeconds: options.timeout,
    allowRed: Boolean(options.allowRedBaseline),
    // What `--setup` installs is not known beforehand, so such a baseline is never reused.
    cache: options.cache && !options.setup,
    hashes: hashFiles(
      repository.root,
      files.map((file) => file.path),
    ),
  };
}

function reviewed({ hunks, ...file }: FileDiff): ReviewedFile {
  return {
    ...file,
    spans: hunks.map((hunk) => ({
      parent: [hunk.parentLine, hunk.removed.length],
      diff: [hunk.diffLine, hunk.added.length],
    })),
  };
}

/** The brief is read from git's objects, so it needs neither the trees nor the baseline, which come meanwhile. */
async function brief(
  started: Started,
  privateRepo: PrivateRepository,
  request: Request,
  options: StartOptions,
): Promise<Output> {
  const { folder, commits } = started;
  const { files, target } = request;
  const waiting = baselineOrPending(started, options);
  const reading = Promise.all([
    readBrief(privateRepo, commits, files, () => waiting.then(() => withTrees(started)?.runners ?? [])),
    gatherHints(started.repo, target, folder),
    readPatch(privateRepo, target, files, 3),
  ]);
  await Promise.allSettled([reading, waiting]);
  const [baseline, [found, hints, patch]] = await Promise.all([waiting, reading]);
  const built = withTrees(started);
  const view = {
    review: started,
    trees: { parent: treeFolder(started, "parent"), diff: treeFolder(started, "diff") },
    runners: built?.runners,
    baseline,
    hints,
    brief: withCoverage(found, baseline?.coverage),
    notes: [...request.notes, ...(built?.notes ?? []), ...(baseline?.notes ?? [])],
  };
  const { text, whole } = renderStart(masked(view));
  writeFile(join(folder, "diff.patch"), patch);
  writeFile(join(folder, "brief.md"), whole);
  const json = {
    review: folder,
    ...summary(request),
    runners: view.runners ?? [],
    trees: view.trees,
    treesBuilt: built !== undefined,
    baseline: baseline?.status ?? "pending",
    baselineCached: baseline?.cached ?? false,
    hints,
    brief: { ...view.brief, patches: undefined },
    notes: view.notes,
  };
  return { json, text, limit: START_LIMIT };
}

function baselineOrPending(review: Started, options: StartOptions): Promise<Baseline | undefined> {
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
