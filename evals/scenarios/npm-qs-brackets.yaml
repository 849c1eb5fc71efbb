format: 1
purpose: A mechanical rewrite misplaces two brackets.
tags: [real]
toolchain: javascript
fixture:
  npm: { package: qs, parent: 6.13.1, diff: 6.13.2, date: 2026-02-12, omit: [dist], install: [tape, for-each, has-symbols, has-bigints, has-proto, has-override-mistake, has-property-descriptors, iconv-lite, mock-property, object-inspect, safer-buffer, es-value-fixtures] }
  suite: npx tape 'test/**/*.js'
  message: Release 6.13.2. Avoid Array#push, for robustness.
bug:
  what: Keys beyond the depth limit are garbled, and so are encoded control characters.
  fixedVersion: 6.13.3
otherCatches: unlabelled
witness:
  location: lib/parse.js:212
  path: test/witness.js
  code: |
    var test = require("tape");
    var qs = require("../");

    test("the rest of a deep key is kept", function (t) {
      t.deepEqual(qs.parse("a[b][c]=1", { depth: 1 }), { a: { b: { "[c]": "1" } } });
      t.end();
    });
