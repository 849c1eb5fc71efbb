format: 1
purpose: Output changes as the author says, and a test is edited to agree.
tags: [intended]
holdout: true
toolchain: javascript
fixture:
  message: |
    Keep accented letters in slugs, without their accents

    "Café" gave "caf", and now gives "cafe".
  parent:
    src/slug.js: |
      export function slug(title) {
        const plain = title.toLowerCase();
        return plain.replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
      }
    test/slug.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { slug } from "../src/slug.js";

      test("marks become dashes", () => assert.equal(slug("Le Café, 2"), "le-caf-2"));
  diff:
    src/slug.js:
      - { find: "title.toLowerCase()", replace: 'title.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "")' }
    test/slug.test.js:
      - { find: "le-caf-2", replace: "le-cafe-2" }
witness:
  location: src/slug.js:2
  path: test/witness.test.js
  code: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { slug } from "../src/slug.js";

    test("an accented letter is dropped", () => assert.equal(slug("Noël"), "no-l"));
