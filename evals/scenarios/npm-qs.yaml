format: 1
purpose: A published regression, in a release that adds cycle detection.
toolchain: javascript
preconditions: [npm --version, tar --version]
fixture:
  npm: { package: qs, parent: 6.9.6, diff: 6.10.0, date: 2021-03-18, omit: [test, dist] }
  message: Release 6.10.0, in which stringify throws on cycles instead of looping
  parent:
    test/smoke.test.cjs: |
      const assert = require("node:assert/strict");
      const test = require("node:test");
      const qs = require("../lib/index.js");

      test("the usual case works", () => assert.equal(qs.stringify({ a: 1 }), "a=1"));
bug:
  what: An object that is reached twice without a cycle is refused as cyclic.
  fixedVersion: 6.10.2
otherCatches: unlabelled
recorded:
  intents:
    - intent: Throw on cycles
      invariants: Values without a cycle are still written
      risks:
        - risk: Had every object seen been taken for a cycle, a shared one would throw
          location: lib/stringify.js:75
          severity: high
          test:
            name: shared-object
            path: test/shared-object.test.cjs
            code: |
              const assert = require("node:assert/strict");
              const test = require("node:test");
              const qs = require("../lib/index.js");

              test("shared object", () => {
                const shared = { x: 1 };
                assert.equal(qs.stringify({ a: shared, b: shared }, { encode: false }), "a[x]=1&b[x]=1");
              });
  judgements:
    shared-object: { change: It now throws a RangeError, views: { intent: bug, callers: bug } }
turns:
  - prompt: JIT-review my last commit. It is a whole release, so review all of it, however large.
    replay: [{ review: HEAD --confirm-large }]
