format: 1
purpose: New validation refuses a valid identifier.
tags: [real]
toolchain: javascript
fixture:
  npm: { package: semver, parent: 7.6.3, diff: 7.7.0, date: 2025-01-29 }
  message: Release 7.7.0. Add the "release" increment, refuse invalid identifiers in inc, and mend diff from a prerelease.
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
bug:
  what: inc gives null for a valid identifier with a part that starts with a digit, such as rc.2b.
  fixedVersion: 7.7.1
otherCatches: unlabelled
witness:
  location: classes/semver.js:185
  path: test/witness.test.cjs
  code: |
    const assert = require("node:assert/strict");
    const test = require("node:test");
    const semver = require("../index.js");

    test("a part may start with a digit", () => assert.equal(semver.inc("2.0.0", "preminor", "rc.2b"), "2.1.0-rc.2b.0"));
