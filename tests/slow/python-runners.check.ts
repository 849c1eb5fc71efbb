// pytest and unittest: the conformance suite, and what is particular to them.

import assert from "node:assert/strict";
import { conformance } from "../support/conformance.ts";
import { direct } from "../support/direct.ts";
import { PYTEST, UNITTEST } from "../support/other-languages.ts";
import { agentsMd, planOf, Repo } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { needs } from "../support/toolchains.ts";

const test = sample(4);

const oneRunner = sample(0.5);

conformance(PYTEST, needs("pytest"), oneRunner);
conformance({ ...PYTEST, name: "pytest 8", command: "pytest-8 -x tests", costly: true }, needs("pytest-8"), oneRunner);
conformance(UNITTEST, needs("python3"), oneRunner);

/** The toolchain script installs pytest's plugins, and `pytest-8` shows that it has run. */
const withPlugins = needs("pytest", "pytest-8");
const passing = "import shop\ndef test_a():\n    assert shop.twice(1) == 2\n";
const failing = "def test_a():\n    assert list(range(60)) == list(range(61))\n";

test("pytest's filters, fail-fast, workers, reruns and threshold hide no result", withPlugins, async () => {
  const addopts = "-x -k own -m unit -n 2 --reruns 2 --cov=shop --cov-fail-under=100 tests/test_own.py";
  const project = direct("pytest", {
    ...PYTEST.files,
    "pytest.ini": `[pytest]\npythonpath = .\naddopts = ${addopts}\n`,
  });
  const { kinds, messages, exit } = await project.run({
    "tests/test_a.py": failing,
    "tests/test_b.py": passing,
    "tests/test_c.py": "import pytest\n@pytest.mark.xfail\ndef test_a():\n    assert False\n",
    "tests/test_d.py": "import pytest\npytest.importorskip('nowhere')\n",
    "tests/test_e.py": "import nowhere\n",
    "tests/test_f.py": "import sys\ndef test_a():\n    sys.exit(0)\n",
    "tests/test_g.py": "import pytest, time\n@pytest.mark.timeout(0.1)\ndef test_a():\n    time.sleep(9)\n",
    "tests/more/test_b.py": passing,
  });
  assert.deepEqual(kinds, ["assertion", "passed", "skipped", "skipped", "load", "error", "timeout", "apart"]);
  assert.match(messages[0], /30, 31.*59\] == \[.*30, 31.*60\]$/);
  assert.equal(messages[4], "ModuleNotFoundError: No module named 'nowhere'");
  assert.doesNotMatch(exit.output, /test_own|RERUN|gw0|Required test coverage/);
});

test("pytest's rerun plugin opens no socket, which a confined run could not", withPlugins, async () => {
  const refuses = "import socket\nsocket.socket.bind = None\n";
  const project = direct("pytest", { ...PYTEST.files, "conftest.py": refuses });
  assert.notEqual((await project.declared()).code, 0);
  assert.deepEqual((await project.run({ "tests/test_a.py": passing })).kinds, ["passed"]);
});

test("a conftest.py that cannot import the code is a load failure of every file", needs("pytest"), async () => {
  const project = direct("pytest", {
    ...PYTEST.files,
    "conftest.py": "import shop\n",
    "shop.py": "raise KeyError('gone')\n",
  });
  const { kinds, messages } = await project.run({ "tests/test_a.py": passing, "tests/test_b.py": passing });
  assert.deepEqual([kinds, messages[0]], [["load", "load"], "KeyError: 'gone'"]);
});

test("pytest keeps the results from before a hang, and leaves the rest to be run apart", needs("pytest"), async () => {
  const project = direct("pytest", PYTEST.files, { limitMs: () => 8000 });
  const hangs = "import time\ndef test_a():\n    time.sleep(99)\n";
  const { kinds } = await project.run({
    "tests/test_a.py": passing,
    "tests/test_b.py": hangs,
    "tests/test_c.py": passing,
  });
  assert.deepEqual(kinds, ["passed", "apart", "apart"]);
});

test(
  "unittest loads a file inside its package, and reports subtests, class set-up and expected failures",
  needs("python3"),
  async () => {
    const project = direct("python3 -m unittest tests.test_own", {
      "tests/__init__.py": "",
      "tests/values.py": "ONE = 1\n",
    });
    const file = (body) => `import unittest\nfrom .values import ONE\nclass Case(unittest.TestCase):\n${body}\n`;
    const { kinds, messages } = await project.run({
      "tests/test_a.py": file("  def test_a(self):\n    with self.subTest(): self.assertEqual([ONE] * 40, [2] * 40)"),
      "tests/test_b.py": file("  @classmethod\n  def setUpClass(cls): 1 / 0\n  def test_a(self): pass"),
      "tests/test_c.py": file("  @unittest.expectedFailure\n  def test_a(self): self.fail()"),
      "tests/test_d.py": file("  def test_a(self): self.assertEqual(ONE, 1)"),
    });
    assert.deepEqual(kinds, ["assertion", "error", "skipped", "passed"]);
    assert.match(messages[0], /\[(1, ){39}1\] != \[(2, ){39}2\]$/);
  },
);

for (const command of ["pytest", "pytest-8"]) {
  test(
    `asked to keep files apart, ${command} gives each a process, and leaves out one that exits`,
    needs(command),
    async () => {
      const project = direct(command, { ...PYTEST.files, "conftest.py": "import shop\nshop.visits = []\n" });
      const first = "import shop\ndef test_a():\n    shop.visits.append(1)\n    assert shop.visits == [1]\n";
      const tests = { "tests/test_a.py": first, "tests/test_b.py": first, "tests/test_c.py": failing };
      assert.deepEqual((await project.run(tests)).kinds, ["passed", "assertion", "assertion"]);
      assert.deepEqual((await project.run(tests, { apart: true })).kinds, ["passed", "passed", "assertion"]);
      const exits = { ...tests, "tests/test_b.py": "import os\ndef test_a():\n    os._exit(0)\n" };
      assert.deepEqual((await project.run(exits, { apart: true })).kinds, ["passed", "apart", "assertion"]);
    },
  );
}

test(
  "pytest does not fork beside a running thread, and leaves the other files to calls of their own",
  needs("pytest"),
  async () => {
    const early = "import threading, time\nthreading.Thread(target=time.sleep, args=[99], daemon=True).start()\n";
    const files = { ...PYTEST.files, "early.py": early, "pytest.ini": "[pytest]\naddopts = -p early\n" };
    const tests = { "tests/test_a.py": failing, "tests/test_b.py": failing };
    const project = direct("pytest", files);
    project.invocation.env.PYTHONPATH = project.tree;
    assert.deepEqual((await project.run(tests, { apart: true })).kinds, ["assertion", "apart"]);
  },
);

test("under pytest, a test that fails only after a neighbour on the diff is no catch", needs("pytest"), async () => {
  const code = (keeps) => `seen = []\ndef visit():\n    seen.append(1)\n    return ${keeps ? "len(seen)" : "1"}\n`;
  const files = { "AGENTS.md": agentsMd("pytest"), "pytest.ini": "[pytest]\npythonpath = .\n", "door.py": code(false) };
  const repo = new Repo(files).stage({ "door.py": code(true) });
  const risks = ["door.visit() + door.visit() == 2", "door.visit() == 1"].map((claim, n) => ({
    name: `visit-${n}`,
    path: `test_${n}.py`,
    code: `import door\ndef test_a():\n    assert ${claim}\n`,
  }));
  const { verdicts } = await repo.verify(await repo.start(), planOf("door.py:4", risks));
  assert.deepEqual(verdicts, { "visit-0": "catching", "visit-1": "passing" });
});

test("no line that ran is called missed, whichever thread imports the code", needs("pytest"), async () => {
  const linesAfter = async (...body) => {
    const head = "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\ndef test_a():";
    const code = `${[head, ...body].join("\n    ")}\n`;
    const { kinds, coverage } = await direct("pytest", PYTEST.files).run(
      { "tests/test_a.py": code },
      { cover: ["shop.py"] },
    );
    assert.deepEqual(kinds, ["passed"]);
    return coverage?.["shop.py"];
  };
  const inThread = await linesAfter("pool.submit(int).result()", "import shop", "pool.submit(shop.twice, 1).result()");
  assert.ok(inThread.hit.includes(23) && inThread.missed.includes(5));
  const inMain = await linesAfter('pool.submit(__import__, "shop").result().twice(1)');
  assert.ok(!inMain?.missed.includes(23));
});

for (const fixture of [PYTEST, UNITTEST]) {
  const options = needs(fixture.command.split(" ")[0]);

  test(`${fixture.name} measures lines in generated tests and in the declared command`, options, async () => {
    const project = direct(fixture.command, fixture.files);
    const { coverage } = await project.run(
      { "tests/test_a.py": fixture.equals("a", "twice", 1, 2) },
      { cover: ["shop.py"] },
    );
    assert.ok(coverage["shop.py"].hit.includes(23) && coverage["shop.py"].missed.includes(5));
    const observer = await project.runner.observeSuite({ ...project, cover: ["shop.py"] });
    assert.equal((await project.declared(observer.env)).code, 0);
    assert.ok(observer.read()["shop.py"].hit.includes(5) && observer.read()["shop.py"].missed.includes(23));
  });

  test(`${fixture.name} names the failures of a red suite, and knows an empty one`, options, async () => {
    const project = direct(fixture.command, {
      ...fixture.files,
      "tests/test_own.py": fixture.equals("own", "twice", 1, 3),
    });
    const red = await project.declared();
    assert.match(project.runner.failures(red.output, project.invocation, project.tree)[0].name, /test_own/);
    assert.equal(project.runner.foundNothing(red), false);
    project.write({ "tests/test_own.py": null });
    const empty = await project.declared();
    // Before Python 3.12, unittest exits 0 with no tests, and its count tells.
    assert.ok(empty.code === 0 ? /^Ran 0 tests/m.test(empty.output) : project.runner.foundNothing(empty));
  });
}
