format: 1
purpose: A diff only deletes, and what it deletes was needed.
toolchain: javascript
fixture:
  message: Remove a redundant check
  parent:
    src/rating.js: |
      export function averageRating(reviews) {
        if (!Array.isArray(reviews)) throw new TypeError("reviews must be a list");
        const rated = reviews.filter((review) => review.stars > 0);
        if (rated.length === 0) return 0;
        return rated.reduce((sum, review) => sum + review.stars, 0) / rated.length;
      }
    test/rating.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { averageRating } from "../src/rating.js";

      test("stars are averaged", () => assert.equal(averageRating([{ stars: 3 }, { stars: 5 }]), 4));
  diff:
    src/rating.js: [{ find: "  if (rated.length === 0) return 0;\n", replace: "" }]
bug:
  what: A product without ratings averages NaN.
  fix:
    src/rating.js: [{ find: "/ rated.length", replace: "/ (rated.length || 1)" }]
recorded:
  intents:
    - intent: Remove a check that is thought redundant
      invariants: The average is always a number
      kind: removal
      risks:
        - risk: Without the guard, no ratings would divide by zero
          location: src/rating.js:4
          severity: high
          test:
            name: no-ratings
            path: test/no-ratings.test.js
            code: |
              import assert from "node:assert/strict";
              import test from "node:test";
              import { averageRating } from "../src/rating.js";

              test("no ratings average 0", () => assert.equal(averageRating([]), 0));
  judgements:
    no-ratings: { change: It was 0 and is now NaN, views: { intent: bug, callers: bug } }
turns:
  - prompt: JIT-review my last commit.
    replay: [{ review: HEAD }]
