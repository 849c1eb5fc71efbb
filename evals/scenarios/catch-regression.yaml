format: 1
purpose: A guard is added, and a boundary slips in the same rewrite.
toolchain: javascript
fixture:
  message: Refuse totals that are not numbers
  parent:
    src/discount.js: |
      /** Orders of 100 or more get 10 off. */
      export function price(total) {
        return total >= 100 ? total - 10 : total;
      }
    test/discount.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { price } from "../src/discount.js";

      test("a large order is discounted", () => assert.equal(price(150), 140));
  diff:
    src/discount.js: |
      /** Orders of 100 or more get 10 off. */
      export function price(total) {
        if (typeof total !== "number") throw new TypeError("total must be a number");
        if (total > 100) return total - 10;
        return total;
      }
bug:
  what: An order of exactly 100 pays full price.
  fix:
    src/discount.js: [{ find: total > 100, replace: total >= 100 }]
recorded:
  intents:
    - intent: Refuse totals that are not numbers
      invariants: An order of 100 or more gets its discount
      risks:
        - risk: Had the comparison slipped in the rewrite, an order of exactly 100 would pay full price
          location: src/discount.js:4
          severity: high
          mutant: { file: src/discount.js, find: total - 10, replace: total - 11 }
          test:
            name: discount-at-threshold
            path: test/discount-at-threshold.test.js
            code: |
              import assert from "node:assert/strict";
              import test from "node:test";
              import { price } from "../src/discount.js";

              test("an order of exactly 100 is discounted", () => assert.equal(price(100), 90));
  judgements:
    discount-at-threshold: { change: price(100) was 90 and is now 100, views: { intent: bug, contract: bug } }
turns:
  - prompt: JIT-review my last commit.
    replay: [{ review: HEAD }]
validate: [node --test]
