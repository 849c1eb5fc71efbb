// The changed lines that no case has run, and cases inside the project's runner.

import assert from "node:assert/strict";
import dedent from "dedent";
import { agentsMd, Repo } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { needs } from "../support/toolchains.ts";

const test = sample(1);

async function started(command, files, changes) {
  const repo = new Repo({ "AGENTS.md": agentsMd(command), ...files }).stage(changes);
  const { review } = await repo.json(["start", "--wait"]);
  const probe = (file, input, ...flags) => repo.json(["probe", review, file, "--stdin", "--wait", ...flags], { input });
  return { repo, review, probe };
}
const places = ({ unreached }) => unreached.map(({ file, from, to }) => `${file}:${from}-${to}`);
const labels = ({ leads }) => leads.filter(({ kind }) => kind === "probe").map(({ summary }) => summary);

const fee = (n, type = "") => dedent`
  export function fee(days${type}) {
    if (days < 0) {
      // Nobody pays in advance, ${n}.
      throw new Error("negative ${n}");
    }
    return days * ${n};
  }\n
`;

test("lines run through tsx or in a child count, a file that nothing loads is unreached, and no case sees the measuring", async () => {
  const { repo, review, probe } = await started(
    "node -e 0",
    { "src/fee.ts": fee(2, ": number") },
    {
      "src/fee.ts": fee(3, ": number"),
      "bin/new.mjs": "import 'node:fs';\nconsole.log(1);\nprocess.exit(0);\n",
      "testdata/sample.mjs": fee(1),
      "src/types.ts": "export interface Fee {\n  days: number;\n}\n",
    },
  );
  const first = await probe(
    "p.mjs",
    `import { probe } from "./jit-probe.cjs"; import { fee } from "./src/fee.ts"; probe("one", () => fee(1));`,
  );
  assert.deepEqual(places(first), ["src/fee.ts:4-4", "bin/new.mjs:2-3"]);
  const second = await probe(
    "c.sh",
    `jit_case new 'node "$TREE/bin/new.mjs" 2>&1 | grep -x "1\\|Waiting.*"'\njit_case variables 'env | grep "NODE\\|LINES" | sort'`,
  );
  assert.deepEqual([labels(second), second.unsteady, places(second)], [["new differs"], 0, ["src/fee.ts:4-4"]]);
  assert.doesNotMatch(second.leads[0].diff, /Waiting/);
  const input = "intents: [{ intent: Raise, invariants: Same, risks: [{ lead: probe-1 }] }]";
  const { stdout } = await repo.run(["verify", review, "--plan", "-", "--wait"], { input });
  assert.match(stdout, /ran 4 of 5 changed lines.*\n- src\/fee\.ts:4 {2}throw new Error\("negative 3"\);/);
  const report = await repo.json(["report", review]);
  assert.deepEqual(
    [report.unreached, report.changedLines],
    [[{ file: "src/fee.ts", lines: [4] }], { ran: 4, total: 5 }],
  );
});

test("a build's lines count through its source maps, and without them the file is not measured", async () => {
  const { probe } = await started(
    "node -e 0",
    { ".gitignore": "dist\n", "src/fee.ts": fee(2) },
    { "src/fee.ts": fee(3) },
  );
  const build = `${import.meta.dirname}/../../node_modules/.bin/esbuild src/fee.ts --format=cjs --outdir=dist`;
  const cases = `jit_case one 'node -p "require(\\"$TREE/dist/fee.js\\").fee(1)"'`;
  assert.deepEqual((await probe("c.sh", cases, "--build", build)).notMeasured, ["src/fee.ts"]);
  assert.deepEqual(places(await probe("c.sh", cases, "--build", `${build} --sourcemap`)), ["src/fee.ts:4-4"]);

  const unseen = await probe("more.sh", cases.replace("fee(1)", "fee(-1)"), "--build", `rm -rf dist; ${build}`);
  assert.deepEqual([places(unseen), unseen.notMeasured], [[], ["src/fee.ts"]]);
  const other = await probe("more.sh", cases.replace("fee(1)", "fee(2)"), "--build", `${build} --sourcemap`);
  assert.deepEqual([places(other), other.notMeasured], [[], ["src/fee.ts"]]);
});

const pythonFee = (n) => dedent`
  def fee(days):
      if days < 0:
          raise ValueError(
              "negative ${n}"
          )
      return days * ${n}\n
`;

test("cases run in unittest, a test that fails is a warning, and a Python child's lines count", async () => {
  const { probe } = await started(
    "python3 -m unittest",
    {
      "fee.py": pythonFee(2),
      "tests/__init__.py": "",
      "tests/test_old.py": "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n",
    },
    { "fee.py": pythonFee(3) },
  );
  const cases = dedent`
    import unittest
    from jit_probe import probe
    from fee import fee
    class Cases(unittest.TestCase):
        def setUp(self): self.days = 1
        def test_a(self): probe("one", lambda: fee(self.days))
        def test_b(self): self.slip()
  `;
  const found = await probe("tests/test_cases.py", cases);
  assert.deepEqual([labels(found), places(found)], [["one differs"], ["fee.py:4-4"]]);
  assert.match(found.warnings.join(), /no attribute 'slip'/);
  assert.deepEqual(places(await probe("c.sh", `jit_case negative 'python3 -c "import fee; fee.fee(-1)"'`)), []);
});

test("a long Python script is measured to its end, and one with an unwatched child lists no line", async () => {
  const { probe } = await started("python3 -c 0", { "fee.py": pythonFee(2) }, { "fee.py": pythonFee(3) });
  const long = dedent`
    from jit_probe import probe
    from fee import fee
    for _ in range(2_100_000): (lambda: 0)()
    probe("one", lambda: fee(1))
  `;
  assert.deepEqual(places(await probe("p.py", long)), ["fee.py:4-4"]);
  const child = `import subprocess, sys\nsubprocess.run([sys.executable, "-E", "-c", "import fee; fee.fee(-1)"])`;
  const unwatched = await probe("q.py", `${child}\nimport fee, jit_probe\njit_probe.probe("none", int)`);
  assert.deepEqual([places(unwatched), unwatched.notMeasured], [[], ["fee.py"]]);
});

test("no line is called unreached that may have run in an installed copy of its file", async () => {
  const files = (n) => ({ "src/fee.mjs": fee(n), "src/fee.py": pythonFee(n), "src/idle.mjs": fee(n) });
  const { probe } = await started("node -e 0", files(2), files(3));
  const cases = dedent`
    jit_case node '(echo "// Installed."; cat "$TREE/src/fee.mjs") > fee.mjs; node fee.mjs'
    jit_case python 'cp "$TREE/src/fee.py" .; python3 -c "import fee; print(fee.fee(1))"'
  `;
  const found = await probe("c.sh", cases);
  assert.deepEqual(
    [found.notMeasured, places(found)],
    [
      ["src/fee.mjs", "src/fee.py"],
      ["src/idle.mjs:4-4", "src/idle.mjs:6-6"],
    ],
  );
  const exact = `jit_case exact 'cp "$TREE/src/idle.mjs" .; node -e "import(process.argv[1]).then(m => m.fee(1))" ./idle.mjs'`;
  assert.deepEqual(places(await probe("d.sh", exact)), ["src/idle.mjs:4-4"]);
});

const goFee = (n) => dedent`
  package fee

  func Fee(days int) int {
    if days < 0 {
      return -${n}
    }
    return days * ${n}
  }\n
`;

test("Go's lines count in the runner and in a compiled program", needs("go"), async () => {
  const main = `package main\nimport "example.com/m/fee"\nfunc main() { println(fee.Fee(-1)) }\n`;
  const { probe } = await started(
    "go test ./...",
    { "go.mod": "module example.com/m\ngo 1.21\n", "fee/fee.go": goFee(2), "cmd/tool/main.go": main },
    {
      "fee/fee.go": goFee(3),
      "idle/idle.go":
        'package idle\nimport (\n\t"os"\n)\ntype T struct {\n\tA int\n}\nfunc Idle() {\n\tos.Exit(1)\n}\n',
    },
  );
  const inRunner = await probe(
    "fee/cases_test.go",
    `package fee\nimport "testing"\nfunc TestCases(t *testing.T) { jitCall("Fee", Fee, 0); jitCall("Fee", Fee, 1) }\n`,
  );
  assert.deepEqual([inRunner.differences, places(inRunner)], [1, ["fee/fee.go:5-5", "idle/idle.go:8-9"]]);
  const shell = await probe("c.sh", "jit_case negative tool");
  assert.deepEqual([shell.leads[0].fields.map(({ diff }) => diff), places(shell)], [['"-3"'], ["idle/idle.go:8-9"]]);
  const labelled = await probe("label.sh", "jit_case 'make a fee' tool");
  assert.deepEqual(places(labelled), ["idle/idle.go:8-9"]);
});

for (const [how, command] of [
  ["go", 'tool; cd "$TREE" && go run ./cmd/tool'],
  ["make", 'make -sC "$TREE"; tool'],
])
  test(`no Go line is called unreached after a case has compiled the program with ${how}`, needs("go"), async () => {
    const files = {
      "go.mod": "module example.com/m\ngo 1.21\n",
      Makefile: "all:\n\tgo run ./cmd/tool\n",
      "fee/fee.go": goFee(2),
      "cmd/tool/main.go": `package main\nimport "example.com/m/fee"\nfunc main() { println(fee.Fee(-1)) }\n`,
    };
    const { probe } = await started("go test ./...", files, { "fee/fee.go": goFee(3) });
    const own = await probe("own.sh", `jit_case 'both' '${command}' 60`);
    assert.deepEqual([places(own), own.notMeasured], [[], ["fee/fee.go"]]);
  });

test("a Go case is located by the lines that it ran, never in a file that did not run", needs("go"), async () => {
  const main = dedent`
    package main
    import "os"
    func main() { println(map[string]func() int{"b": b, "c": c}[os.Args[1]]()) }
  `;
  const sources = (n) =>
    Object.fromEntries(["a", "b", "c"].map((f) => [`${f}.go`, `package main\nfunc ${f}() int {\nreturn ${n}\n}\n`]));
  const files = { "go.mod": "module example.com/tool\ngo 1.21\n", "main.go": main, ...sources(1) };
  const { repo, review } = await started("go test ./...", files, sources(2));
  const input = "jit_case one 'tool c'\njit_case two 'tool b'";
  const { leads } = await repo.json(["probe", review, "c.sh", "--stdin"], { input });
  await repo.run(["discard", review]);
  assert.deepEqual(
    leads.filter(({ kind }) => kind === "probe").map(({ location }) => location),
    ["c.go:3", "b.go:3"],
  );
});

test("a case that prints the name of a changed README is still located in the source", async () => {
  const files = (n) => ({ "README.md": `Fee ${n}\n`, "fee.sh": `echo README.md ${n}\n` });
  const { repo, review } = await started("node -e 0", files(2), files(3));
  const input = `jit_case list 'sleep 1; sh "$TREE/fee.sh"'`;
  const { leads } = await repo.json(["probe", review, "c.sh", "--stdin", "--early", "--wait"], { input });
  assert.equal(leads[0].location, "fee.sh:1");
  await repo.json(["discard", review]);
});
