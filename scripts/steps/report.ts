// Stage 9: prints the report in one of its formats. It posts nothing.

import { join } from "node:path";
import { replaceFile } from "../base/files.ts";
import { masked } from "../base/secrets.ts";
import { EXIT } from "../base/stop.ts";
import { OUTPUT_LIMIT } from "../base/text.ts";
import type { Report } from "../model/report-schema.ts";
import { renderGithub } from "../render/github.ts";
import { renderMarkdown, renderMarkdownWithin } from "../render/markdown.ts";
import { renderSarif } from "../render/sarif.ts";
import { openReview } from "../store/folder.ts";
import { buildReport } from "./report/build.ts";
import type { Output } from "./step.ts";

interface ReportOptions {
  format?: "markdown" | "json" | "sarif" | "github";
  failOn?: "bug" | "catch";
}

export function report(path: string, { format = "markdown", failOn }: ReportOptions): Output {
  const review = openReview(path);
  const data = masked(buildReport(review));
  const file = join(review.folder, "report.md");
  replaceFile(file, `${renderMarkdown(data)}\n`);
  const exit = exitOf(data, failOn);
  if (format === "markdown") return { json: data, text: renderMarkdownWithin(data, OUTPUT_LIMIT - 1, file), exit };
  const json = format === "sarif" ? renderSarif(data) : format === "github" ? renderGithub(data, review.files) : data;
  return { json, text: JSON.stringify(json, null, 2), verbatim: true, exit };
}

function exitOf({ catching, findings, evidence, tests }: Report, failOn: ReportOptions["failOn"]): number {
  if (!failOn) return EXIT.done;
  // A gate must not read tests that could not run as a clean result.
  if (!evidence && tests.length > 0) return EXIT.noVerdict;
  const fails = failOn === "catch" ? catching > 0 : findings.some((finding) => finding.judgement === "bug");
  return fails ? EXIT.findings : EXIT.done;
}
