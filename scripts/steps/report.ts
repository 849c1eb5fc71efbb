// Stage 9: prints the report in one of its formats. It posts nothing.

import { join } from "node:path";
import { attempt } from "../base/disk.ts";
import { replaceFile } from "../base/files.ts";
import { masked } from "../base/secrets.ts";
import { EXIT } from "../base/stop.ts";
import { LONG_OUTPUT_LIMIT, OUTPUT_LIMIT } from "../base/text.ts";
import { gateOf } from "../model/answer.ts";
import type { Judgement } from "../model/gate.ts";
import { NO_HISTORY } from "../model/history.ts";
import { currentLeads, type Leads } from "../model/lead.ts";
import type { Report } from "../model/report-schema.ts";
import type { Review, ReviewedFile, Started } from "../model/review.ts";
import { isCatch } from "../model/verdict.ts";
import { renderActions } from "../render/actions.ts";
import { renderGithub } from "../render/github.ts";
import { renderMarkdown, renderMarkdownWithin } from "../render/markdown.ts";
import { renderSarif } from "../render/sarif.ts";
import { openReview, openStarted } from "../store/folder.ts";
import { readGiven } from "../store/inputs.ts";
import { loadLeads } from "../store/leads.ts";
import { verifiedTests } from "../store/verified.ts";
import { deadlineOf } from "../worker/await.ts";
import { ask, awaitLeads, awaitProofs, unlessRunning } from "./ask.ts";
import { requireBaseline } from "./baseline-gate.ts";
import { buildReport } from "./report/build.ts";
import { findingsOf } from "./report/findings.ts";
import type { Output, Waiting } from "./step.ts";

/** How long a report waits for what cannot change its verdict. */
const GRACE_MS = 3000;
/** An agent that is told of an unfinished suite calls again, which costs it more than this wait. */
const SUITE_GRACE_MS = 30_000;
/** A suite that is quicker than this is worth its run when a safe answer lacks nothing else. */
const LAST_SUITE_MS = 300_000;

export interface ReportOptions extends Waiting {
  judgements?: string;
  json?: boolean;
  allowRedBaseline?: boolean;
  format?: "markdown" | "json" | "sarif" | "github" | "actions";
  failOn?: "bug" | "catch";
}

export async function report(path: string, options: ReportOptions): Promise<Output> {
  const { format = "markdown", failOn } = options;
  const started = openStarted(path);
  const { folder } = started;
  if (options.judgements) replaceFile(join(folder, "judgements.yaml"), readGiven("--judgements", options.judgements));
  const deadline = deadlineOf(options);
  await awaitProofs(started, deadline);
  const review = openReview(path);
  // Bad input shows before the wait for the suite.
  findingsOf(review, verifiedTests(review), NO_HISTORY);
  const baseline = await requireBaseline(review, deadline, options.allowRedBaseline);
  // A program needs every lead. A reader who has a proven bug need not wait for a test that hangs.
  const isForReader = format === "markdown" && !failOn && !options.wait && !options.json;
  await awaitLeads(review, "all", deadline, isForReader ? enoughWithBug(review, deadline) : undefined);
  if (failOn && review.suite && !baseline.obstacle && !loadLeads(folder).suite)
    await ask(folder, "suite", {}, deadline);
  await awaitLastRuns(review, deadline, isForReader);
  const { data, file } = writeReport(review);
  const exit = EXIT[failOn ? gateOf(data.answer, failOn) : "done"];
  // Once it is judged, the agent passes the report on, and would fetch whatever was cut.
  const limit = data.findings.some(({ judgement }) => judgement !== "unjudged") ? LONG_OUTPUT_LIMIT : OUTPUT_LIMIT;
  if (format === "markdown") return { json: data, text: renderMarkdownWithin(data, limit - 1, file), limit, exit };
  return { ...forPrograms(data, format, review.files), exit };
}

export function forPrograms(data: Report, format: NonNullable<ReportOptions["format"]>, files: ReviewedFile[]): Output {
  if (format === "actions") return { json: data, text: renderActions(data, files), limit: Infinity };
  const json = format === "sarif" ? renderSarif(data, files) : format === "github" ? renderGithub(data, files) : data;
  return { json, text: "", verbatim: true };
}

/** A probe's last rounds may still show a bug, so only a proven one spares the wait. Causes and mutants change no verdict. */
async function awaitLastRuns(review: Review, deadline: number, isForReader: boolean): Promise<void> {
  if (judged(review, "bug").length === 0) await awaitProofs(review, deadline, "done", ["probe"]);
  const soon = performance.now() + GRACE_MS;
  const grace = deadline === Infinity ? deadline : soon;
  await unlessRunning(awaitProofs(review, isForReader ? soon : grace, "done", ["probe"]));
  await unlessRunning(awaitProofs(review, grace, "done", ["verify"]));
}

function writeReport(review: Review): { data: Report; file: string } {
  const data = masked(buildReport(review));
  const file = join(review.folder, "report.md");
  replaceFile(file, `${renderMarkdown(data)}\n`);
  return { data, file };
}

/** The names of the catches with this judgement. */
export function judged(started: Started, as: Judgement): string[] {
  const review = openReview(started.folder);
  const tests = verifiedTests(review);
  // Judgements that no longer fit the plan are for `report` to refuse.
  const findings = attempt(() => findingsOf(review, tests, NO_HISTORY));
  if (!findings) return tests.filter(({ result }) => as === "unjudged" && isCatch(result)).map(({ name }) => name);
  return findings
    .flatMap(({ catches }) => catches)
    .filter(({ judgement }) => judgement === as)
    .map(({ name }) => name);
}

/**
 * Once a bug is proven, no further lead can make the change safe. Only a red test that is being rerun is worth a long wait,
 * and replay and interfaces, which seldom add to it, are worth hardly any.
 */
function enoughWithBug(review: Review, deadline: number): (sofar: Leads) => boolean {
  let end = Math.min(performance.now() + SUITE_GRACE_MS, deadline - GRACE_MS);
  const hasBug = judged(review, "bug").length > 0;
  return ({ leads, suite }) => {
    if (suite) end = Math.min(end, performance.now() + GRACE_MS);
    const isRerunning = currentLeads(leads).some(({ kind, result }) => kind === "suite" && !result);
    return hasBug && performance.now() > end && !isRerunning;
  };
}

/** Whether all that the report needs is there by the deadline, which is soon unless one is given. */
export async function awaitReport(started: Started, deadline: number = performance.now() + GRACE_MS): Promise<boolean> {
  const review = openReview(started.folder);
  const willDo = enoughWithBug(review, deadline);
  const ready = async (): Promise<true> => {
    await awaitProofs(review, deadline);
    const baseline = await requireBaseline(review, deadline);
    await awaitLeads(review, "all", deadline, willDo);
    await awaitLastRuns(review, deadline, true);
    if (deadline === Infinity && review.suite === "auto" && baseline.ms < LAST_SUITE_MS && lacksOnlySuite(review))
      await ask(review.folder, "suite", {}, deadline);
    return true;
  };
  return Boolean(await unlessRunning(ready()));
}

const lacksOnlySuite = (review: Review): boolean =>
  attempt(() => buildReport(review).answer.reasons.map(({ code }) => code))?.join() === "suite-not-run";

/** The report for `verify` to print. Its faults are for `report` to name. */
export function reportText({ folder }: Started, room: number): string | undefined {
  const written = attempt(() => writeReport(openReview(folder)));
  return written && renderMarkdownWithin(written.data, room, written.file);
}
