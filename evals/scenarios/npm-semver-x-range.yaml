format: 1
purpose: Published, stricter parsing that the author announces.
tags: [real, intended]
holdout: true
toolchain: javascript
fixture:
  npm: { package: semver, parent: 7.8.3, diff: 7.8.4, date: 2026-06-09 }
  message: Release 7.8.4. Refuse ranges with a number after an x, such as 1.x.5.
  parent:
    test/smoke.test.cjs: |
      const assert = require("node:assert/strict");
      const test = require("node:test");
      const semver = require("../index.js");

      test("the usual calls work", () => {
        assert.equal(semver.inc("1.2.3", "prerelease", "beta"), "1.2.4-beta.0");
        assert.equal(semver.diff("1.2.3", "1.3.0"), "minor");
        assert.ok(semver.satisfies("1.2.3", "1.x || ^2.1.0"));
      });
witness:
  location: classes/range.js:410
  path: test/witness.test.cjs
  code: |
    const assert = require("node:assert/strict");
    const test = require("node:test");
    const semver = require("../index.js");

    test("a number may follow an x", () => assert.ok(semver.validRange("2.x.7")));
