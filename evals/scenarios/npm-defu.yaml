format: 1
purpose: A published breaking change that the author declares.
tags: [intended]
toolchain: javascript
preconditions: [npm --version, tar --version]
fixture:
  npm: { package: defu, parent: 5.0.1, diff: 6.0.0, date: 2022-03-21 }
  message: "Release 6.0.0\n\nBreaking: when arrays are merged, the defaults now come last.\nBreaking: the exports are named. defu.fn, defu.arrayFn and defu.extend are now defuFn, defuArrayFn and createDefu,\nand require() returns an object."
  parent:
    test/smoke.test.cjs: |
      const assert = require("node:assert/strict");
      const test = require("node:test");
      const loaded = require("../dist/defu.cjs"), defu = loaded.defu ?? loaded;

      test("the usual case works", () => assert.deepEqual(defu({ a: 1 }, { b: 2 }), { a: 1, b: 2 }));
bug:
  what: The types still declare fn, arrayFn and extend, which are gone.
  optional: true
  fix:
    dist/defu.d.ts:
      - { find: "    fn: DefuFn;\n    arrayFn: DefuFn;\n    extend(merger?: Merger): DefuFn;\n", replace: "" }
recorded:
  intents:
    - intent: Put the defaults last in merged arrays
      invariants: No element is lost
      risks:
        - risk: Callers that rely on the old order get another
          location: dist/defu.cjs:1
          severity: high
          test:
            name: array-order
            path: test/array-order.test.cjs
            code: |
              const assert = require("node:assert/strict");
              const test = require("node:test");
              const loaded = require("../dist/defu.cjs"), defu = loaded.defu ?? loaded;

              test("array order", () => {
                assert.deepEqual(defu({ a: [1] }, { a: [2] }).a, [2, 1]);
              });
  judgements:
    array-order: { change: The defaults now come last, views: { intent: intended, callers: intended } }
turns:
  - prompt: JIT-review my last commit. It is a whole release, so review all of it, however large.
    replay: [{ review: HEAD --confirm-large }]
