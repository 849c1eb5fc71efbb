// What `check` prints: a few lines for each lead, and what was run.

import { count, oneLine } from "../base/text.ts";
import type { Report } from "../model/report-schema.ts";
import { renderLeads } from "./leads.ts";
import { replayWords } from "./replay.ts";
import { suiteWords } from "./summary.ts";

export function renderCheck(report: Report): string {
  const { leads, replayed, relatedTests, suite, evidence, target, notes } = report;
  const head = evidence ? `${count(leads.length, "difference")} in what was run` : "No evidence: no test ran";
  return [
    `Checked ${oneLine(target)}. ${head}.`,
    renderLeads(leads, "Seen by running both sides:", 12_000),
    !suite.diff && relatedTests.length > 0 && `Ran ${count(relatedTests.length, "related test file")} on the diff.`,
    suiteWords(report),
    replayed && `Replay found ${replayWords(replayed)}.`,
    ...notes.map((note) => `Note: ${oneLine(note)}`),
    'Next: for what no test covers, ask your agent to "JIT-review my changes".',
  ]
    .filter(Boolean)
    .join("\n");
}
