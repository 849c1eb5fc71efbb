// The report as the body of one GitHub pull-request review (POST /repos/OWNER/REPO/pulls/N/reviews).

import { prose } from "../base/text.ts";
import type { Finding, Report } from "../model/report-schema.ts";
import type { ReviewedFile } from "../model/review.ts";
import { findingInFull, renderMarkdown, type Style, WHOLE } from "./markdown.ts";

/** GitHub shows, and takes comments on, this many unchanged lines around a change. */
const CONTEXT_LINES = 3;
/** GitHub refuses a body over 65,536 characters; at this length a full plan stays under that. */
const STYLE: Style = { ...WHOLE, most: 600, local: false };

export function renderGithub(report: Report, files: ReviewedFile[]): object {
  const anchored = report.findings
    .filter((finding) => finding.judgement !== "intended")
    .map((finding) => ({ finding, anchor: anchorOf(finding, files) }));
  const comments = anchored.flatMap(({ finding, anchor }) => {
    const question = finding.question ? `\n\n${prose(finding.question)}` : "";
    return anchor ? [{ ...anchor, body: withoutMentions(`1. ${findingInFull(finding, STYLE)}${question}`) }] : [];
  });
  const body = withoutMentions(renderMarkdown(report, STYLE));
  return { ...(report.commit && { commit_id: report.commit }), event: "COMMENT", body, comments };
}

/** One comment on a line outside the diff makes GitHub refuse the whole review. */
function anchorOf(
  { location }: Finding,
  files: ReviewedFile[],
): { path: string; line: number; side: string } | undefined {
  const { line, side } = location;
  const file = files.find((each) => (side === "parent" ? (each.oldPath ?? each.path) : each.path) === location.file);
  // On the left only deleted lines take comments.
  const margin = side === "diff" ? CONTEXT_LINES : 0;
  const isShown = file?.spans.some((span) => {
    const [from, length] = span[side];
    const first = length === 0 ? from + 1 : from;
    return line >= first - margin && line < first + length + margin;
  });
  return file && isShown ? { path: file.path, line, side: side === "diff" ? "RIGHT" : "LEFT" } : undefined;
}

/** Outside code, `@name` would notify somebody and `#1` would link an issue. A word joiner prevents both. */
function withoutMentions(markdown: string): string {
  return markdown.replace(/(?<![\\`])(`+)(?!`).*?(?<!`)\1(?!`)|[@#](?=\w)/g, (match, ticks) =>
    ticks ? match : `${match}&#8288;`,
  );
}
