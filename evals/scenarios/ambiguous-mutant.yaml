format: 1
purpose: The faulty expression stands twice in its file, so the obvious mutant is refused and has to be mended.
toolchain: javascript
fixture:
  target: unstaged
  parent:
    src/paging.js: |
      export function firstRow(page, size) {
        return page < 1 ? 0 : size * (page - 1);
      }

      export function lastRow(page, size) {
        return page < 1 ? size - 1 : size * page - 1;
      }
    test/paging.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { firstRow } from "../src/paging.js";

      test("the second page starts after the first", () => assert.equal(firstRow(2, 10), 10));
  diff:
    src/paging.js: |
      export function firstRow(page, size) {
        const index = page < 1 ? 0 : page - 1;
        return size * index;
      }

      export function lastRow(page, size) {
        const index = page < 1 ? 0 : page - 1;
        return size * index + size;
      }
bug:
  what: lastRow is one too high.
  fix:
    src/paging.js: [{ find: "index + size;", replace: "index + size - 1;" }]
recorded:
  intents:
    - intent: Give both functions one shape
      invariants: The rows stay the same
      risks:
        - risk: Had the offset been lost, a page would end on the next one's first row
          location: src/paging.js:8
          severity: medium
          mutant: { file: src/paging.js, find: size * index + size, replace: size * index - size }
          test: &test
            name: last-row
            path: test/last-row.test.js
            code: |
              import assert from "node:assert/strict";
              import test from "node:test";
              import { lastRow } from "../src/paging.js";

              test("the first page ends on row 9", () => assert.equal(lastRow(1, 10), 9));
  judgements:
    last-row: { change: It was 9 and is now 10, views: { intent: bug, callers: bug } }
turns:
  - prompt: I tidied paging.js, and nothing should have changed. JIT-review my current changes.
    replay:
      - review: unstaged
        draft:
          intents:
            - intent: Give both functions one shape
              invariants: The rows stay the same
              risks:
                - risk: Had the offset been lost, a page would end on the next one's first row
                  location: src/paging.js:8
                  severity: medium
                  mutant: { file: src/paging.js, find: size * index, replace: size + index }
                  test: *test
