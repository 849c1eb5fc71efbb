// Each test's verdict in a line or two.

import { clip, oneLine } from "../base/text.ts";
import { type TestResult, VERDICTS } from "../model/verdict.ts";

const ROOM = 6000;

export function renderVerdicts(tests: TestResult[]): string {
  const room = Math.floor(ROOM / Math.max(1, tests.length));
  return tests
    .toSorted((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict))
    .map(({ name, verdict, reason, failure, cause, fix, confirmed }) => {
      const head = `${verdict.padEnd(12)} ${name}${confirmed === false ? " (not yet proven)" : ""}${reason ? `: ${oneLine(reason)}` : ""}${cause ? ` (caused at ${cause})` : ""}`;
      const tried = fix && !reason && `fix ${fix.verified ? "verified" : "not verified"}: ${oneLine(fix.reason)}`;
      const lines = [head, failure && `${failure.kind}: ${oneLine(failure.message)}`, tried];
      return clip(lines.filter(Boolean).join("\n    "), room);
    })
    .join("\n");
}
