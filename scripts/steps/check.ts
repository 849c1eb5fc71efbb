// Finds the leads and proves them, with no plan and no model. It prints them and removes its review.

import { masked } from "../base/secrets.ts";
import { EXIT, Stop } from "../base/stop.ts";
import { LONG_OUTPUT_LIMIT } from "../base/text.ts";
import type { Note } from "../model/note.ts";
import type { Report } from "../model/report-schema.ts";
import type { Started } from "../model/review.ts";
import { renderCheck } from "../render/check.ts";
import { renderMarkdown, WHOLE } from "../render/markdown.ts";
import { openReview, withTrees } from "../store/folder.ts";
import { store } from "../store/state.ts";
import { closeReview } from "../worker/close.ts";
import { ask, awaitLeads } from "./ask.ts";
import { requireBaseline } from "./baseline-gate.ts";
import { buildReport } from "./report/build.ts";
import { forPrograms, type ReportOptions } from "./report.ts";
import { withNewReview } from "./start/open.ts";
import type { StartOptions } from "./start/request.ts";
import type { Output } from "./step.ts";

export type CheckOptions = StartOptions & Pick<ReportOptions, "format" | "failOn"> & { seconds?: number };

export function check(asked: string | undefined, options: CheckOptions): Promise<Output> {
  const target = asked ?? (options.base ? "branch" : "working");
  return withNewReview(target, { ...options, confirmLarge: true, isCheck: true }, async (review) => {
    const data = await reportOfLeads(review, options.seconds);
    await closeReview(review.folder);
    const { format, failOn } = options;
    const fails =
      failOn === "catch" ? data.leads.some(({ confirmed, judgement }) => confirmed && judgement !== "intended") : false;
    const isRed =
      data.answer.reasons.some(({ code }) => code === "suite-red") ||
      data.findings.some(({ catches }) => catches.some(({ lead }) => lead === "suite"));
    const exit = isRed || fails ? EXIT.findings : data.evidence ? EXIT.done : EXIT.noVerdict;
    if (format && format !== "markdown") return { ...forPrograms(data, format, review.files), exit };
    const text = format ? renderMarkdown(data, { ...WHOLE, local: false }) : renderCheck(data);
    return { json: data, text, limit: LONG_OUTPUT_LIMIT, exit };
  });
}

async function reportOfLeads(started: Started, seconds: number = Infinity): Promise<Report> {
  const { folder } = started;
  const deadline = seconds * 1000;
  const sooner = (): true | undefined => withTrees(started) && true;
  const notes: Note[] = await requireBaseline(started, deadline)
    .then(() => awaitLeads(started, "all", deadline))
    .then(
      () => [],
      (error: unknown) => {
        if (!(error instanceof Stop && error.kind === "stillRunning")) throw error;
        return [{ code: "out-of-time", seconds, left: String(error.detail.left) }];
      },
    );
  // Even the shortest budget needs the trees, which the report reads.
  if (!sooner()) await ask(folder, "leads", {}, Infinity, { sooner });
  store(folder, "results", { planHash: "", intents: [], tests: [], complete: true, stages: {}, notes });
  return masked(buildReport(openReview(folder)));
}
