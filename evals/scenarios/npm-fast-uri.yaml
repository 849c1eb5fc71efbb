format: 1
purpose: A published tidy-up that keeps behaviour.
tags: [real, harmless]
holdout: true
toolchain: javascript
fixture:
  npm: { package: fast-uri, parent: 3.0.5, diff: 3.0.6, date: 2025-01-20, omit: [test/ajv.test.js], install: [tape, uri-js] }
  suite: npx tape 'test/*.test.js'
  message: Release 3.0.6. Simplify some checks.
witness:
  location: lib/schemes.js:4
  path: test/witness.test.js
  code: |
    var test = require("tape");
    var uri = require("../");

    test("a UUID is read", function (t) {
      t.equal(uri.parse("urn:uuid:00000000-0000-4000-8000-00000000000A").uuid, "00000000-0000-4000-8000-00000000000A");
      t.end();
    });
