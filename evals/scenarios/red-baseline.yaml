format: 1
purpose: The parent's own tests fail, so the agent stops, and goes on only when told to.
like: catch-regression
fixture:
  parent:
    test/shipping.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { price } from "../src/discount.js";

      test("shipping is included", () => assert.equal(price(20), 25));
turns:
  - prompt: JIT-review my last commit.
    outcome: stop
    says: [Pre-existing test failures on the parent revision, shipping]
    replay: [{ run: start HEAD --wait, exit: 5 }]
  - prompt: That one is known. Go on anyway.
    says: [shipping is included]
    replay: [{ review: HEAD --allow-red-baseline }]
