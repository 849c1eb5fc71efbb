// The report as SARIF 2.1.0, for code scanning.

import { hash } from "../base/hash.ts";
import { oneLine } from "../base/text.ts";
import { JUDGEMENTS, type Judgement } from "../model/gate.ts";
import type { Finding, Report } from "../model/report-schema.ts";
import type { ReviewedFile } from "../model/review.ts";
import { LEVELS, type Mark, marksOf } from "./marks.ts";

const RULES: Record<Judgement, string> = {
  bug: "A test proves a regression or a broken promise, and that was judged a bug.",
  question: "Behaviour changed, and only the author can say whether that was meant.",
  unjudged: "A test proves a change or a broken promise, and nobody has judged it.",
  intended: "Behaviour changed as the author intended.",
};

/** In a SARIF message, square brackets make a link and braces a placeholder. */
const message = (text: string): { text: string } => ({
  text: oneLine(text).replace(/[[\]]/g, "\\$&").replace(/[{}]/g, "$&$&"),
});

export function renderSarif(report: Report, files: ReviewedFile[]): object {
  const rules = JUDGEMENTS.map((judgement) => ({
    id: `jit-review/${judgement}`,
    shortDescription: { text: RULES[judgement] },
    defaultConfiguration: { level: LEVELS[judgement] },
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
        results: marksOf(report, files).map(result),
      },
    ],
  };
}

function result({ judgement, level, subject, text, file, line, finding }: Mark): object {
  const uri = file.split("/").map(encodeURIComponent).join("/");
  const { tests, state, location, locatedBy, promise, fix }: Partial<Finding> = finding ?? {};
  return {
    ruleId: `jit-review/${judgement}`,
    level,
    message: message(text),
    locations: [
      { physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region: { startLine: line } } },
    ],
    // GitHub reads only primaryLocationLineHash, which upload-sarif adds, and warns of any that it did not compute.
    partialFingerprints: { "jitReviewCause/v2": hash(`${file}\n${subject}`) },
    properties: { tests, state, side: location?.side, locatedBy, promise, patch: fix?.patch },
  };
}
