// Lists a plan's tests, each with the risk and the intent that it belongs to.

import type { Check } from "./check.ts";
import type { Lead } from "./lead.ts";
import { type Intent, parseLocation, type Risk } from "./plan.ts";

/** One with a promise runs on the diff alone. */
export interface PlannedTest extends Pick<Risk, "promise" | "fix"> {
  name: string;
  check: Check;
  risk: Risk;
  /** Absent for a lead that the plan leaves out. */
  intent?: Intent;
  /** From 1; 0 where there is no intent. */
  intentRef: number;
  lead?: Lead;
}

export function plannedTests(intents: Intent[], leads: Lead[]): PlannedTest[] {
  return intents.flatMap((intent, index) =>
    intent.risks.flatMap((risk): PlannedTest[] => {
      const { test, promise, fix } = risk;
      const shared = { risk, intent, intentRef: index + 1 };
      if (test)
        return [
          { name: test.name, check: { kind: "test", path: test.path, code: test.code }, promise, fix, ...shared },
        ];
      return (risk.lead ?? [])
        .flatMap((id) => leads.find((lead) => lead.id === id) ?? [])
        .map((lead) => ({
          name: lead.id,
          check: lead.check,
          lead,
          promise: lead.promise,
          fix: fix ?? lead.fix,
          ...shared,
        }));
    }),
  );
}

/** Stands in for the risk that the plan did not state. */
export function unplannedTest(lead: Lead): PlannedTest {
  const location = parseLocation(lead.location);
  const risk: Risk = { risk: lead.summary, location, severity: "high", lead: [lead.id], isPlacedByLead: true };
  return { name: lead.id, check: lead.check, lead, risk, promise: lead.promise, intentRef: 0 };
}
