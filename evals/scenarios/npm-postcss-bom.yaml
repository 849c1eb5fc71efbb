format: 1
purpose: A published change of output that the author announces.
tags: [real, intended]
toolchain: javascript
fixture:
  npm: { package: postcss, parent: 8.5.23, diff: 8.5.24, date: 2026-07-28 }
  message: Release 8.5.24. Keep a byte order mark in the output.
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
witness:
  location: lib/stringifier.js:1
  path: test/witness.test.cjs
  code: |
    const assert = require("node:assert/strict");
    const test = require("node:test");
    const postcss = require("../lib/postcss.js");

    test("a byte order mark is dropped", () => assert.equal(postcss.parse("\uFEFFa{}").toString(), "a{}"));
