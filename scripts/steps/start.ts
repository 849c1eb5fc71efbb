// Stages 1 and 2: resolves the diff and the test command, has the worker build both trees and run the baseline, and
// prints the brief.

import { join } from "node:path";
import { writeFile } from "../base/files.ts";
import { hashFiles } from "../base/hash.ts";
import { masked } from "../base/secrets.ts";
import { Stop } from "../base/stop.ts";
import { LONG_OUTPUT_LIMIT } from "../base/text.ts";
import { findBuildCommand } from "../command/declared-command.ts";
import { readBrief, withCoverage } from "../evidence/brief/index.ts";
import { readPatch } from "../git/diff.ts";
import { gatherHints } from "../git/hints.ts";
import { PrivateRepository } from "../git/private-repository.ts";
import { currentBranch, openRepository } from "../git/repository.ts";
import type { FileDiff } from "../model/change.ts";
import type { Note } from "../model/note.ts";
import type { Baseline, Outline, Repository, ReviewedFile, Started } from "../model/review.ts";
import { wordNotes } from "../render/notes.ts";
import { renderDryRun, renderStart } from "../render/start.ts";
import { sandboxOf } from "../runs/surroundings.ts";
import { keepLog } from "../store/cache.ts";
import { createFolder, openStarted, placeOf, removeFolder, withTrees } from "../store/folder.ts";
import { loadLeads, takeUnshown } from "../store/leads.ts";
import { load, store } from "../store/state.ts";
import { deadlineOf, startWorker } from "../worker/await.ts";
import { closeReview } from "../worker/close.ts";
import { BACKGROUND, enqueue, jobOf } from "../worker/job.ts";
import { ask, awaitLeads, unlessRunning } from "./ask.ts";
import { refuseKnownRed } from "./baseline-gate.ts";
import { type Request, resolveRequest, type StartOptions } from "./start/request.ts";
import { sweep } from "./start/sweep.ts";
import type { Output } from "./step.ts";

/** `start` returns by then, with whatever is known. */
const WAIT_SECONDS = 9;
/** Once the brief is ready, the baseline and the leads get this long. */
const LEADS_MS = 3000;

export async function start(asked: string | undefined, options: StartOptions): Promise<Output> {
  const repository = await openRepository(process.cwd());
  const folder = createFolder(repository.root);
  try {
    if (!options.dryRun) startWorker(folder);
    const privateRepo = new PrivateRepository(repository, folder);
    await privateRepo.create(folder);
    const request = await resolveRequest(privateRepo, asked, options);
    if (options.dryRun) {
      removeFolder(folder);
      const notes = wordNotes(request.notes);
      return {
        json: { ...summary(request), review: null, baseline: "skipped", notes },
        text: renderDryRun({ ...request, notes }),
      };
    }
    await sweep();
    if (!options.network) sandboxOf({ noNetwork: true });
    const outline = outlineOf(repository, request, options, await currentBranch(repository.root));
    for (const kind of BACKGROUND) enqueue(folder, jobOf(kind, {}));
    store(folder, "outline", outline);
    return await brief(openStarted(folder), privateRepo, request, options);
  } catch (error) {
    const stop = error instanceof Stop ? withLogKept(error, repository.root) : error;
    await closeReview(folder);
    throw stop;
  }
}

function outlineOf(repository: Repository, request: Request, options: StartOptions, branch: string): Outline {
  const { target, paths, files, outside, command } = request;
  const build = findBuildCommand(
    repository.root,
    files.map((file) => file.path),
  );
  return {
    repository,
    target: target.name,
    base: target.base,
    commits: { parent: target.parent, diff: target.diff },
    committed: target.committed,
    heads: target.committed ? undefined : { parent: target.history ? target.parent : target.head, diff: target.head },
    branch: !target.committed || target.diff === target.head ? branch : undefined,
    currentBranch: branch,
    paths,
    files: files.map(reviewed),
    outside,
    requestNotes: request.notes,
    test: { command: command.command, cwd: command.cwd, source: command.source },
    build: build && { shell: build.command, cwd: build.cwd },
    setup: options.setup,
    env: options.env,
    sharesServices: request.sharesServices,
    noSandbox: !options.sandbox,
    noNetwork: !options.network,
    suite: options.suite ? (options.wholeSuite ? "whole" : "auto") : undefined,
    replaySeconds: options.replaySeconds,
    remembers: options.cache,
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
  let latest = deadlineOf(options, WAIT_SECONDS);
  const waiting = firstResults(started, () => latest);
  const runners = async (): Promise<string[]> => {
    if (!options.wait) latest = Math.min(latest, performance.now() + LEADS_MS);
    return waiting.then(() => withTrees(started)?.runners ?? []);
  };
  const reading = Promise.all([
    readBrief(privateRepo, commits, files, runners),
    gatherHints(started.repo, target, started.currentBranch ?? "", folder),
    readPatch(privateRepo, target, files, 3),
  ]);
  await Promise.allSettled([reading, waiting]);
  const [baseline, [found, hints, patch]] = await Promise.all([waiting, reading]);
  if (options.request) hints.unshift({ source: "request", text: options.request });
  store(folder, "hints", hints);
  const built = withTrees(started);
  const search = loadLeads(folder);
  const slow: Note[] =
    baseline && built?.runners.length === 0 ? [{ code: "fallback-slow", baselineMs: baseline.ms }] : [];
  const view = {
    leads: takeUnshown(folder),
    search,
    review: started,
    trees: { parent: placeOf(started, "parent").path, diff: placeOf(started, "diff").path },
    runners: built?.runners,
    baseline,
    hints,
    brief: withCoverage(found, baseline?.coverage),
    notes: wordNotes(
      [started.requestNotes, built?.notes, baseline?.notes, search.notes, slow].flatMap((notes) => notes ?? []),
    ),
  };
  const { text, whole } = renderStart(masked(view));
  writeFile(join(folder, "diff.patch"), patch);
  writeFile(join(folder, "brief.md"), whole);
  const json = {
    review: folder,
    leads: view.leads,
    ...summary(request),
    runners: view.runners ?? [],
    trees: view.trees,
    treesBuilt: built !== undefined,
    baseline: baseline?.status ?? "pending",
    baselineCached: baseline?.cached ?? false,
    hints,
    brief: { ...view.brief, patches: undefined, realCalls: search.realCalls ?? [] },
    notes: view.notes,
  };
  return { json, text, limit: LONG_OUTPUT_LIMIT };
}

/** Waits a short while for the leads and the baseline, and gives the baseline unless it is still pending. */
async function firstResults(review: Started, latest: () => number): Promise<Baseline | undefined> {
  const { folder } = review;
  const isOver = (): boolean => performance.now() > latest();
  const sooner = (): Baseline | undefined => load(folder, "baseline");
  while (!sooner() && !isOver())
    await unlessRunning(ask(folder, "baseline", {}, Math.min(latest(), performance.now() + LEADS_MS), { sooner }));
  refuseKnownRed(review);
  await awaitLeads(review, "all", Infinity, isOver);
  return sooner();
}

function summary({ target, files, command }: Request): object {
  return {
    target: target.name,
    base: target.base,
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
