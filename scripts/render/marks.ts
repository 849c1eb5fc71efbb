// What a report marks in the code: each finding and each open lead, at a line that the diff's side has.

import { oneLine } from "../base/text.ts";
import type { Judgement } from "../model/gate.ts";
import { parseLocation } from "../model/plan.ts";
import type { Finding, Report } from "../model/report-schema.ts";
import type { ReviewedFile } from "../model/review.ts";

export const LEVELS = { bug: "error", question: "warning", unjudged: "warning", intended: "note" } as const;

export interface Mark {
  judgement: Judgement;
  level: (typeof LEVELS)[Judgement];
  /** What it is about, in words that stay when its lines move. */
  subject: string;
  text: string;
  file: string;
  line: number;
  finding?: Finding;
}

export function marksOf({ findings, leads }: Report, files: ReviewedFile[]): Mark[] {
  const found = findings.map((finding): Mark => {
    const { judgement, location, name, state, promise, failure, risk } = finding;
    const broken = promise ? ` It breaks the promise “${promise.quote}” (${promise.source}).` : "";
    const isGone = location.side === "parent";
    const gone = isGone ? ` The diff removes its cause, ${location.file}:${location.line}.` : "";
    const what = finding.question ?? finding.change ?? risk;
    return {
      ...{ judgement, finding, subject: risk, ...(isGone ? whereRemoved(location, files) : location) },
      level: finding.isOld || state === "fixed" ? "note" : LEVELS[judgement],
      text: oneLine(`${what} (${name} fails on the diff: ${failure.message})${broken}${gone}`),
    };
  });
  const open = leads
    .filter(({ followed, confirmed }) => confirmed && !followed)
    .map(({ location, summary, parent, diff, judgement = "unjudged" }): Mark => {
      const text = oneLine(`${summary}: ${parent} → ${diff}`);
      return { judgement, level: LEVELS[judgement], subject: summary, text, ...parseLocation(location) };
    });
  return [...found, ...open];
}

/** A host shows only the diff's side, where the nearest place is the line above the removal. */
function whereRemoved({ file, line }: Finding["location"], files: ReviewedFile[]): Pick<Mark, "file" | "line"> {
  const changed = files.find(({ oldPath, path }) => (oldPath ?? path) === file);
  const span = changed?.spans.findLast(({ parent: [from] }) => from <= line);
  return { file: changed?.path ?? file, line: Math.max(span?.diff[0] ?? 1, 1) };
}
