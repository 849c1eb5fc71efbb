format: 1
purpose: Recursion becomes a loop, and a visitor skips a node that a plugin inserts.
tags: [real]
toolchain: javascript
fixture:
  npm: { package: postcss, parent: 8.5.16, diff: 8.5.17, date: 2026-07-11 }
  message: Release 8.5.17. Stop overflowing the stack on deep trees, harden fromJSON, and mend Input#origin for an unmapped end.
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
  what: A rule that is inserted after the current one is visited only after RootExit.
  fixedVersion: 8.5.25
otherCatches: unlabelled
witness:
  location: lib/lazy-result.js:550
  path: test/witness.test.cjs
  code: |
    const assert = require("node:assert/strict");
    const test = require("node:test");
    const postcss = require("../lib/postcss.js");

    test("an inserted sibling is visited before the root is left", () => {
      const seen = [];
      const Rule = (rule) => {
        seen.push(rule.selector);
        if (rule.first?.type === "rule") rule.after(rule.first);
      };
      const plugin = { postcssPlugin: "lift", Rule, RootExit: () => void seen.push("exit") };
      postcss([plugin]).process("p { q {} }", { from: undefined }).css;
      assert.deepEqual(seen.slice(0, 3), ["p", "q", "exit"]);
    });
