// The report for GitHub Actions: workflow commands that make annotations, an empty line, then the job's summary.

import { count } from "../base/text.ts";
import type { Report } from "../model/report-schema.ts";
import type { ReviewedFile } from "../model/review.ts";
import { renderMarkdown, WHOLE } from "./markdown.ts";
import { marksOf } from "./marks.ts";

const escaped = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);

export function renderActions(report: Report, files: ReviewedFile[]): string {
  const commands = marksOf(report, files).map(({ level, file, line, text }) => {
    const place = `file=${escaped(file, /[%\r\n:,]/g)},line=${line},title=jit-review`;
    return `::${level === "note" ? "notice" : level} ${place}::${escaped(text, /[%\r\n]/g)}`;
  });
  const summary = renderMarkdown(report, { ...WHOLE, local: false });
  return [`jit-review: ${count(commands.length, "annotation")}`, ...commands, "", summary].join("\n");
}
