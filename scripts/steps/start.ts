// Stages 1 and 2: resolves the diff and the test command, has the worker build both trees and run the baseline, and
// prints the brief.

import { join } from "node:path";
import { writeFile } from "../base/files.ts";
import { masked } from "../base/secrets.ts";
import { LONG_OUTPUT_LIMIT } from "../base/text.ts";
import { readBrief, withCoverage } from "../evidence/brief/index.ts";
import { readPatch } from "../git/diff.ts";
import { gatherHints } from "../git/hints.ts";
import type { PrivateRepository } from "../git/private-repository.ts";
import type { Note } from "../model/note.ts";
import type { Baseline, Started } from "../model/review.ts";
import { wordNotes } from "../render/notes.ts";
import { renderStart } from "../render/start.ts";
import { placeOf, withTrees } from "../store/folder.ts";
import { loadLeads, takeUnshown } from "../store/leads.ts";
import { load, store } from "../store/state.ts";
import { deadlineOf } from "../worker/await.ts";
import { ask, awaitLeads, unlessRunning } from "./ask.ts";
import { refuseKnownRed } from "./baseline-gate.ts";
import { summaryOf, withNewReview } from "./start/open.ts";
import type { Request, StartOptions } from "./start/request.ts";
import type { Output } from "./step.ts";

/** `start` returns by then, with whatever is known. */
const WAIT_SECONDS = 9;
/** Once the brief is ready, the baseline and the leads get this long. */
const LEADS_MS = 3000;

export function start(asked: string | undefined, options: StartOptions): Promise<Output> {
  return withNewReview(asked, options, (review, privateRepo, request) => brief(review, privateRepo, request, options));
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
  store(folder, "neighbour", found.neighbour ?? found.testPath);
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
  const { text, whole, rest } = renderStart(masked(view));
  writeFile(join(folder, "diff.patch"), patch);
  writeFile(join(folder, "brief.md"), whole);
  if (rest) writeFile(join(folder, "rest.md"), rest);
  const json = {
    review: folder,
    leads: view.leads,
    ...summaryOf(request),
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
