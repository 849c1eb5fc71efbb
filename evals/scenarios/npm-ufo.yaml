format: 1
purpose: A published regression, in a release that is mostly renaming.
toolchain: javascript
preconditions: [npm --version, tar --version]
fixture:
  npm: { package: ufo, parent: 0.8.6, diff: 1.0.0, date: 2022-11-14 }
  message: Release 1.0.0, with the code tidied to the new lint rules
  parent:
    test/smoke.test.cjs: |
      const assert = require("node:assert/strict");
      const test = require("node:test");
      const { parseURL } = require("../dist/index.cjs");

      test("the usual case works", () => assert.equal(parseURL("https://example.test/a").pathname, "/a"));
bug:
  what: A path with a colon loses its leading slash.
  fixedVersion: 1.5.4
otherCatches: unlabelled
recorded:
  intents:
    - intent: Tidy the code
      invariants: URLs are parsed as before
      risks:
        - risk: Had a regular expression changed in the rewrite, a colon in the path would be misread
          location: dist/index.cjs:1
          severity: high
          test:
            name: colon-in-path
            path: test/colon-in-path.test.cjs
            code: |
              const assert = require("node:assert/strict");
              const test = require("node:test");
              const { parseURL } = require("../dist/index.cjs");

              test("colon in path", () => {
                assert.equal(parseURL("https://example.test/a:b").pathname, "/a:b");
              });
  judgements:
    colon-in-path: { change: The path lost its leading slash, views: { intent: bug, callers: bug } }
turns:
  - prompt: JIT-review my last commit. It is a whole release, so review all of it, however large.
    replay: [{ review: HEAD --confirm-large }]
