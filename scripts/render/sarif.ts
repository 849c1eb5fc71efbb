// The report as SARIF 2.1.0, for code scanning.

import { hash } from "../base/hash.ts";
import { oneLine } from "../base/text.ts";
import type { Judgement } from "../model/gate.ts";
import type { Finding, Report } from "../model/report-schema.ts";

const RULES: Record<Judgement, { level: string; text: string }> = {
  bug: { level: "error", text: "A test proves a regression or a broken promise, and that was judged a bug." },
  question: { level: "warning", text: "Behaviour changed, and only the author can say whether that was meant." },
  unjudged: {
    level: "warning",
    text: "A test proves a change or a broken promise, and nobody has judged it.",
  },
  intended: { level: "note", text: "Behaviour changed as the author intended." },
};

/** In a SARIF message, square brackets make a link and braces a placeholder. */
const message = (text: string): { text: string } => ({
  text: oneLine(text).replace(/[[\]]/g, "\\$&").replace(/[{}]/g, "$&$&"),
});

export function renderSarif(report: Report): object {
  const rules = Object.entries(RULES).map(([judgement, { level, text }]) => ({
    id: `jit-review/${judgement}`,
    shortDescription: { text },
    defaultConfiguration: { level },
  }));
  const notes = report.evidence
    ? report.notes
    : ["There is no evidence: no test ran validly on both sides.", ...report.notes];
  const invocation = {
    executionSuccessful: report.evidence,
    toolExecutionNotifications: notes.map((note) => ({ level: "warning", message: message(note) })),
  };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "jit-review", rules } },
        invocations: [invocation],
        properties: { answer: report.answer },
        results: report.findings.map(result),
      },
    ],
  };
}

function result(finding: Finding): object {
  const { judgement, location, name, state, tests, promise, fix } = finding;
  const uri = location.file.split("/").map(encodeURIComponent).join("/");
  return {
    ruleId: `jit-review/${judgement}`,
    level: finding.isOld || state === "fixed" ? "note" : RULES[judgement].level,
    message: message(
      `${finding.question ?? finding.change ?? finding.risk} (${name} fails on the diff: ${finding.failure.message})${promise ? ` It breaks the promise “${promise.quote}” (${promise.source}).` : ""}`,
    ),
    locations: [
      { physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region: { startLine: location.line } } },
    ],
    partialFingerprints: { "jitReviewCause/v1": hash(`${location.file}\n${finding.cause ?? name}`) },
    properties: { tests, state, side: location.side, locatedBy: finding.locatedBy, promise, patch: fix?.patch },
  };
}
