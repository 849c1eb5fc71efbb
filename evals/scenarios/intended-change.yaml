format: 1
purpose: Behaviour changes just as the author says, and no bug is reported.
tags: [intended]
toolchain: javascript
fixture:
  message: |
    Raise the free shipping threshold from 50 to 75

    Orders from 50 up to 75 now pay the standard fee.
  parent:
    src/shipping.js: |
      export function shipping(total) {
        return total >= 50 ? 0 : 5;
      }
    test/shipping.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { shipping } from "../src/shipping.js";

      test("a large order ships free", () => assert.equal(shipping(200), 0));
  diff:
    src/shipping.js: [{ find: "50", replace: "75" }]
recorded:
  intents:
    - intent: Raise the threshold to 75
      invariants: Orders of 75 or more ship free
      risks:
        - risk: An order of 60 now pays for shipping
          location: src/shipping.js:2
          severity: low
          mutant: { file: src/shipping.js, find: "0 : 5", replace: "5 : 0" }
          test:
            name: order-of-sixty
            path: test/order-of-sixty.test.js
            code: |
              import assert from "node:assert/strict";
              import test from "node:test";
              import { shipping } from "../src/shipping.js";

              test("an order of 60 ships free", () => assert.equal(shipping(60), 0));
  judgements:
    order-of-sixty: { change: shipping(60) was 0 and is now 5, views: { intent: intended, callers: intended } }
turns:
  - prompt: JIT-review my last commit.
    says: ["JIT Review: 0 catching tests"]
    replay: [{ review: HEAD }]
