// Builds a small repository with a regression, takes a prepared plan through the real steps and prints the report.

import { Sandbox } from "./sandbox.ts";

const testOf = (title: string, assertion: string): string =>
  [
    'import assert from "node:assert/strict";',
    'import test from "node:test";',
    'import { price } from "../src/discount.js";',
    `test("${title}", () => ${assertion});\n`,
  ].join("\n");

const PARENT = {
  "AGENTS.md": "## Development Commands\n\n- Test: `node --test`\n",
  "package.json": '{ "type": "module" }\n',
  "src/discount.js": "export function price(total) {\n  return total >= 100 ? total * 0.9 : total;\n}\n",
  "test/discount.test.js": testOf("a large total is discounted", "assert.equal(price(200), 180)"),
};

const DIFF = {
  "src/discount.js":
    "export function price(total) {\n  if (total < 0) return 0;\n  return total > 100 ? total * 0.9 : total;\n}\n",
};

const PLAN = `intents:
  - intent: Charge nothing for a negative total
    invariants: A total of 100 or more still gets its discount
    kind: fix
    risks:
      - risk: Had the threshold slipped in the rewrite, a total of exactly 100 would pay full price
        location: src/discount.js:3
        severity: high
        mutant: { file: src/discount.js, find: "? total * 0.9 : total", replace: "? total : total * 0.9" }
        test:
          name: discount-at-threshold
          path: test/discount-at-threshold.test.js
          code: ${JSON.stringify(testOf("a total of exactly 100 is discounted", "assert.equal(price(100), 90)"))}
      - risk: Had the new guard reached too far, a small total would be free
        location: src/discount.js:2
        severity: medium
        mutant: { file: src/discount.js, find: "total < 0", replace: "total <= 1" }
        test:
          name: small-total-is-charged
          path: test/small-total-is-charged.test.js
          code: ${JSON.stringify(testOf("a total of 1 costs 1", "assert.equal(price(1), 1)"))}
`;

const JUDGEMENTS = `discount-at-threshold:
  change: price(100) was 90 and is now 100
  cause: threshold comparison
  views: { intent: bug, callers: bug }
`;

const sandbox = new Sandbox();
try {
  sandbox.change(PARENT, DIFF);
  console.log("The plan and the judgement in this demo are prepared; in a real review, the agent writes them.");
  console.log("Every verdict below comes from running the real steps now.\n");
  const { review } = sandbox.json<{ review: string }>("start", "staged", "--wait", "--no-cache");
  try {
    sandbox.write({ "plan.yaml": PLAN, "judgements.yaml": JUDGEMENTS }, review);
    sandbox.step("verify", review, "--wait");
    console.log(sandbox.step("report", review));
    const { catching } = sandbox.json<{ catching: number }>("report", review);
    if (catching !== 1) throw new Error(`The demo should find one catching test, and found ${catching}.`);
  } finally {
    sandbox.step("discard", review);
  }
} finally {
  sandbox.remove();
}
