// The paragraph under the report's title: whether it is safe to commit, and the counts.

import { clip, codeSpan, count, prose } from "../base/text.ts";
import { JUDGEMENTS } from "../model/gate.ts";
import type { Report } from "../model/report-schema.ts";
import { isEvidence, VERDICTS } from "../model/verdict.ts";
import { headline } from "./answer.ts";
import { linesRan } from "./reach.ts";
import { replayWords } from "./replay.ts";

export function headlineOf({ answer, findings, tests, probes, uncovered, rechecked }: Report): string {
  const [valid, cases] = [
    tests.filter(({ verdict }) => isEvidence({ verdict })).length,
    probes.reduce((sum, { inputs }) => sum + inputs, 0),
  ];
  return headline(answer, {
    inNewCode: findings.filter(
      (each) => each.judgement === "bug" && each.promise && !each.isOld && each.state !== "fixed",
    ).length,
    isRechecked: rechecked,
    tested: [valid > 0 && count(valid, "test"), cases > 0 && count(cases, "case")].filter(Boolean).join(", "),
    uncovered: uncovered.length,
  });
}

export function suiteWords({ suite: { parent, diff, countsPackages }, rechecked }: Report): string {
  const said = (run: typeof diff): string =>
    run ? `${run.status}${run.passed === undefined ? "" : ` (${run.passed} passed)`}` : "not run whole";
  return `Suite: ${said(parent)} on the parent, ${said(diff)} on the ${rechecked ? "working tree" : "diff"}${countsPackages && parent?.passed ? ", counting a package as one" : ""}.`;
}

export function summary(report: Report, most: number): string {
  const { findings, tests, probes, target, testCommand, testCommandSource } = report;
  const tally = (names: readonly string[], values: string[]): string =>
    names
      .filter((name) => values.includes(name))
      .map((name) => {
        const many = values.filter((value) => value === name).length;
        return name === "bug" || name === "question" ? count(many, name) : `${many} ${name}`;
      })
      .join(", ");
  const total = (field: "inputs" | "differences"): number => probes.reduce((sum, probe) => sum + probe[field], 0);
  const [judged, verdicts] = [findings.map((each) => each.judgement), tests.map((each) => each.verdict)];
  const intended = findings.flatMap((each) => (each.promise ? [] : each.catches)).length - report.catching;
  return [
    headlineOf(report),
    findings.length > 0 && `${count(findings.length, "finding")}: ${tally(JUDGEMENTS, judged)}.`,
    tests.length > 0 &&
      `${count(tests.length, "test")} on ${codeSpan(clip(target, most))}: ${tally(VERDICTS, verdicts)}.`,
    intended > 0 && `The title leaves out ${count(intended, "catching test")} judged intended.`,
    probes.length > 0 &&
      `Probes compared ${count(total("inputs"), "input")} and found ${count(total("differences"), "difference")}.`,
    report.replayed && `Replay found ${replayWords(report.replayed)}.`,
    suiteWords(report),
    linesRan(report.changedLines),
    `Test command: ${codeSpan(clip(testCommand, most))} (from ${prose(testCommandSource)}).`,
  ]
    .filter(Boolean)
    .join(" ");
}
