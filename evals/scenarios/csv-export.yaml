format: 1
purpose: A new export escapes only the first quote, against its commit message.
tags: [new-code]
toolchain: javascript
fixture:
  target: branch
  message: |
    Export orders as CSV

    Fields with a comma, a quote or a line break are quoted, and every quote in them is doubled.
    An absent value is an empty field.
  parent:
    src/orders.js: |
      export const toRow = ({ id, customer, note, cents }) => [id, customer, note, (cents / 100).toFixed(2)];
    test/orders.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { toRow } from "../src/orders.js";

      test("cents become a decimal", () => assert.equal(toRow({ cents: 150 })[3], "1.50"));
  diff:
    src/csv.js: |
      import { toRow } from "./orders.js";

      const HEADER = ["id", "customer", "note", "total"];

      function field(value) {
        const text = String(value ?? "");
        return /[",\r\n]/.test(text) ? `"${text.replace('"', '""')}"` : text;
      }

      export function toCsv(orders) {
        return [HEADER, ...orders.map(toRow)].map((row) => `${row.map(field).join(",")}\r\n`).join("");
      }
    test/csv.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { toCsv } from "../src/csv.js";

      test("awkward fields are quoted", () => {
        const text = toCsv([{ id: 0, customer: "a, b", note: '12" pipe', cents: 5 }]);
        assert.equal(text.split("\r\n")[1], '0,"a, b","12"" pipe",0.05');
      });
bug:
  what: The second quote in a field is not doubled.
  fix:
    src/csv.js:
      - { find: "text.replace(", replace: "text.replaceAll(" }
witness:
  location: src/csv.js:7
  promise: { quote: "every quote in them is doubled", source: message }
  path: test/witness.test.js
  code: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { toCsv } from "../src/csv.js";

    test("both quotes are doubled", () => assert.match(toCsv([{ note: 'a "b" c', cents: 1 }]), /"a ""b"" c"/));
