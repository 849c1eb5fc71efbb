# Copy to REVIEW/plan.yaml. At most 5 intents, and 3 risks an intent. Every field is in references/plan.md.
intents:
  - intent: Charge nothing for a negative total
    invariants: A total of 100 or more still gets its discount
    kind: fix                       # feature, fix, refactor, removal or performance
    risks:
      - risk: Had the threshold slipped in the rewrite, a total of exactly 100 would pay full price
        location: src/discount.js:3 # the line at fault
        severity: high              # high, medium or low
        views: { intent: bug, contract: bug, callers: unsure }   # your judgement, should it come true
        mutant: { file: src/discount.js, find: "total > 100", replace: "total > 101" }
        test:
          name: discount-at-threshold
          path: test/discount-at-threshold.test.js   # a new file, named like the project's own tests
          code: |
            import assert from "node:assert/strict";
            import test from "node:test";
            import { price } from "../src/discount.js";
            test("100 is discounted", () => assert.equal(price(100), 90));
      - { risk: The audit record is sent twice, location: "src/discount.js:9", severity: low, untestable: needs the audit service }
