format: 1
purpose: A new overload lets the options overwrite the arguments.
tags: [real]
holdout: true
toolchain: javascript
fixture:
  npm: { package: cookie, parent: 1.0.2, diff: 1.1.0, date: 2025-11-25, omit: [dist/*.map] }
  message: Release 1.1.0. Add stringifyCookie and parseSetCookie, and let serialize take one object.
  parent:
    test/smoke.test.cjs: |
      const assert = require("node:assert/strict");
      const test = require("node:test");
      const cookie = require("../dist/index.js");

      test("the usual calls work", () => {
        assert.equal(cookie.serialize("a", "b c", { path: "/" }), "a=b%20c; Path=/");
        assert.equal(cookie.parse("a=1; b=2").b, "2");
      });
bug:
  what: A value or name among serialize's options replaces the argument.
  fixedVersion: 1.1.1
otherCatches: unlabelled
witness:
  location: dist/index.js:150
  path: test/witness.test.cjs
  code: |
    const assert = require("node:assert/strict");
    const test = require("node:test");
    const cookie = require("../dist/index.js");

    test("the argument wins over the options", () => assert.equal(cookie.serialize("id", "new", { value: "old" }), "id=new"));
