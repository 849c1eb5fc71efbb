// Sums results up, and words them for a terminal.

import colours from "picocolors";
import { count } from "../scripts/base/text.ts";
import type { Claim } from "./grade/claims.ts";
import type { Result } from "./grade/index.ts";
import type { Usage } from "./run.ts";

/** Over the runs that reported the figure. Null when none did. */
type Figure = { total: number; mean: number; runs: number } | null;

export interface Summary extends Record<keyof Usage, Figure> {
  runs: number;
  passed: number;
  bugs: number;
  caught: number;
  falseAlarms: number;
  questions: number;
  unlabelled: number;
}

export function summarise(results: Result[]): Summary {
  const claims = (kind: Claim["counts"]): number =>
    results.flatMap((result) => result.claims).filter((claim) => claim.counts === kind).length;
  const figure = (field: keyof Usage): Figure => {
    const values = results.flatMap((result) => result[field] ?? []);
    const total = values.reduce((a, b) => a + b, 0);
    return values.length > 0 ? { total, mean: total / values.length, runs: values.length } : null;
  };
  return {
    runs: results.length,
    passed: results.filter((result) => result.passed).length,
    bugs: results.filter((result) => result.caught !== undefined).length,
    caught: results.filter((result) => result.caught).length,
    falseAlarms: claims("false-alarm"),
    questions: claims("question"),
    unlabelled: claims("unlabelled"),
    toolCalls: figure("toolCalls"),
    seconds: figure("seconds"),
    tokens: figure("tokens"),
    costUsd: figure("costUsd"),
  };
}

export function resultText({ passed, scenario, seconds, expectations, kept, folder }: Result): string {
  const time = seconds === undefined ? "" : ` (${seconds.toFixed(1)} s)`;
  return [
    `${passed ? colours.green("pass") : colours.red("FAIL")}  ${scenario}${time}`,
    ...expectations.filter((each) => !each.passed).map((each) => `      ✗ ${each.text}\n        ${each.evidence}`),
    ...(kept ? [`      workspace ${kept}, records ${folder}`] : []),
  ].join("\n");
}

export function summaryText(summary: Summary): string {
  const figure = (value: Figure, digits: number): string =>
    value
      ? `${value.total.toFixed(digits)} in all, ${value.mean.toFixed(digits)} a run, from ${count(value.runs, "run")}`
      : "not reported";
  return [
    `Passed        ${summary.passed} of ${count(summary.runs, "run")}`,
    `Recall        ${summary.bugs > 0 ? `${summary.caught} of ${count(summary.bugs, "bug")}` : "no bug to catch"}`,
    `False alarms  ${summary.falseAlarms}, and ${count(summary.questions, "question")} about other changes`,
    `Unlabelled    ${summary.unlabelled}`,
    `Tool calls    ${figure(summary.toolCalls, 1)}`,
    `Seconds       ${figure(summary.seconds, 1)}`,
    `Tokens        ${figure(summary.tokens, 0)}`,
    `Cost in USD   ${figure(summary.costUsd, 2)}`,
  ].join("\n");
}
