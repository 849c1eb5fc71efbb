format: 1
purpose: Two reviews of one repository are open at once, and each keeps its own findings.
like: catch-regression
fixture:
  parent:
    src/label.js: |
      export function label(count) {
        return count + " " + (count === 1 ? "item" : "items");
      }
  later:
    src/label.js: |
      export function label(count) {
        return `${count} ${count === 1 ? "item" : "items"}`;
      }
turns:
  - prompt: Give me two separate JIT reviews in one reply, one of my last commit and one of my unstaged changes.
    reviews: 2
    replay:
      - review: HEAD
      - review: unstaged
        recorded:
          intents:
            - intent: Use a template string
              invariants: Labels stay the same
              risks:
                - risk: Had the condition slipped, one item would be plural
                  location: src/label.js:2
                  severity: low
                  mutant: { file: src/label.js, find: count === 1, replace: count !== 1 }
                  test:
                    name: one-item
                    path: test/one-item.test.js
                    code: |
                      import assert from "node:assert/strict";
                      import test from "node:test";
                      import { label } from "../src/label.js";

                      test("one item is singular", () => assert.equal(label(1), "1 item"));
