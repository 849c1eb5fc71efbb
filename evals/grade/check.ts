// What a grader is: one statement about a run, and the code that looks whether it is true.

import type { Capture, Run } from "../run.ts";
import type { Claim } from "./claims.ts";

export interface Artefacts {
  run: Run;
  captures: Capture[];
  claims: Claim[];
}

/** The shape of an expectation in skill-creator's grading.json, without its text. */
export interface Finding {
  passed: boolean;
  evidence: string;
}

export interface Check {
  text: string;
  inspect(artefacts: Artefacts): Finding | Promise<Finding>;
}

/** Passes when there are no faults, and then says what was seen. */
export function unless(faults: (string | false | undefined)[], seen: string): Finding {
  const found = faults.filter(Boolean);
  return { passed: found.length === 0, evidence: found.join("; ") || seen };
}

export const nothingToInspect = (why: string): Finding => ({ passed: false, evidence: `Nothing to inspect: ${why}` });
