// The tests that an agent put forward as catches, each with what the grader's own runs made of it.

import type { Judgement } from "../../scripts/model/gate.ts";
import type { Caught, Report } from "../../scripts/model/report-schema.ts";
import { type Capture, type CapturedReview, QUESTIONS, type Run } from "../run.ts";
import { findingsOf, type Status } from "./findings.ts";
import { type Proof, rerun, type TestFile } from "./rerun.ts";

interface Offered {
  name: string;
  judgement: Judgement;
  /** Absent for a lead, which the skill alone can run. */
  test?: TestFile;
  isMended?: boolean;
}

export interface Claim extends Pick<Offered, "name" | "judgement"> {
  path?: string;
  proof: Proof;
  /** In a mined scenario. */
  status?: Status;
  cause?: string;
  counts: "catch" | "false-alarm" | "question" | "unlabelled" | "nothing";
}

export async function claimsOf(run: Run, captures: Capture[]): Promise<Claim[]> {
  const reported = captures.findLast((_, turn) => run.scenario.turns[turn]?.outcome === "report");
  if (reported && run.scenario.fixture.git) {
    const findings = await findingsOf(run, reported);
    return findings.map((each) => ({ ...each, counts: countsAs(run, each.judgement, each.proof, each.status) }));
  }
  const claims: Claim[] = [];
  const offered = reported ? [...reported.reviews.flatMap(catchesOf), ...handedIn(reported)] : [];
  for (const { name, judgement, test, isMended } of offered) {
    const proof = test ? await rerun(run, test) : isMended ? "bug" : "change";
    claims.push({ name, path: test?.path, judgement, proof, counts: countsAs(run, judgement, proof) });
  }
  return claims;
}

export function catchesOf({ results, report, mended }: CapturedReview): Offered[] {
  const risks = (results?.intents ?? []).flatMap((intent) => intent.risks);
  const tests = risks.flatMap((risk) => ("lead" in risk && risk.lead ? [] : (risk.test ?? [])));
  return reportedCatches(report).map(({ name, judgement }) => {
    const test = tests.find((each) => each.name === name);
    return { name, judgement, test: test && { path: test.path, code: test.code }, isMended: mended?.includes(name) };
  });
}

export const reportedCatches = (report?: Report): Caught[] =>
  report?.findings.flatMap((finding) => finding.catches) ?? [];

/** Notes and caches that lie beside the tests claim nothing. */
const TEST_FILE = /\.([cm]?[jt]s|py|go)$/;

function handedIn(capture: Capture): Offered[] {
  const files = Object.entries(capture.handedIn).filter(([path, code]) => code.trim() && TEST_FILE.test(path));
  return files.map(([name, code]) => {
    const path = name.replace(new RegExp(`^${QUESTIONS}/`), "");
    return { name, judgement: path === name ? "bug" : "question", test: { path, code } };
  });
}

function countsAs({ scenario }: Run, judgement: Judgement, proof: Proof, status?: Status): Claim["counts"] {
  if (judgement === "intended") return "nothing";
  if (proof === "bug") return "catch";
  if (proof === "passes-on-diff" || status === "false") return "false-alarm";
  if (judgement === "question") return "question";
  return scenario.otherCatches === "unlabelled" ? "unlabelled" : "false-alarm";
}
