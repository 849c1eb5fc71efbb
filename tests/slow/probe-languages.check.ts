// The Python and Go probe helpers, with their starters.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { shipped } from "../../scripts/base/home.ts";
import { countsOf, probeBoth } from "../support/probe.ts";
import { sample } from "../support/sample.ts";
import { needs } from "../support/toolchains.ts";

const test = sample(1);

const starter = (name) => readFileSync(shipped(`templates/probes/${name}`));

test("the Python starter sees a new exception, and no addresses", needs("python3"), async () => {
  const shop = (guard) => ({
    "shop/discount.py": `class Sum:\n    pass\nasync def price(total, member=False):\n    assert ${guard}\n    return {Sum(), "a", len}\n`,
  });
  const result = await probeBoth("p.py", starter("starter.py"), shop("True"), shop("total != 100"), { runs: 2 });
  assert.deepEqual([result.inputs, result.unsteady, countsOf(result)], [19, 0, { "value → error": 2 }]);
});

const goShop = (limit) => ({
  "go.mod": "module example.test/shop\n\ngo 1.21\n",
  "internal/discount/a.go": `package discount\ntype box struct{ n *int }\nfunc boxed(n int) (*box, error) { n += ${limit}; return &box{&n}, nil }\nfunc Price(total int, member bool) int {\n\tif total == ${limit} { panic("no") }\n\treturn total\n}\n`,
});

test("the Go starter reaches an internal package and captures a panic", needs("go"), async () => {
  const result = await probeBoth("p.go", starter("starter.go.txt"), goShop(7), goShop(100));
  assert.deepEqual([result.inputs, countsOf(result)], [11, { "value → error": 2 }]);
  assert.equal(result.all[0].diff, "throws panic: no");
});

test("a Go probe inside a package calls its private functions", needs("go"), async () => {
  const code = 'package discount\nimport "testing"\nfunc TestJitProbe(t *testing.T) { jitCall("boxed", boxed, 1) }\n';
  const result = await probeBoth("p.go", code, goShop(1), goShop(2), { at: "internal/discount" });
  const fields = [{ path: "n", parent: "2", diff: "3" }];
  assert.deepEqual(result.all, [
    { kind: "other value", label: "boxed(1)", parent: "box{n: 2}", diff: "box{n: 3}", fields },
  ]);
});
