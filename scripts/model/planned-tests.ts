// Lists a plan's tests, each with the risk and the intent that it belongs to.

import type { Check } from "./check.ts";
import type { Lead } from "./lead.ts";
import type { Intent, Risk } from "./plan.ts";

/** One with a promise runs on the diff alone. */
export interface PlannedTest extends Check, Pick<Risk, "promise" | "fix"> {
  risk: Risk;
  /** Absent for a test of the project that the plan ignores. */
  intent?: Intent;
  /** From 1; 0 where there is no intent. */
  intentRef: number;
  lead?: Lead;
}

export function plannedTests(intents: Intent[], leads: Lead[]): PlannedTest[] {
  return intents.flatMap((intent, index) =>
    intent.risks.flatMap((risk) => {
      const lead = risk.test ? undefined : leads.find(({ id }) => id === risk.lead);
      const check = lead ? { ...lead.check, name: lead.id, lead } : risk.test;
      const { promise = lead?.promise, fix = lead?.fix } = risk;
      return check ? [{ ...check, promise, fix, risk, intent, intentRef: index + 1 }] : [];
    }),
  );
}

/** Stands in for the risk that the plan did not state. */
export function unplannedTest(lead: Lead): PlannedTest {
  const [, file = "", line] = /^(.*):(\d+)$/s.exec(lead.location) ?? [];
  const risk: Risk = { risk: lead.summary, location: { file, line: Number(line) }, severity: "high", lead: lead.id };
  return { ...lead.check, name: lead.id, lead, risk, intentRef: 0 };
}
