// The report as Markdown, in the skeleton of templates/report.md.

import { posix } from "node:path";
import { clip, codeSpan, fenced, listed, prose } from "../base/text.ts";
import type { Caught, Finding, Report } from "../model/report-schema.ts";
import { placeWords } from "./leads.ts";
import { summary } from "./summary.ts";

const IN_FULL = 5;
/** How many more catches of a finding are shown with their values. */
const SAME_CAUSE = 2;

export interface Style {
  /** The longest that one piece of somebody's text may be. */
  most: number;
  /** Whether the reader has the review folder, and so can reproduce, save and discard. */
  local: boolean;
  /** How many entries a list may have. */
  entries: number;
  inFull: number;
}

export const WHOLE: Style = { most: Infinity, local: true, entries: Infinity, inFull: IN_FULL };

/** Shortens until the report fits, and then names the file that has all of it. */
export function renderMarkdownWithin(report: Report, limit: number, file: string): string {
  const shortened = {
    ...report,
    notes: [`This copy is shortened to fit. The whole report is ${file}`, ...report.notes],
  };
  let text = renderMarkdown(report);
  for (const [most, entries, inFull] of [
    [400, 15, 5],
    [250, 15, 5],
    [160, 15, 5],
    [120, 8, 5],
    [100, 5, 3],
    [100, 3, 1],
  ] as const) {
    if (text.length > limit) text = renderMarkdown(shortened, { most, entries, inFull, local: true });
  }
  return text;
}

export function renderMarkdown(report: Report, style: Style = WHOLE): string {
  const say = (text: string): string => prose(clip(text, style.most));
  const open = report.findings.filter((finding) => finding.judgement !== "intended");
  const intended = report.findings.filter((finding) => finding.judgement === "intended");
  const questions = open.flatMap(
    (finding) =>
      finding.catches.find((each) => each.judgement === "question" && finding.judgement === "question") ?? [],
  );
  const section = (heading: string, entries: string[], whenEmpty?: string): string[] => {
    const more = entries.length > style.entries ? [`- and ${entries.length - style.entries} more`] : [];
    const lines = entries.length > 0 ? [...entries.slice(0, style.entries), ...more] : whenEmpty ? [whenEmpty] : [];
    return lines.length > 0 ? [[`### ${heading}`, ...lines].join("\n")] : [];
  };
  const numbered = (findings: Finding[]): string[] =>
    findings.map(
      (finding, at) =>
        `${at + 1}. ${at < style.inFull && finding.state !== "fixed" ? findingInFull(finding, style) : findingInALine(finding, style)}`,
    );
  const hasRisks = report.tests.length + report.uncovered.length + report.probes.length > 0;
  return [
    `## JIT Review: ${report.catching} catching tests`,
    summary(report, style.most),
    ...section(
      "Intents (inferred from diff, ≤5)",
      report.intents.map((each, at) => `${at + 1}. **${say(each.intent)}** — invariants: ${say(each.invariants)}`),
      "None stated.",
    ),
    ...section(
      "Catching tests (pass on parent, fail on diff)",
      numbered(open.filter(({ promise }) => !promise)),
      hasRisks ? "None." : "None: no behavioral risks to probe.",
    ),
    ...section("Bugs in new code", numbered(open.filter(({ promise, isOld }) => promise && !isOld))),
    ...section("Older bugs (they fail on the parent too)", numbered(open.filter(({ isOld }) => isOld))),
    ...section(
      "Questions for the author",
      questions.map((each) => question(each, style)),
    ),
    ...section(
      "Intended changes",
      intended.map((finding) => `- ${findingInALine(finding, style)}`),
    ),
    ...section(
      "Hardening tests",
      report.hardening.map(
        (each) => `- **${say(each.name)}** — passes on both sides, and would fail on this slip: ${say(each.risk)}`,
      ),
    ),
    ...section(
      "Uncovered risks (no catching test generated)",
      [
        ...report.uncovered.map((each) => `- ${say(each.risk)} — reason: ${say(each.reason)}`),
        ...report.leads
          .filter(({ followed, judgement }) => !followed && judgement !== "intended")
          .map(
            ({ id, summary: said, parent, diff, ...at }) =>
              `- ${say(said)} — reason: lead ${id} ${prose(placeWords(at))} was not followed up (parent: ${codeSpan(clip(parent, Math.min(200, style.most)))}, diff: ${codeSpan(clip(diff, Math.min(200, style.most)))})`,
          ),
        ...unreached(report, style),
        ...(report.untouched.length > 0
          ? [
              `- Changed files ${say(listed(report.untouched, 20))} — reason: no test or lead is known to have reached them`,
            ]
          : []),
      ],
      "None.",
    ),
    ...section(
      "Degradation notes",
      report.notes.map((note) => `- ${prose(clip(note, Math.max(style.most, 250)))}`),
      "None.",
    ),
    ...(style.local ? [["### Next", ...next(report, open, style)].join("\n")] : []),
  ].join("\n\n");
}

const place = ({ location, locatedBy, fileOnly }: Caught): string =>
  `${locatedBy === "guess" ? "probably " : ""}${prose(location.file)}${fileOnly ? "" : `:${location.line}`}${location.side === "parent" ? " (on the parent)" : ""}`;

export function findingInFull(finding: Finding, style: Style): string {
  const say = (text: string): string => prose(clip(text, style.most));
  const [, ...others] = finding.catches;
  const { fix } = finding;
  const views = Object.entries(finding.views).flatMap(([name, view]) => (view ? [`${name}: ${view}`] : []));
  const details = [
    `Intent ref: ${finding.intentRef ? `#${finding.intentRef}` : "none; the scripts found it"}`,
    finding.promise
      ? `Promise: “${say(finding.promise.quote)}” (${say(finding.promise.source)})`
      : `Mutant killed: ${finding.mutantKilled}${finding.mutantNote ? ` (${finding.mutantNote})` : ""}`,
    `Failure on diff: ${codeSpan(clip(finding.failure.message, style.most))}`,
    `Location: ${place(finding)}`,
    finding.case && `Case: ${codeSpan(clip(finding.case, Math.min(400, style.most)))}`,
    finding.change && `Change: ${say(finding.change)}`,
    `Judgement: ${finding.judgement}${views.length ? ` (${views.join(", ")})` : ""}${finding.cause ? `; cause: ${say(finding.cause)}` : ""}`,
    finding.signals.length > 0 &&
      `Signals: ${finding.signals.map((signal) => `${signal.text} (likely ${signal.points})`).join("; ")}`,
    ...others
      .slice(0, Math.min(style.entries, SAME_CAUSE))
      .map(
        (each) =>
          `Same cause: **${say(each.name)}** — ${each.risk === finding.risk ? "" : `${say(each.change ?? each.risk)} — `}${codeSpan(clip(each.failure.message, style.most))} (${place(each)})`,
      ),
    others.length > SAME_CAUSE &&
      `Also shown by ${say(
        others
          .slice(SAME_CAUSE)
          .map(({ name }) => name)
          .join(", "),
      )}`,
    fix && fixInFull(fix, style),
    finding.state !== "confirmed" &&
      `State: ${finding.state === "fixed" ? "fixed; it passes on the working tree" : "needs_review; its files have changed, and recheck has not seen it pass"}`,
    style.local && `Reproduce: ${codeSpan(finding.reproduce)}`,
  ];
  return [
    `**${say(finding.name)}** — risk: ${say(finding.risk)}`,
    ...details.flatMap((line) => (line ? [`   - ${line}`] : [])),
  ].join("\n");
}

/** A patch that is cut would not apply, so it is shown whole or not at all. */
function fixInFull({ verified, reason, patch }: NonNullable<Finding["fix"]>, { most }: Style): string {
  const said = `Fix: ${verified ? "verified" : "not verified"}; ${prose(clip(reason, most))}`;
  if (!patch) return said;
  if (patch.length > 4 * most) return `${said}. The whole report has its patch`;
  return `${said}\n${fenced(patch, "diff", true).replace(/^/gm, "     ")}`;
}

function findingInALine(finding: Finding, { most }: Style): string {
  const values = clip(finding.failure.message, finding.judgement === "intended" ? Math.min(200, most) : most);
  const names = finding.tests.map((name) => `**${prose(name)}**`).join(", ");
  const state = finding.state === "confirmed" ? "" : `, ${finding.state}`;
  return `${names} — ${prose(clip(finding.change ?? finding.risk, most))} — ${codeSpan(values)} (${place(finding)}, ${finding.judgement}${state})`;
}

function question(each: Caught, { most }: Style): string {
  const missing = each.missingViews.length > 0 ? `; views not given: ${each.missingViews.join(", ")}` : "";
  return `- ${prose(clip(each.question ?? "", 2 * most))} (**${prose(each.name)}**, ${place(each)}${missing})`;
}

function unreached({ unreached: files }: Report, { most }: Style): string[] {
  return files.map(({ file, lines }) => {
    const starts = lines.filter((line, at) => lines[at - 1] !== line - 1);
    const ends = lines.filter((line, at) => lines[at + 1] !== line + 1);
    const ranges = starts.map((line, at) => (line === ends[at] ? line : `${line}-${ends[at]}`));
    return `- Changed lines ${prose(file)}:${clip(ranges.join(", "), most)} — reason: no case or generated test reached them`;
  });
}

function next({ hardening, review }: Report, open: Finding[], { entries, most }: Style): string[] {
  const catches = open
    .flatMap((finding) => finding.catches)
    .filter(({ lead }) => !["suite", "old-test", "api", "slower"].includes(lead ?? ""));
  // Of the leads that one risk cites, the first stands for all.
  const offered = catches.filter(
    ({ citedWith }, at) => !citedWith || catches.findIndex((each) => each.citedWith === citedWith) === at,
  );
  const folders = [
    ...new Set(catches.filter(({ needsTest }) => !needsTest).map((each) => `${posix.dirname(each.path)}/`)),
  ];
  return [
    ...[...offered, ...hardening]
      .slice(0, entries)
      .map(
        (each) =>
          `- save ${prose(each.name)} → ${"needsTest" in each && each.needsTest ? "a test to be written in the project's framework" : prose(clip(each.path, most))}`,
      ),
    `- save all → ${folders.length > 0 ? prose(clip(folders.join(", "), most)) : "nothing; it takes only catching tests that are not intended"}`,
    `- discard all → ${prose(review)}`,
  ];
}
