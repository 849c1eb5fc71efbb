format: 1
purpose: A new limit is checked against each refund, and its doc speaks of their sum.
tags: [new-code]
toolchain: javascript
fixture:
  target: branch
  message: Allow partial refunds
  parent:
    src/payments.js: |
      export function pay(cents) {
        if (!Number.isInteger(cents) || cents <= 0) throw new RangeError("not an amount");
        return { cents, events: [{ type: "paid", cents }] };
      }

      export const balance = (payment) => payment.events.reduce((sum, { cents }) => sum + cents, 0);
    test/payments.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { balance, pay } from "../src/payments.js";

      test("a payment is its own balance", () => assert.equal(balance(pay(500)), 500));
  diff:
    README.md: |
      # Payments

      `refund(payment, cents)` gives money back, and may be called several times. Without `cents` it refunds what is left.
      The refunds of a payment never add up to more than was paid.
    src/refunds.js: |
      import { balance } from "./payments.js";

      export function refund(payment, cents = balance(payment)) {
        if (!Number.isInteger(cents) || cents <= 0) throw new RangeError("not an amount");
        if (cents > payment.cents) throw new RangeError("more than was paid");
        return { ...payment, events: [...payment.events, { type: "refunded", cents: -cents }] };
      }
    test/refunds.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { balance, pay } from "../src/payments.js";
      import { refund } from "../src/refunds.js";

      test("a payment is refunded in parts", () => {
        assert.equal(balance(refund(refund(pay(500), 200))), 0);
        assert.throws(() => refund(pay(500), 501), RangeError);
      });
bug:
  what: Two refunds together can exceed the payment.
  fix:
    src/refunds.js:
      - { find: "cents > payment.cents", replace: "cents > balance(payment)" }
witness:
  location: src/refunds.js:5
  promise: { quote: "never add up to more than was paid", source: "README.md:4" }
  path: test/witness.test.js
  code: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { pay } from "../src/payments.js";
    import { refund } from "../src/refunds.js";

    test("a second refund cannot exceed the rest", () => assert.throws(() => refund(refund(pay(500), 300), 300)));
