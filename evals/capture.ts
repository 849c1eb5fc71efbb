// Records the artefacts after a turn, since the next turn may discard them.

import { existsSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { readBytes, readText } from "../scripts/base/read.ts";
import { badInput, noVerdict } from "../scripts/base/stop.ts";
import { hasReviewName } from "../scripts/store/folder.ts";
import { load } from "../scripts/store/state.ts";
import { readTree, writeTree } from "./files.ts";
import { catchesOf } from "./grade/claims.ts";
import { atCommit, keepManifests, laterCommits } from "./mine/copy.ts";
import { type Ended, execute } from "./process.ts";
import { stateOf } from "./repository-state.ts";
import {
  type Answer,
  agentTemp,
  type Capture,
  type CapturedReview,
  type Conditions,
  capturesOf,
  handInFolder,
  type Run,
  storeJson,
} from "./run.ts";
import { waitedSeconds } from "./waiting.ts";

/** Captures the first turn that has no capture yet. The load is only known of one that has just ended. */
export async function capture(run: Run, answer: Answer, hasJustEnded: boolean = true): Promise<void> {
  const turn = capturesOf(run).length;
  if (turn === run.scenario.turns.length)
    throw badInput("no-turn", "Every turn of this run is captured already.", `Next: grade ${run.folder}`);
  const folders = openReviews(run);
  const hasReport = !run.skill || folders.some((folder) => existsSync(join(folder, "report.md")));
  const conditions: Conditions = {
    load: hasJustEnded ? loadavg()[0] : undefined,
    waitedSeconds: waitedSeconds(run, folders),
    noReport: run.findingsOnly && (!hasReport || !answer.reply.trim() || Boolean(answer.error)),
  };
  const state = await stateOf(run.repo);
  const added = Object.keys(state.files).filter((path) => !(path in run.before.files));
  const reviews: CapturedReview[] = [];
  for (const folder of folders) reviews.push(await captureReview(run, folder));
  const captured: Capture = {
    ...answer,
    ...conditions,
    reviews,
    state,
    added: Object.fromEntries(added.map((path) => [path, readText(join(run.repo, path)) ?? ""])),
    handedIn: existsSync(handInFolder(run)) ? readTree(handInFolder(run)) : {},
  };
  storeJson(run.folder, `turn-${turn + 1}`, captured);
  // No later turn will ask the agent to.
  if (run.findingsOnly && run.skill) for (const { folder } of captured.reviews) await step(run, "discard", folder);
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

async function captureReview(run: Run, folder: string): Promise<CapturedReview> {
  const review: CapturedReview = {
    folder,
    results: load(folder, "results"),
    history: load(folder, "history"),
    markdown: readText(join(folder, "report.md")),
  };
  if (!run.skill || !review.results) return review;
  // The steps below write these two, and the agent must not get the credit for that.
  return restoring([join(folder, "report.md"), join(folder, "history.json")], async () => {
    const { code, stdout } = await step(run, "report", folder, "--wait", "--json");
    if (code !== 0) return review;
    const reported = { ...review, report: JSON.parse(stdout), msBySource: load(folder, "leads")?.msBySource };
    const hasBareLead = catchesOf(reported).some((each) => !each.test);
    if (hasBareLead && run.scenario.fixture.git) return { ...reported, mendedAt: await mendedLater(run, folder) };
    return hasBareLead ? { ...reported, mended: await mendedByFix(run, folder) } : reported;
  });
}

/** A lead has no test file that the grader could run, so the skill runs it again on the hidden fix. */
async function mendedByFix(run: Run, folder: string): Promise<string[]> {
  const { diff, fixed } = run.trees;
  if (!fixed) return [];
  const paths = Object.keys({ ...diff, ...fixed }).filter((path) => diff[path] !== fixed[path]);
  return restoring(
    paths.map((path) => join(run.repo, path)),
    async () => {
      writeTree(run.repo, fixed, diff);
      const { code, stdout, stderr } = await step(run, "recheck", folder, "--wait", "--json");
      if (code !== 0)
        throw noVerdict(
          "no-recheck",
          `recheck failed on the hidden fix: ${stdout}${stderr}`,
          "Capture the turn again.",
        );
      return fixedIn(folder);
    },
  );
}

/** A later commit on which `recheck` cannot run confirms nothing. */
async function mendedLater(run: Run, folder: string): Promise<Record<string, string[]>> {
  const outline = join(folder, "outline.json");
  const mended: Record<string, string[]> = {};
  await restoring([outline], async () => {
    // `recheck` would run the whole suite too, which says nothing here.
    writeFileSync(outline, JSON.stringify({ ...load(folder, "outline"), suite: undefined }));
    for (const commit of laterCommits(run.scenario)) {
      const { code, stdout } = await atCommit(run, commit, async () => {
        await keepManifests(run);
        return step(run, "recheck", folder, "--wait", "--json");
      });
      if (code !== 0) console.error(`recheck could not run at ${commit}: ${stdout}`);
      mended[commit] = code === 0 ? fixedIn(folder) : [];
      if (code === 0 && mended[commit].length === load(folder, "history")?.catches.length) break;
    }
  });
  return mended;
}

const fixedIn = (folder: string): string[] =>
  (load(folder, "history")?.catches ?? []).filter(({ state }) => state === "fixed").map(({ name }) => name);

const step = ({ skill = "", repo }: Run, ...args: string[]): Promise<Ended> =>
  execute([process.execPath, join(skill, "scripts/jit.mjs"), ...args], { cwd: repo });

async function restoring<T>(paths: string[], work: () => Promise<T>): Promise<T> {
  const kept = paths.map((path) => [path, readBytes(path)] as const);
  try {
    return await work();
  } finally {
    for (const [path, bytes] of kept) bytes ? writeFileSync(path, bytes) : rmSync(path, { force: true });
  }
}
