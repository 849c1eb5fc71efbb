// The report as the body of one GitHub pull-request review (POST /repos/OWNER/REPO/pulls/N/reviews).

import { fenced, prose } from "../base/text.ts";
import type { Finding, Report, ReportLocation } from "../model/report-schema.ts";
import type { ReviewedFile } from "../model/review.ts";
import { findingInFull, renderMarkdown, type Style, WHOLE } from "./markdown.ts";

/** GitHub shows, and takes comments on, this many unchanged lines around a change. */
const CONTEXT_LINES = 3;
/** GitHub refuses a body over 65,536 characters; at this length a full plan stays under that. */
const STYLE: Style = { ...WHOLE, most: 600, local: false };

export function renderGithub(report: Report, files: ReviewedFile[]): object {
  const comments = report.findings
    .filter((finding) => finding.judgement !== "intended")
    .flatMap((finding) => commentsOn(finding, files))
    .map((comment) => ({ ...comment, body: withoutMentions(comment.body) }));
  const body = withoutMentions(renderMarkdown(report, STYLE));
  return { ...(report.commit && { commit_id: report.commit }), event: "COMMENT", body, comments };
}

interface Anchor {
  path: string;
  line: number;
  side: string;
  start_line?: number;
  start_side?: string;
}

/** A verified fix becomes suggestions, unless GitHub would take only a part of it. */
function commentsOn(finding: Finding, files: ReviewedFile[]): (Anchor & { body: string })[] {
  const { location, fix, name, question } = finding;
  const offered = (fix?.changes ?? []).flatMap(({ file, from, to, lines }) => {
    const anchor = anchorOf({ file, line: to, side: "diff" }, files, from);
    return anchor ? [{ ...anchor, body: fenced(lines.map((line) => `${line}\n`).join(""), "suggestion", true) }] : [];
  });
  const suggestions = offered.length === fix?.changes?.length ? offered : [];
  const shown = fix && suggestions.length > 0 ? { ...finding, fix: { ...fix, patch: undefined } } : finding;
  const text = `1. ${findingInFull(shown, STYLE)}${question ? `\n\n${prose(question)}` : ""}`;
  const own = suggestions.find(
    ({ path, line, start_line = line }) =>
      path === location.file && start_line <= location.line && location.line <= line,
  );
  const anchor = own ?? anchorOf(location, files);
  return [
    ...(anchor ? [{ ...anchor, body: own ? `${text}\n\n${own.body}` : text }] : []),
    ...suggestions
      .filter((each) => each !== own)
      .map((each) => ({ ...each, body: `From the verified fix for **${prose(name)}**:\n\n${each.body}` })),
  ];
}

/** One comment on a line outside the diff makes GitHub refuse the whole review. */
function anchorOf(location: ReportLocation, files: ReviewedFile[], start: number = location.line): Anchor | undefined {
  const { line, side } = location;
  const file = files.find((each) => (side === "parent" ? (each.oldPath ?? each.path) : each.path) === location.file);
  // On the left only deleted lines take comments.
  const margin = side === "diff" ? CONTEXT_LINES : 0;
  const isShown = file?.spans.some((span) => {
    const [from, length] = span[side];
    const first = length === 0 ? from + 1 : from;
    return start >= first - margin && line < first + length + margin;
  });
  const range = start < line && { start_line: start, start_side: "RIGHT" };
  return file && isShown ? { path: file.path, line, side: side === "diff" ? "RIGHT" : "LEFT", ...range } : undefined;
}

/** Outside code, `@name` would notify somebody and `#1` would link an issue. A word joiner prevents both. */
function withoutMentions(markdown: string): string {
  return markdown.replace(/(?<![\\`])(`+)(?!`).*?(?<!`)\1(?!`)|[@#](?=\w)/gs, (match, ticks) =>
    ticks ? match : `${match}&#8288;`,
  );
}
