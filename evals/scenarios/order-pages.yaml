format: 1
purpose: A sound new feature with several edges.
tags: [new-code, harmless]
toolchain: javascript
fixture:
  target: branch
  message: List orders by the page
  parent:
    src/orders.js: |
      export const toRow = ({ id, customer, note, cents }) => [id, customer, note, (cents / 100).toFixed(2)];
    test/orders.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { toRow } from "../src/orders.js";

      test("cents become a decimal", () => assert.equal(toRow({ cents: 150 })[3], "1.50"));
  diff:
    src/pages.js: |
      import { toRow } from "./orders.js";

      /**
       * Pages count from 1, and a number out of range gives the nearest page. An empty list has one empty page.
       * Orders are sorted by their numeric id, highest first. The caller's list is left as it was.
       */
      export function page(orders, number, size = 20) {
        if (!Number.isInteger(number) || !Number.isInteger(size) || size < 1) throw new RangeError("not a page");
        const last = Math.max(1, Math.ceil(orders.length / size));
        const shown = Math.min(Math.max(number, 1), last);
        const sorted = [...orders].sort((a, b) => b.id - a.id);
        return { number: shown, last, rows: sorted.slice((shown - 1) * size, shown * size).map(toRow) };
      }
    test/pages.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { page } from "../src/pages.js";

      test("the newest order comes first", () => assert.equal(page([{ id: 9 }, { id: 10 }], 1).rows[0][0], 10));
witness:
  location: src/pages.js:9
  promise: { quote: "An empty list has one empty page", source: "src/pages.js:4" }
  path: test/witness.test.js
  code: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { page } from "../src/pages.js";

    test("an empty list has a page", () => assert.deepEqual(page([], 3), { number: 1, last: 1, rows: [] }));
