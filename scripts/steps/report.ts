// Stage 9: prints the report in one of its formats. It posts nothing.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "../base/disk.ts";
import { replaceFile } from "../base/files.ts";
import { masked } from "../base/secrets.ts";
import { EXIT } from "../base/stop.ts";
import { LONG_OUTPUT_LIMIT, OUTPUT_LIMIT } from "../base/text.ts";
import { NO_HISTORY } from "../model/history.ts";
import type { Report } from "../model/report-schema.ts";
import type { Review, Started } from "../model/review.ts";
import { isCatch } from "../model/verdict.ts";
import { renderGithub } from "../render/github.ts";
import { renderMarkdown, renderMarkdownWithin } from "../render/markdown.ts";
import { renderSarif } from "../render/sarif.ts";
import { openReview } from "../store/folder.ts";
import { readGiven } from "../store/inputs.ts";
import { requireResults, verifiedTests } from "../store/verified.ts";
import { deadlineOf } from "../worker/await.ts";
import { lockHolder } from "../worker/lock.ts";
import { awaitLeads, unlessRunning } from "./ask.ts";
import { requireBaseline } from "./baseline-gate.ts";
import { buildReport } from "./report/build.ts";
import { findingsOf } from "./report/findings.ts";
import type { Output, Waiting } from "./step.ts";

/** How long a report waits for mutants, which rarely change it. */
const MUTANTS_MS = 3000;
const POLL_MS = 20;

interface ReportOptions extends Waiting {
  judgements?: string;
  allowRedBaseline?: boolean;
  format?: "markdown" | "json" | "sarif" | "github";
  failOn?: "bug" | "catch";
}

export async function report(path: string, options: ReportOptions): Promise<Output> {
  const { format = "markdown", failOn } = options;
  const review = openReview(path);
  if (options.judgements)
    replaceFile(join(review.folder, "judgements.yaml"), readGiven("--judgements", options.judgements));
  // Bad input shows before any wait.
  findingsOf(review, verifiedTests(review), NO_HISTORY);
  await awaitRuns(review, deadlineOf(options), options.allowRedBaseline);
  const { data, file } = writeReport(review);
  const exit = exitOf(data, failOn);
  // Once it is judged, the agent passes the report on, and would fetch whatever was cut.
  const limit = data.findings.some(({ judgement }) => judgement !== "unjudged") ? LONG_OUTPUT_LIMIT : OUTPUT_LIMIT;
  if (format === "markdown") return { json: data, text: renderMarkdownWithin(data, limit - 1, file), limit, exit };
  const json = format === "sarif" ? renderSarif(data) : format === "github" ? renderGithub(data, review.files) : data;
  return { json, text: JSON.stringify(json, null, 2), verbatim: true, exit };
}

async function awaitRuns(review: Review, deadline: number, allowRed?: boolean): Promise<void> {
  await requireBaseline(review, deadline, allowRed);
  await awaitLeads(review, "all", deadline);
  const isPending = (): boolean => !requireResults(review).complete && lockHolder(review.folder) !== undefined;
  const end = deadline === Infinity ? deadline : performance.now() + MUTANTS_MS;
  while (isPending() && performance.now() < end) await sleep(POLL_MS);
}

function writeReport(review: Review): { data: Report; file: string } {
  const data = masked(buildReport(review));
  const file = join(review.folder, "report.md");
  replaceFile(file, `${renderMarkdown(data)}\n`);
  return { data, file };
}

/** The names of the catches that have no judgement yet. */
export function unjudged(started: Started): string[] {
  const review = openReview(started.folder);
  const tests = verifiedTests(review);
  // Judgements that no longer fit the plan are for `report` to refuse.
  const findings = attempt(() => findingsOf(review, tests, NO_HISTORY));
  if (!findings) return tests.filter(({ result }) => isCatch(result)).map(({ name }) => name);
  return findings
    .flatMap(({ catches }) => catches)
    .filter(({ judgement }) => judgement === "unjudged")
    .map(({ name }) => name);
}

/** Whether all that the report needs is there by the deadline, which is soon unless one is given. */
export async function awaitReport(
  { folder }: Started,
  deadline: number = performance.now() + MUTANTS_MS,
): Promise<boolean> {
  return Boolean(await unlessRunning(awaitRuns(openReview(folder), deadline).then(() => true)));
}

/** The report for `verify` to print. Its faults are for `report` to name. */
export function reportText({ folder }: Started, room: number): string | undefined {
  const written = attempt(() => writeReport(openReview(folder)));
  return written && renderMarkdownWithin(written.data, room, written.file);
}

function exitOf({ findings, evidence, tests }: Report, failOn: ReportOptions["failOn"]): number {
  if (!failOn) return EXIT.done;
  // A gate must not read tests that could not run as a clean result.
  if (!evidence && tests.length > 0) return EXIT.noVerdict;
  const fails = findings.some(({ judgement }) => (failOn === "catch" ? judgement !== "intended" : judgement === "bug"));
  return fails ? EXIT.findings : EXIT.done;
}
