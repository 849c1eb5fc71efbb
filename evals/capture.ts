// Records the artefacts after a turn, since the next turn may discard them.

import { existsSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readBytes, readText } from "../scripts/base/read.ts";
import { badInput } from "../scripts/base/stop.ts";
import { hasReviewName } from "../scripts/store/folder.ts";
import { load } from "../scripts/store/state.ts";
import { readTree } from "./files.ts";
import { execute } from "./process.ts";
import { stateOf } from "./repository-state.ts";
import {
  type Answer,
  agentTemp,
  type Capture,
  type CapturedReview,
  capturesOf,
  handInFolder,
  type Run,
  storeJson,
} from "./run.ts";

/** Captures the first turn that has no capture yet. */
export async function capture(run: Run, answer: Answer): Promise<void> {
  const turn = capturesOf(run).length;
  if (turn === run.scenario.turns.length)
    throw badInput("no-turn", "Every turn of this run is captured already.", `Next: grade ${run.folder}`);
  const state = await stateOf(run.repo);
  const added = Object.keys(state.files).filter((path) => !(path in run.before.files));
  const captured: Capture = {
    ...answer,
    reviews: await Promise.all(openReviews(run).map((folder) => captureReview(run, folder))),
    state,
    added: Object.fromEntries(added.map((path) => [path, readText(join(run.repo, path)) ?? ""])),
    handedIn: existsSync(handInFolder(run)) ? readTree(handInFolder(run)) : {},
  };
  storeJson(run.folder, `turn-${turn + 1}`, captured);
}

/** An agent that is driven by hand has the ordinary temp folder, which other runs share. */
export function openReviews(run: Run): string[] {
  const places = [agentTemp(run), tmpdir(), "/tmp"].filter(existsSync).map((place) => realpathSync(place));
  return [...new Set(places)]
    .flatMap((place) => readdirSync(place).map((name) => join(place, name)))
    .filter((folder) => hasReviewName(folder) && repoOf(folder) === run.repo);
}

function repoOf(folder: string): string | undefined {
  try {
    return load(folder, "review")?.repo;
  } catch {
    // It is another user's.
    return undefined;
  }
}

async function captureReview({ skill, repo }: Run, folder: string): Promise<CapturedReview> {
  const review: CapturedReview = {
    folder,
    results: load(folder, "results"),
    history: load(folder, "history"),
    markdown: readText(join(folder, "report.md")),
  };
  if (!skill || !review.results) return review;
  // `report` writes these two, and the agent must not get the credit for that.
  const kept = ["report.md", "history.json"].map(
    (name) => [join(folder, name), readBytes(join(folder, name))] as const,
  );
  const command = [process.execPath, join(skill, "scripts/jit.mjs"), "report", folder, "--json"];
  const { code, stdout } = await execute(command, { cwd: repo });
  for (const [path, bytes] of kept) bytes ? writeFileSync(path, bytes) : rmSync(path, { force: true });
  return code === 0 ? { ...review, report: JSON.parse(stdout) } : review;
}
