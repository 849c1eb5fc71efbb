// The changed lines that nothing has run yet, as short text.

import { clip, count, listed } from "../base/text.ts";
import type { Reach } from "../evidence/reach.ts";
import { languageOf } from "../languages/list.ts";

const MAX_RANGES = 12;

export const linesRan = ({ ran, total }: Reach["changedLines"]): string =>
  total > 0 ? `The review ran ${ran} of ${count(total, "changed line")}.` : "";

export function renderReach({ ranges, changedLines, notMeasured }: Reach): string {
  const unknown = notMeasured.filter(languageOf);
  return [
    linesRan(changedLines) + (ranges.length > 0 ? " Not reached, the riskiest first:" : ""),
    ...ranges
      .slice(0, MAX_RANGES)
      .map(({ file, lines, code }) => `- ${file}:${lines[0]}${lines[1] ? `-${lines.at(-1)}` : ""}  ${clip(code, 90)}`),
    ranges.length > MAX_RANGES && `- and ${ranges.length - MAX_RANGES} more, which --json lists`,
    unknown.length > 0 && `Which lines ran could not be measured in ${listed(unknown, 5)}.`,
  ]
    .filter(Boolean)
    .join("\n");
}
