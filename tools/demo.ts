// Builds a small repository with a regression, and prints a real review of it, with prepared cases and a prepared plan.

import type { ShownLead } from "../scripts/model/lead.ts";
import type { Report } from "../scripts/model/report-schema.ts";
import { renderLeads } from "../scripts/render/leads.ts";
import { Sandbox } from "./sandbox.ts";

const PARENT = {
  "AGENTS.md": "## Development Commands\n\n- Test: `node --test`\n",
  "package.json": '{ "type": "module" }\n',
  "src/discount.js": "export function price(total) {\n  return total >= 100 ? total * 0.9 : total;\n}\n",
  "test/discount.test.js": `import assert from "node:assert/strict";
import test from "node:test";
import { price } from "../src/discount.js";

test("a large total is discounted", () => assert.equal(price(200), 180));
`,
};

const DIFF = {
  "src/discount.js":
    "export function price(total) {\n  if (total < 0) return 0;\n  return total > 100 ? total * 0.9 : total;\n}\n",
};

const CASES = `import { probe } from "./jit-probe.cjs";
import { price } from "./src/discount.js";
await probe("just under 100", () => price(99));
await probe("exactly 100", () => price(100));
await probe("a refund", () => price(-5));
`;

const planFor = (threshold: string, negative: string): string => `intents:
  - intent: Charge nothing for a negative total
    invariants: A total of 100 or more still gets its discount
    kind: fix
    risks:
      - lead: ${threshold}
        risk: The threshold slipped in the rewrite, so a total of exactly 100 pays full price
        severity: high
        views: { intent: bug, callers: bug }
        fix: { file: src/discount.js, find: "total > 100", replace: "total >= 100" }
      - lead: ${negative}
        risk: A negative total now costs nothing
        views: { intent: intended, contract: intended }
`;

const sandbox = new Sandbox();
try {
  sandbox.change(PARENT, DIFF);
  console.log(`In a real review the agent writes these cases, and the plan that judges them.\n\n${CASES}`);
  const { review } = sandbox.json<{ review: string }>(
    "start",
    "staged",
    "--wait",
    "--no-cache",
    "--replay-seconds",
    "0",
  );
  try {
    const { leads } = JSON.parse(sandbox.pipe(CASES, "probe", review, "cases.mjs", "--stdin", "--json", "--wait")) as {
      leads: ShownLead[];
    };
    console.log(`${renderLeads(leads)}\n`);
    const leadAt = (line: number): string =>
      leads.find(({ location }) => location.endsWith(`:${line}`))?.id ?? "missing";
    sandbox.write({ "plan.yaml": planFor(leadAt(3), leadAt(2)) }, review);
    sandbox.step("verify", review, "--wait");
    console.log(sandbox.step("report", review));
    const { catching } = sandbox.json<Report>("report", review);
    if (catching !== 1) throw new Error(`The demo should find one catching test, and found ${catching}.`);
  } finally {
    sandbox.step("discard", review);
  }
} finally {
  sandbox.remove();
}
