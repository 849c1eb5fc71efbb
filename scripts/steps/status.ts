// Shows each catch's state and history, after downgrading those whose files have changed. It runs nothing.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { hashFiles } from "../base/hash.ts";
import { masked } from "../base/secrets.ts";
import { clip, count, oneLine, stepCommand } from "../base/text.ts";
import { openRepository } from "../git/repository.ts";
import { type History, NO_HISTORY, watchedFiles, withDowngrades } from "../model/history.ts";
import { redRemedy } from "../model/red-baseline.ts";
import type { Started } from "../model/review.ts";
import { listFolders, openStarted } from "../store/folder.ts";
import { load, store } from "../store/state.ts";
import { BACKGROUND, type Job, queued } from "../worker/job.ts";
import { lockHolder, tryLock } from "../worker/lock.ts";
import type { Output } from "./step.ts";

const EVENTS_SHOWN = 20;

export async function status(path: string | undefined): Promise<Output> {
  if (path === undefined) return openReviews();
  const review = openStarted(path);
  return statusOutput(review, currentHistory(review));
}

/** The history with any downgrades that are due. They are stored unless a worker has the review. */
export function currentHistory(review: Started): History {
  const stored = (): History => load(review.folder, "history") ?? NO_HISTORY;
  const downgraded = (history: History): History =>
    withDowngrades(history, hashFiles(review.repo, watchedFiles(history)));
  const before = stored();
  const after = downgraded(before);
  const lock = after === before ? undefined : tryLock(review.folder, "status");
  if (!lock) return after;
  try {
    const history = downgraded(stored());
    store(review.folder, "history", history);
    return history;
  } finally {
    lock.release();
  }
}

export function statusOutput(review: Started, history: History, notes: string[] = []): Output {
  const { folder } = review;
  const { catches, events } = masked(history);
  const findings = catches.map(({ name, state }) => ({ name, state }));
  const running = (lockHolder(folder) && runningJob(queued(folder))) ?? null;
  const parentRun = load(folder, "baseline");
  const baseline = parentRun?.status ?? "pending";
  const verified = existsSync(join(folder, "results.json"));
  const next = !verified ? "verify" : findings.some(({ state }) => state === "needs_review") ? "recheck" : "report";
  const lines = [
    `Review ${folder}: baseline ${baseline}, ${verified ? count(findings.length, "catching test") : "not verified yet"}${running ? `, ${running} running` : ""}`,
    ...findings.map(({ name, state }) => `${state.padEnd(13)}${name}`),
    ...(events.length ? [events.length > EVENTS_SHOWN ? `History (the last ${EVENTS_SHOWN}):` : "History:"] : []),
    ...events
      .slice(-EVENTS_SHOWN)
      .map(({ at, name, type, detail }) => clip(`  ${at.slice(0, 19)}Z ${type} ${name}: ${oneLine(detail)}`, 260)),
    ...notes.map((note) => `Note: ${oneLine(note)}`),
    `Next: ${redRemedy(parentRun, review) ?? stepCommand(next, folder)}`,
  ];
  return { json: { review: folder, baseline, running, findings, events, notes }, text: lines.join("\n") };
}

function runningJob(jobs: Job[]): string | undefined {
  const kinds = jobs.map(({ kind }) => kind);
  return kinds.find((kind) => !BACKGROUND.includes(kind)) ?? BACKGROUND.find((kind) => kinds.includes(kind));
}

async function openReviews(): Promise<Output> {
  const { root } = await openRepository(process.cwd());
  const reviews = listFolders().flatMap((folder) => {
    const marker = load(folder, "review");
    return marker?.repo === root
      ? [{ review: folder, created: marker.created, target: load(folder, "outline")?.target ?? null }]
      : [];
  });
  reviews.sort((a, b) => a.created.localeCompare(b.created));
  const lines = [
    `${count(reviews.length, "open review")} of ${root}`,
    ...reviews.map(
      ({ review, created, target }) => `  ${review}  ${target ?? "(did not finish starting)"}  ${created}`,
    ),
    `Next: ${reviews.length ? `${stepCommand("status")} REVIEW, or discard REVIEW` : stepCommand("start")}`,
  ];
  return { json: { reviews, findings: [], events: [] }, text: lines.join("\n") };
}
