// Cases, saved as tests of the project's framework. `save` itself refuses one that does not catch.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import dedent from "dedent";
import { agentsMd, Repo } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { CATCH, plan, SHOP } from "../support/shop.ts";
import { needs } from "../support/toolchains.ts";

const test = sample(2);

/** Probes with each script, cites every lead and saves all. `texts` holds the saved files by path. */
async function saveCases(repo, scripts) {
  const review = await repo.start("--no-suite");
  const leads = [];
  for (const [file, input] of Object.entries(scripts))
    leads.push(...(await repo.json(["probe", review, file, "--stdin", "--wait"], { input })).leads);
  const risks = [
    { risk: "Slips", lead: leads.map(({ id }) => id), severity: "high", views: { intent: "bug", contract: "bug" } },
  ];
  await repo.verify(review, { intents: [{ intent: "Tidy", invariants: "Results stay", risks }] });
  const { findings } = await repo.json(["report", review]);
  const proposed = findings.flatMap(({ catches }) => catches.map(({ path }) => path));
  const { saved, leftOut } = await repo.json(["save", review, "--all", "--yes", "--wait"]);
  const texts = Object.fromEntries(saved.map(({ path }) => [path, readFileSync(join(repo.dir, path), "utf8")]));
  for (const [path, text] of Object.entries(texts)) {
    assert.ok(proposed.includes(path), `${path} among ${proposed}`);
    assert.doesNotMatch(text, /jit|probe|== True|unused/i);
  }
  return { review, texts, leftOut };
}

const shop = (old) => dedent`
  export const price = (total) => (total ${old ? ">=" : ">"} 100 ? total - 10 : total);
  export const order = async (total) => ({ id: Math.random(), key: process.env.SHOP_TOKEN, due: price(total) });
  export const sign = () => ${old ? "process.env.SHOP_TOKEN" : '""'};
  export function top(items) {
    if (${old} && items.length === 0) throw new RangeError("empty");
    return (${old} ? [...items] : items).sort()[0];
  }
`;

test("JavaScript and shell cases save as tests, except one that would hold a secret", async () => {
  const repo = new Repo({
    "AGENTS.md": agentsMd("node --test"),
    "package.json": '{ "name": "shop", "type": "module", "bin": "cli.js" }',
    "src/shop.js": shop(true),
    "cli.js": dedent`
      import { order } from "./src/shop.js";
      const { id, due } = await order(Number(process.argv[2]));
      console.log(JSON.stringify({ id, due }));
      if (due === 100 && process.argv[3]) setInterval(() => {}, 100);
    `,
    "test/shop.test.js": 'import test from "node:test";\nimport "../src/shop.js";\ntest("loads", () => {});\n',
  }).write({ "src/shop.js": shop(false) });
  repo.env.SHOP_TOKEN = "k3y9a8b7c6d5e4f3g2h1";
  const { texts, leftOut } = await saveCases(repo, {
    "cases.mjs": dedent`
      import { call, probe } from "./jit-probe.cjs";
      import { order, price, sign, top } from "./src/shop.js";
      const unused = 1;
      const twice = (n) => n * 2;
      const check = (name, total) => probe(name, () => price(total));
      check("small", unused);
      check("at the limit", 100);
      for (const [name, half] of [["low", 5], ["even", 50]])
        await probe(${"`order: ${name}`"}, () => {
          const total = twice(half);
          return order(total);
        });
      await probe("no items", () => top([]));
      await probe("signs", () => sign());
      for (const items of [[1], [2, 1]]) await call("top", top, items);
    `,
    "test/cases.test.js": dedent`
      import { beforeEach, test } from "node:test";
      import { probe } from "./jit-probe.cjs";
      import { price } from "../src/shop.js";
      let total;
      beforeEach(() => { total = 100; });
      test("cases", async () => {
        const unused = 3;
        await probe("three", () => price(unused));
        await probe("after a hook", () => price(total));
      });
    `,
    "cases.sh": dedent`
      unused=1
      buy() { shop "$@"; }
      for total in 5 100; do jit_case "buys for $total" 'buy $total'; done
      jit_case 'keeps a receipt' 'shop 100 | cut -d, -f2 > ~/receipt'
      jit_case ends 'shop 100 wait' 3
    `,
  });
  assert.equal(Object.keys(texts).length, 8, leftOut.join("\n"));
  assert.equal(
    texts["test/order_even.test.js"],
    `${dedent`
      import assert from "node:assert";
      import { test } from "node:test";
      import { order } from "../src/shop.js";

      const twice = (n) => n * 2;

      test("order: even", async () => {
        const half = 50;
        const total = twice(half);
        const result = await order(total);
        assert.strictEqual(result.due, 90);
      });
    `}\n`,
  );
  assert.match(texts["test/buys_for_100.test.js"], /assert\.strictEqual\(JSON\.parse\(result\.stdout\)\.due, 90\)/);
  assert.match(leftOut.join(), /^probe-\d cannot be saved: the test would hold a secret/);
  assert.ok(!repo.git("diff", "--cached").includes(repo.env.SHOP_TOKEN));
});

const cart = (old) => dedent`
  import sys

  def quote(total, member=False):
      if ${old ? "total < 0" : "False"}:
          raise ValueError("negative")
      return {"total": total, "free": total ${old ? ">=" : ">"} 100, "tags": ("a", ${old ? "member" : "False"})}

  def main():
      print("Quote")
      print("free:", quote(int(sys.argv[1]))["free"])
`;

for (const command of ["pytest", "python3 -m unittest"])
  test(`Python and shell cases save as tests for ${command}`, needs(command.split(" ")[0]), async () => {
    const repo = new Repo({
      "AGENTS.md": agentsMd(command),
      "pyproject.toml": '[project]\nname = "cart"\n[project.scripts]\nquote = "cart:main"\n',
      "cart.py": cart(true),
      "tests/__init__.py": "",
      "tests/test_cart.py": "import unittest, cart\nclass T(unittest.TestCase):\n    def test_loads(self): pass\n",
    }).stage({ "cart.py": cart(false) });
    const { review, texts, leftOut } = await saveCases(repo, {
      "cases.py": dedent`
        import os as unused
        from jit_probe import call, probe, show
        from cart import quote

        TOTALS = {"small": 1, "exactly 100": 100}
        for name, total in TOTALS.items():
            probe(name, lambda: quote(total))

        def refund():
            return quote(-1)

        probe("a refund", refund)
        probe("shown", lambda: show(quote(100)))
        call("quote", quote, 1, member=True)
      `,
      "cases.sh": "jit_case 'free delivery' 'quote 100'",
    });
    assert.equal(Object.keys(texts).length, 4, leftOut.join("\n"));
    assert.match(texts["tests/test_exactly_100.py"], /result\['free'\]( is|,) True\)?\n$/);
    const [name] = leftOut[0].split(" ");
    assert.equal((await repo.json(["save", review, name, "--wait"], { code: 4 })).error.code, "test-needed");
  });

const till = (old) => dedent`
  package till

  import "errors"

  type Bill struct{ Total, Due int }

  func Pay(total int) (Bill, error) {
    if total < ${old ? 0 : -9} {
      return Bill{}, errors.New("negative")
    }
    if total ${old ? ">=" : ">"} 100 {
      return Bill{total, total - 10}, nil
    }
    return Bill{total, total}, nil
  }
`;

test("Go and shell cases save as tests", needs("go"), async () => {
  const repo = new Repo({
    "AGENTS.md": agentsMd("go test ./..."),
    "go.mod": "module example.test/app\n\ngo 1.21\n",
    "till/till.go": till(true),
    "till/till_test.go": 'package till\n\nimport "testing"\n\nfunc TestPay(t *testing.T) { Pay(1) }\n',
    "cmd/pay/main.go":
      'package main\n\nimport "example.test/app/till"\n\nfunc main() { b, _ := till.Pay(100); println(b.Due) }\n',
  }).stage({ "till/till.go": till(false) });
  const { texts, leftOut } = await saveCases(repo, {
    "cases.go": dedent`
      package main

      import "example.test/app/till"

      func main() {
        for _, tc := range []struct{ name string; total int }{{"small", 1}, {"exactly 100", 100}} {
          jitProbe(tc.name, func() (any, error) { return till.Pay(tc.total) })
        }
        jitCall("Pay", till.Pay, -1)
      }
    `,
    "cases.sh": "jit_case 'prints what is due' pay",
  });
  assert.equal(Object.keys(texts).length, 3, leftOut.join("\n"));
  assert.match(texts["till/exactly_100_test.go"], /if got := result\.Due; got != 90 \{/);
});

test("after a save, a bare start reviews the user's change, and asks only about what the user staged", async () => {
  const repo = new Repo(SHOP).write({ "src/price.js": SHOP["src/price.js"].replace(">=", ">") });
  const review = await repo.start("--no-suite");
  await repo.verify(review, plan([{ ...CATCH, mutant: undefined }]));
  await repo.json(["save", review, CATCH.name, "--yes", "--wait"]);
  await repo.json(["discard", review]);
  const { target, files } = await repo.json(["start", "--dry-run"]);
  assert.deepEqual([target, files], ["unstaged", ["src/price.js"]]);
  repo.write({ "notes.txt": "" }).git("add", "notes.txt");
  assert.equal((await repo.json(["start", "--dry-run"], { code: 4 })).error.code, "ambiguous-target");
});
