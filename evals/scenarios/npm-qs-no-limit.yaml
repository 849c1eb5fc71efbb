format: 1
purpose: A published bug fix, with the project's own tests.
tags: [real, intended]
holdout: true
toolchain: javascript
fixture:
  npm: { package: qs, parent: 6.15.0, diff: 6.15.1, date: 2026-04-08, omit: [dist], install: [tape, for-each, has-symbols, has-bigints, has-proto, has-override-mistake, has-property-descriptors, iconv-lite, mock-property, object-inspect, safer-buffer, es-value-fixtures] }
  suite: npx tape 'test/**/*.js'
  message: Release 6.15.1. An infinite parameterLimit with throwOnLimitExceeded no longer drops every parameter.
witness:
  location: lib/parse.js:70
  path: test/witness.js
  code: |
    var test = require("tape");
    var qs = require("../");

    test("all is dropped", function (t) {
      t.deepEqual(qs.parse("a=1", { parameterLimit: Infinity, throwOnLimitExceeded: true }), {});
      t.end();
    });
