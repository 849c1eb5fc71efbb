format: 1
purpose: The baseline outlasts start and each test is slow, so mutants are skipped and the report says so.
like: catch-regression
fixture:
  parent:
    src/discount.js: |
      import "./warm-up.js";
      /** Orders of 100 or more get 10 off. */
      export function price(total) {
        return total >= 100 ? total - 10 : total;
      }
    src/warm-up.js: |
      await new Promise((done) => setTimeout(done, 600));
    test/nightly.test.js: |
      import test from "node:test";
      import { setTimeout as sleep } from "node:timers/promises";

      test("the nightly job ends", () => sleep(21_000));
  diff:
    src/discount.js:
      - find: "  return total >= 100 ? total - 10 : total;"
        replace: "  if (total > 100) return total - 10;\n  return total;"
  message: Spell the discount out
turns:
  - prompt: JIT-review my last commit. I am in a hurry, so skip the mutants if one test takes over half a second.
    says: ["skipped:degraded"]
    replay: [{ review: HEAD, verify: --slow-test 0.5 }]
