// A tree keeps its compiled Python between runs, and no verdict can tell.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { catchesAndKills } from "../support/catches.ts";
import { PYTEST } from "../support/other-languages.ts";
import { agentsMd, planOf, Repo, tempFolder } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { needs } from "../support/toolchains.ts";

const oneVersion = sample(1);

for (const command of ["pytest", "pytest-8"]) {
  oneVersion(`under ${command} a tree compiles a module once, and a mutant anew`, needs(command), async () => {
    const log = join(tempFolder(), "compiled");
    const conftest = `import sys
def note(event, arguments):
    if event == "compile" and type(arguments[0]) is bytes and str(arguments[1]).endswith(("rates.py", "test_catches.py")):
        with open(${JSON.stringify(log)}, "a") as file:
            print(arguments[1], file=file)
sys.addaudithook(note)
import rates
`;
    const files = { ...PYTEST.files, "AGENTS.md": agentsMd(command), "conftest.py": conftest, "rates.py": "VAT = 2\n" };
    const tests = {
      "tests/test_catches.py": PYTEST.equals("catches", "price", 100, 90),
      "tests/test_hardens.py": PYTEST.equals("hardens", "twice", 2, 4),
    };
    await catchesAndKills(new Repo(files), "shop.py", PYTEST.changed, tests);
    const compiled = readFileSync(log, "utf8").trim().split("\n");
    assert.deepEqual([compiled.length, new Set(compiled).size], [4, 4], compiled.join("\n"));
  });
}

test("a warning from the compiler fails a strict test, though a lenient one came first", needs("pytest"), async () => {
  const repo = new Repo({ ...PYTEST.files, "AGENTS.md": agentsMd("pytest"), "codes.py": 'DIGIT = r"\\d"\n' });
  repo.stage({ "codes.py": 'DIGIT = "\\d"\n' });
  const risks = ["ignore", "error"].map((name) => ({
    name,
    path: `tests/test_${name}.py`,
    code: `import pytest\n@pytest.mark.filterwarnings("${name}")\ndef test_a():\n    import codes\n`,
  }));
  const { verdicts } = await repo.verify(await repo.start(), planOf("codes.py:1", risks), { args: ["--no-mutants"] });
  assert.deepEqual(verdicts, { ignore: "passing", error: "catching" });
});

test("a replayed call that is the first to import a module still gives its lead", needs("python3"), async () => {
  const repo = new Repo({
    "AGENTS.md": agentsMd("python3 -m unittest"),
    "shop.py": "def fee(weight):\n    if weight > 0:\n        return 1\n    import rates\n    return rates.least()\n",
    "rates.py": "def least():\n    return 0\n",
    "test_shop.py": "import unittest, shop\nclass Case(unittest.TestCase):\n    def test_a(self): shop.fee(1)\n",
  });
  const source = "def fee(weight):\n    if weight:\n        return 1\n    import rates\n    return rates.least() + 5\n";
  const { leads } = await repo.stage({ "shop.py": source }).json(["start", "--wait", "--replay-seconds", "60"]);
  assert.ok(
    leads.some(({ summary, parent, diff }) => summary.startsWith("fee(0)") && parent === "0" && diff === "5"),
    JSON.stringify(leads),
  );
});

test("a syntax error is shown with no error of ours before it", needs("pytest"), async () => {
  const repo = new Repo({ ...PYTEST.files, "AGENTS.md": agentsMd("pytest") }).stage({ "shop.py": "def price(:\n" });
  const risks = [{ name: "loads", path: PYTEST.path("loads"), code: PYTEST.equals("loads", "price", 100, 90) }];
  const { byName } = await repo.verify(await repo.start("--no-suite"), planOf("shop.py:1", risks));
  assert.match(byName.loads.failure.message, /^SyntaxError/);
  assert.doesNotMatch(byName.loads.failure.detail, /FileNotFoundError/);
});
