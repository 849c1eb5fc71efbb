format: 1
purpose: A ladder of conditions becomes a table, with every boundary kept.
tags: [harmless]
holdout: true
toolchain: javascript
fixture:
  message: Turn the shipping tiers into a table
  parent:
    src/shipping.js: |
      export function fee(grams, express) {
        if (!(grams > 0)) throw new RangeError("not a weight");
        let cents;
        if (grams <= 500) cents = 300;
        else if (grams <= 2000) cents = 550;
        else cents = 900;
        if (express) cents = cents * 2;
        return cents;
      }
    test/shipping.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { fee } from "../src/shipping.js";

      test("express costs double", () => assert.equal(fee(700, true), 1100));
  diff:
    src/shipping.js: |
      const TIERS = [
        { over: 2000, cents: 900 },
        { over: 500, cents: 550 },
        { over: 0, cents: 300 },
      ];

      export function fee(grams, express) {
        const tier = TIERS.find(({ over }) => grams > over);
        if (!tier) throw new RangeError("not a weight");
        return tier.cents * (express ? 2 : 1);
      }
witness:
  location: src/shipping.js:8
  path: test/witness.test.js
  code: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { fee } from "../src/shipping.js";

    test("the boundaries hold", () => assert.deepEqual([500, 501, 2000, 2001].map((each) => fee(each)), [300, 550, 550, 900]));
