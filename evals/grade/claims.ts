// The tests that an agent put forward as catches, each with what the grader's own runs made of it.

import type { Judgement } from "../../scripts/model/gate.ts";
import { plannedTests } from "../../scripts/model/planned-tests.ts";
import type { Capture, Run } from "../run.ts";
import { type Proof, rerun, type TestFile } from "./rerun.ts";

interface Offered extends TestFile {
  name: string;
  judgement: Judgement;
}

export interface Claim extends Omit<Offered, "code"> {
  proof: Proof;
  counts: "catch" | "false-alarm" | "question" | "nothing";
}

export async function claimsOf(run: Run, captures: Capture[]): Promise<Claim[]> {
  const reported = captures.findLast((_, turn) => run.scenario.turns[turn]?.outcome === "report");
  const claims: Claim[] = [];
  for (const { code, ...test } of reported ? offered(reported) : []) {
    const proof = await rerun(run, { path: test.path, code });
    claims.push({ ...test, proof, counts: countsAs(run, test.judgement, proof) });
  }
  return claims;
}

function offered({ reviews, handedIn }: Capture): Offered[] {
  const reported = reviews.flatMap(({ results, report }) => {
    const catches = report?.findings.flatMap((finding) => finding.catches) ?? [];
    return plannedTests(results?.intents ?? []).flatMap(({ name, path, code }) => {
      const judgement = catches.find((each) => each.name === name)?.judgement;
      return judgement ? [{ name, path, code, judgement }] : [];
    });
  });
  const files = Object.entries(handedIn).filter(([path, code]) => code.trim() && !path.includes("__pycache__"));
  return [...reported, ...files.map(([path, code]): Offered => ({ name: path, path, code, judgement: "bug" }))];
}

function countsAs({ scenario }: Run, judgement: Judgement, proof: Proof): Claim["counts"] {
  if (judgement === "intended") return "nothing";
  if (proof === "bug") return "catch";
  if (proof !== "change") return "false-alarm";
  if (judgement === "question") return "question";
  return scenario.otherCatches === "unlabelled" ? "nothing" : "false-alarm";
}
