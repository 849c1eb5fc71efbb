// Stage 9: prints the report in one of its formats. It posts nothing.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "../base/disk.ts";
import { replaceFile } from "../base/files.ts";
import { masked } from "../base/secrets.ts";
import { EXIT } from "../base/stop.ts";
import { LONG_OUTPUT_LIMIT, OUTPUT_LIMIT } from "../base/text.ts";
import type { Judgement } from "../model/gate.ts";
import { NO_HISTORY } from "../model/history.ts";
import { type Leads, standingLeads } from "../model/lead.ts";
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

/** How long a report waits for what cannot change its verdict. */
const GRACE_MS = 3000;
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
  const deadline = deadlineOf(options);
  await requireBaseline(review, deadline, options.allowRedBaseline);
  await awaitLeads(review, "all", deadline);
  await awaitMutants(review, graceUntil(deadline));
  const { data, file } = writeReport(review);
  const exit = exitOf(data, failOn);
  // Once it is judged, the agent passes the report on, and would fetch whatever was cut.
  const limit = data.findings.some(({ judgement }) => judgement !== "unjudged") ? LONG_OUTPUT_LIMIT : OUTPUT_LIMIT;
  if (format === "markdown") return { json: data, text: renderMarkdownWithin(data, limit - 1, file), limit, exit };
  const json = format === "sarif" ? renderSarif(data) : format === "github" ? renderGithub(data, review.files) : data;
  return { json, text: JSON.stringify(json, null, 2), verbatim: true, exit };
}

const graceUntil = (deadline: number): number => (deadline === Infinity ? deadline : performance.now() + GRACE_MS);

async function awaitMutants(review: Review, end: number): Promise<void> {
  const isPending = (): boolean => !requireResults(review).complete && lockHolder(review.folder) !== undefined;
  while (isPending() && performance.now() < end) await sleep(POLL_MS);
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
 * Whether all that the report needs is there by the deadline, which is soon unless one is given. Once a bug is proven,
 * no further lead can make the change safe, so only a red test of the project that is being rerun is worth a wait.
 */
export async function awaitReport(started: Started, deadline: number = performance.now() + GRACE_MS): Promise<boolean> {
  const review = openReview(started.folder);
  const [end, hasBug] = [graceUntil(deadline), judged(review, "bug").length > 0];
  const willDo = ({ leads }: Leads): boolean =>
    hasBug && performance.now() > end && standingLeads(leads).every(({ kind, result }) => kind !== "suite" || result);
  const ready = async (): Promise<true> => {
    await requireBaseline(review, deadline);
    await awaitLeads(review, "all", deadline, willDo);
    await awaitMutants(review, end);
    return true;
  };
  return Boolean(await unlessRunning(ready()));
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
