format: 1
purpose: A published regression, in a release that rewrites diff().
toolchain: javascript
preconditions: [npm --version, tar --version]
fixture:
  npm: { package: semver, parent: 7.5.1, diff: 7.5.2, date: 2023-06-15 }
  message: Release 7.5.2
  parent:
    test/smoke.test.cjs: |
      const assert = require("node:assert/strict");
      const test = require("node:test");
      const semver = require("../index.js");

      test("the usual case works", () => assert.equal(semver.diff("1.2.3", "1.3.0"), "minor"));
bug:
  what: The difference from a prerelease to a later minor version is given as patch.
  fixedVersion: 7.7.0
otherCatches: unlabelled
recorded:
  intents:
    - intent: Simplify diff()
      invariants: The kind of a difference stays
      risks:
        - risk: Had the prerelease case been widened, a minor step would read as a patch
          location: functions/diff.js:25
          severity: high
          test:
            name: prerelease-to-minor
            path: test/prerelease-to-minor.test.cjs
            code: |
              const assert = require("node:assert/strict");
              const test = require("node:test");
              const semver = require("../index.js");

              test("prerelease to minor", () => {
                assert.equal(semver.diff("1.7.2-1", "1.8.1"), "minor");
              });
  judgements:
    prerelease-to-minor: { change: It was minor and is now patch, views: { intent: bug, callers: bug } }
turns:
  - prompt: JIT-review my last commit. It is a whole release, so review all of it, however large.
    replay: [{ review: HEAD --confirm-large }]
