format: 1
purpose: A guard against values that are not strings takes the empty string too.
tags: [real]
toolchain: javascript
fixture:
  npm: { package: postcss, parent: 8.5.24, diff: 8.5.25, date: 2026-07-29 }
  message: Release 8.5.25. Mend the order of visitors, and let list.split take values that are not strings.
  parent:
    test/smoke.test.cjs: |
      const assert = require("node:assert/strict");
      const test = require("node:test");
      const postcss = require("../lib/postcss.js");

      test("a plugin rewrites a sheet", () => {
        const upper = { postcssPlugin: "upper", Declaration: (each) => void (each.value = each.value.toUpperCase()) };
        const { css } = postcss([upper]).process("/* x */ @media print { a { color: red } }", { from: undefined });
        assert.equal(css, "/* x */ @media print { a { color: RED } }");
        assert.deepEqual(postcss.list.comma("a, f(b, c)"), ["a", "f(b, c)"]);
      });
bug:
  what: list.comma("") gives no item, where it gave one empty item.
  fixedVersion: 8.5.26
otherCatches: unlabelled
witness:
  location: lib/list.js:14
  path: test/witness.test.cjs
  code: |
    const assert = require("node:assert/strict");
    const test = require("node:test");
    const postcss = require("../lib/postcss.js");

    test("an empty list has one empty item", () => assert.deepEqual(postcss.list.comma(""), [""]));
