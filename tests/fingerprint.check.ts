// Which tests count as duplicates of each other.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fingerprint } from "../scripts/languages/syntax/fingerprint.ts";

// In each sample NAME and LOCAL are free choices and NOTE is a comment. Each edit changes what the test does.
const SAMPLES = {
  "t/a.ts": [
    'import { price } from "../a.js";\n// NOTE\ntest("NAME", () => {\n  const LOCAL: number = price(1, `a ${2} b`);\n  assert.ok(/x/.test("in put"), LOCAL);\n});',
    [
      ["price", "cost"],
      ["(1", "(2"],
      ["in put", "in  put"],
      ["} b", "}  b"],
      ["../a", "../b"],
      ["ok", "equal"],
    ],
  ],
  "t/a.py": [
    'from shop import price\nclass TestNAME:\n    def test_NAME(self, tmp_path):\n        """NOTE"""\n        for LOCAL in [1]:  # NOTE\n            price(LOCAL, key=f"a {1}")\n        assert price(2)\n',
    [
      ["price", "cost"],
      ["key", "other"],
      ["tmp_path", "capsys"],
      ["        assert", "            assert"],
      ["a {", "a  {"],
    ],
  ],
  "a.go": [
    'package a\n// NOTE\nfunc TestNAME(t *testing.T) {\n\tt.Run("NAME", func(t *testing.T) {\n\t\tLOCAL := price(T{key: "a b"})\n\t\tsum := sum(LOCAL)\n\t\tcheck(sum)\n\t})\n}\n',
    [
      ["price", "cost"],
      ["key", "other"],
      ["a b", "a  b"],
      ["sum", "product"],
    ],
  ],
  "tests/a.rs": [
    '// NOTE\n#[test]\nfn NAME() {\n    let LOCAL = price("a b");\n    assert_eq!(LOCAL.total, 1);\n}\n',
    [
      ["price", "cost"],
      ["total", "net"],
      ["a b", "ab"],
      ["1", "2"],
    ],
  ],
  "A.java": [
    'class NAMETest {\n  /* NOTE */ @Test @DisplayName("NAME") void NAME() {\n    int LOCAL = Shop.price("a b");\n    assertEquals(1, LOCAL);\n  }\n}\n',
    [
      ["price", "cost"],
      ["Shop", "Till"],
      ["a b", "ab"],
      ["1", "2"],
    ],
  ],
  "a.rb": [
    '# NOTE\nassert_equal 1, price("a b")\n',
    [
      ["price", "cost"],
      ["a b", "a  b"],
    ],
  ],
};

for (const [path, [code, edits]] of Object.entries(SAMPLES)) {
  test(`names, comments and blank lines do not matter in ${path}`, async () => {
    const word = fc.stringMatching(/^zq[a-z]{1,6}$/);
    const property = fc.asyncProperty(word, word, async (name, local) => {
      const renamed = code.replaceAll("NAME", name).replaceAll("LOCAL", `v${local}`).replaceAll("NOTE", local);
      assert.equal(await fingerprint(path, renamed.replaceAll("\n", " \r\n\r\n")), await fingerprint(path, code));
    });
    await fc.assert(property, { seed: 7, numRuns: 15 });
  });

  test(`inputs, expectations and called names matter in ${path}`, async () => {
    for (const [from, to] of edits) {
      assert.notEqual(await fingerprint(path, code.replaceAll(from, to)), await fingerprint(path, code), from);
    }
  });
}

test("a name that is also a key, swapped variables and another folder's module all matter", async () => {
  for (const [one, other] of [
    ["const { a } = m; f(a);", "const { b } = m; f(b);"],
    ["const a = 1; f({ a });", "const b = 1; f({ b });"],
    ["const a = 1, b = 2; f(a, b);", "const a = 1, b = 2; f(b, a);"],
    ["{ const a = 1; } a();", "{ const b = 1; } b();"],
  ]) {
    assert.notEqual(await fingerprint("a.js", one), await fingerprint("a.js", other), one);
  }
  assert.notEqual(await fingerprint("x/a.js", 'import "./m.js"'), await fingerprint("y/a.js", 'import "./m.js"'));
  assert.equal(await fingerprint("x/a.js", 'import "./m.js"'), await fingerprint("y/b.js", "import '../x/m.js';"));
});
