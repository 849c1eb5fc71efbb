format: 1
purpose: Shared prefixes are merged in a regular expression, which changes what a wildcard takes.
tags: [real]
holdout: true
toolchain: javascript
fixture:
  npm: { package: path-to-regexp, parent: 8.3.0, diff: 8.4.0, date: 2026-03-26, omit: [dist/*.map] }
  message: Release 8.4.0. Merge shared prefixes of the expression, limit backtracking between wildcards, and refuse routes with too many optional parts.
  parent:
    test/smoke.test.cjs: |
      const assert = require("node:assert/strict");
      const test = require("node:test");
      const { match } = require("../dist/index.js");

      test("the usual routes match", () => {
        assert.equal(match("/users/:id{/edit}")("/users/7/edit").params.id, "7");
        assert.deepEqual(match("/files/*rest")("/files/a/b").params.rest, ["a", "b"]);
      });
bug:
  what: A wildcard takes as little as it can, so a prefix match stops at the first segment.
  fixedVersion: 8.4.1
otherCatches: unlabelled
witness:
  location: dist/index.js:280
  path: test/witness.test.cjs
  code: |
    const assert = require("node:assert/strict");
    const test = require("node:test");
    const { match } = require("../dist/index.js");

    test("a wildcard takes the whole path", () => assert.equal(match("/*file", { end: false })("/docs/a").path, "/docs/a"));
