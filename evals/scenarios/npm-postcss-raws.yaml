format: 1
purpose: A speed-up goes round a method that subclasses override.
tags: [real]
toolchain: javascript
fixture:
  npm: { package: postcss, parent: 8.5.10, diff: 8.5.11, date: 2026-04-26 }
  message: Release 8.5.11. Speed up parsing of nested brackets, and stringifying.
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
  what: A custom stringifier's raw() is no longer asked when the node has that raw.
  fixedVersion: 8.5.14
otherCatches: unlabelled
witness:
  location: lib/stringifier.js:89
  path: test/witness.test.cjs
  code: |
    const assert = require("node:assert/strict");
    const test = require("node:test");
    const postcss = require("../lib/postcss.js");
    const Stringifier = require("../lib/stringifier.js");

    test("a subclass decides the white space", () => {
      class Tight extends Stringifier {
        raw(node, own, detect) {
          return own === "before" ? "" : super.raw(node, own, detect);
        }
      }
      let css = "";
      new Tight((part) => (css += part)).stringify(postcss.parse("a{  top:0}"));
      assert.equal(css, "a{top:0}");
    });
