// The paragraph under the report's title: whether it is safe to commit, and the counts.

import { clip, codeSpan, count, prose } from "../base/text.ts";
import { JUDGEMENTS } from "../model/gate.ts";
import type { Report } from "../model/report-schema.ts";
import { isEvidence, VERDICTS } from "../model/verdict.ts";
import { replayWords } from "./replay.ts";

function advice({ findings, evidence, tests, leads, suiteOnDiff, uncovered }: Report): string {
  const open = findings.filter(({ judgement, state }) => judgement !== "intended" && state !== "fixed");
  const bugs = open.filter(({ judgement }) => judgement === "bug").length;
  const loose = leads.filter(({ followed, judgement }) => !followed && judgement !== "intended").length;
  const isRed = open.some(({ catches }) => catches.some(({ lead }) => lead === "suite"));
  const inNewCode = open.filter(({ judgement, promise }) => judgement === "bug" && promise).length;
  const where = inNewCode === 0 ? "" : inNewCode === bugs ? " in new code" : ` (${inNewCode} in new code)`;
  const promises = open.filter(({ promise }) => promise).length;
  const toConfirm = [
    ...(open.length > promises ? [`${count(open.length - promises, "proven change")} in behaviour`] : []),
    ...(promises > 0 ? [`${count(promises, "broken promise")} in new code`] : []),
  ];
  if (bugs > 0)
    return `**Not safe to commit:** it has ${count(bugs, "proven bug")}${where}${isRed ? ", and the project's own tests fail on it" : ""}.`;
  if (isRed) return "**Not safe to commit:** the project's own tests fail on it.";
  if (open.length > 0)
    return `**Not yet safe to commit:** it has ${toConfirm.join(" and ")} that the author has to confirm.`;
  if (!evidence)
    return "**There is no evidence from tests: none ran validly on both sides, so this is not a clean result.**";
  if (loose > 0)
    return `**Not known to be safe to commit:** ${count(loose, "lead")} showed a difference that nobody followed up.`;
  const fixed = findings.some(({ state }) => state === "fixed");
  const but = uncovered.length > 0 ? `, but ${count(uncovered.length, "risk")} stayed uncovered` : "";
  if (fixed)
    return `**Safe to commit with the fixes in the working tree:** no catching test fails there any more${but}.`;
  const suite =
    suiteOnDiff === "whole" && !leads.some(({ kind }) => kind === "suite") ? " and the project's suite" : "";
  return `**Safe to commit, as far as was tested:** ${count(tests.filter(({ verdict }) => isEvidence({ verdict })).length, "test")}${suite} showed no unintended change${but}.`;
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
    advice(report),
    findings.length > 0 && `${count(findings.length, "finding")}: ${tally(JUDGEMENTS, judged)}.`,
    tests.length > 0 &&
      `${count(tests.length, "test")} on ${codeSpan(clip(target, most))}: ${tally(VERDICTS, verdicts)}.`,
    intended > 0 && `The title leaves out ${count(intended, "catching test")} judged intended.`,
    probes.length > 0 &&
      `Probes compared ${count(total("inputs"), "input")} and found ${count(total("differences"), "difference")}.`,
    report.replayed && `Replay found ${replayWords(report.replayed)}.`,
    `Test command: ${codeSpan(clip(testCommand, most))} (from ${prose(testCommandSource)}).`,
  ]
    .filter(Boolean)
    .join(" ");
}
