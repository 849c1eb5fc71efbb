format: 1
purpose: A rewrite of slow patterns keeps only their first branch.
tags: [real]
holdout: true
toolchain: javascript
fixture:
  npm: { package: picomatch, parent: 4.0.3, diff: 4.0.4, date: 2026-03-23 }
  message: "Release 4.0.4. Guard against repeated extglobs that backtrack badly: rewrite them where that is safe, and else take them as plain text. Ignore inherited names in POSIX classes."
  parent:
    test/smoke.test.cjs: |
      const assert = require("node:assert/strict");
      const test = require("node:test");
      const picomatch = require("../index.js");

      test("the usual globs match", () => {
        assert.ok(picomatch.isMatch("src/a.js", "**/*.{js,ts}"));
        assert.ok(picomatch.isMatch("abab", "+(a|b)"));
        assert.ok(!picomatch.isMatch("a1", "[[:alpha:]][[:alpha:]]"));
      });
bug:
  what: A repeated extglob with starred branches loses all but the first.
  fixedVersion: 4.0.5
otherCatches: unlabelled
witness:
  location: lib/parse.js:250
  path: test/witness.test.cjs
  code: |
    const assert = require("node:assert/strict");
    const test = require("node:test");
    const picomatch = require("../index.js");

    test("every branch matches", () => assert.ok(picomatch.isMatch("y", "+(*(x)|*(y))")));
