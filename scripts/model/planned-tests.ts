// Lists a plan's tests, each with the risk and the intent that it belongs to.

import type { Intent, Risk, TestFile } from "./plan.ts";

export interface PlannedTest extends TestFile {
  risk: Risk;
  intent: Intent;
  /** From 1. */
  intentRef: number;
}

export function plannedTests(intents: Intent[]): PlannedTest[] {
  return intents.flatMap((intent, index) =>
    intent.risks.flatMap((risk) => (risk.test ? [{ ...risk.test, risk, intent, intentRef: index + 1 }] : [])),
  );
}
