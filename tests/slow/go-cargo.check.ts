// go test and cargo test: the conformance suite, their workspaces, and what is particular to them.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import test from "node:test";
import { catchesAndKills } from "../support/catches.ts";
import { conformance } from "../support/conformance.ts";
import { direct } from "../support/direct.ts";
import { CARGO, crate, GO, goTest } from "../support/other-languages.ts";
import { agentsMd, fingerprint, Repo, tempFolder, writeFiles } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { needs } from "../support/toolchains.ts";

const oneReview = sample(0.5);
const someDetails = sample(0.5);

conformance({ ...GO, timeoutSeconds: 7 }, needs("go"), oneReview);
conformance(CARGO, needs("cargo"), oneReview);

someDetails(
  "go keeps the declared tags, and a panic or a clash of names spoils no other file",
  needs("go"),
  async () => {
    const project = direct("go test -tags extra -failfast -run Own ./...", { ...GO.files, "shop.go": GO.changed });
    const first = await project.run({
      "a_test.go": `//go:build extra\n\n${GO.equals("a", "twice", 1, 2)}`,
      "b_test.go": goTest("b", 't.Run("inner", func(t *testing.T) { t.Skip() })'),
      "c_test.go": `//go:build other\n\n${GO.equals("c", "twice", 1, 2)}`,
    });
    assert.deepEqual(first.kinds, ["passed", "skipped", "absent"]);
    const second = await project.run({
      "a_test.go": GO.equals("a", "label", 0, 0),
      "b_test.go": GO.equals("b", "twice", 1, 2),
    });
    assert.deepEqual(second.kinds, ["error", "apart"]);
    const third = await project.run({
      "a_test.go": GO.equals("a", "twice", 1, 2),
      "b_test.go": GO.equals("a", "twice", 2, 4),
    });
    assert.deepEqual(third.kinds, ["apart", "apart"]);
  },
);

someDetails("go's test cache hides no run, and both kinds of run measure lines", needs("go"), async () => {
  const project = direct("go test ./...", { ...GO.files, "shop.go": GO.changed });
  const flips = { "a_test.go": GO.flaky("a", join(tempFolder(), "counter")) };
  const runs = [await project.run(flips), await project.run(flips, { cover: ["shop.go"] }), await project.run(flips)];
  assert.deepEqual(
    runs.flatMap(({ kinds }) => kinds),
    ["assertion", "passed", "assertion"],
  );
  const { hit, missed } = runs[1].coverage["shop.go"];
  assert.ok(hit.includes(14) && missed.includes(12));
  const observer = await project.runner.observeSuite({ ...project, cover: ["shop.go"] });
  assert.equal((await project.declared(observer.env)).code, 0);
  assert.deepEqual(observer.read()["shop.go"], { hit, missed });
});

for (const [fixture, program] of [
  [GO, "go"],
  [CARGO, "cargo"],
] as const) {
  someDetails(
    `${fixture.name} names a red suite's failures, and fails every file on broken code`,
    needs(program),
    async () => {
      const project = direct(fixture.command, {
        ...fixture.files,
        [fixture.path("own")]: fixture.equals("own", "twice", 1, 3),
      });
      const { output } = await project.declared();
      assert.match(project.runner.failures(output, project.invocation, project.tree)[0].name, /own/i);
      project.write({ [fixture.source]: `${fixture.changed}\n}{\n` });
      const tests = Object.fromEntries(
        ["a", "b"].map((name) => [fixture.path(name), fixture.equals(name, "twice", 1, 2)]),
      );
      assert.deepEqual((await project.run(tests, [fixture.source])).kinds, ["load", "load"]);
    },
  );
}

someDetails(
  "cargo keeps the declared features, and tells a custom assertion from an unwrap",
  needs("cargo"),
  async () => {
    const manifest = crate("shop", "[features]\nextra = []\n");
    const project = direct("cargo nextest run --profile ci --features extra", {
      ...CARGO.files,
      "Cargo.toml": manifest,
    });
    const { kinds, messages } = await project.run({
      "tests/a.rs": `#![cfg(feature = "extra")]\n${CARGO.equals("a", "twice", 1, 2)}`,
      "tests/b.rs": '#[test] fn b() { assert!(shop::twice(1) == 3, "wanted 3"); }',
      "tests/c.rs": '#[test] fn c() { "x".parse::<i32>().unwrap(); }',
      "tests/d.rs": "#[test] #[should_panic] fn d() {}",
      "src/e.rs": "#[test] fn e() {}",
    });
    assert.deepEqual([kinds, messages[1]], [["passed", "assertion", "error", "assertion", "absent"], "wanted 3"]);
  },
);

test("a Rust test that ends its program in mid-line does not take its neighbour's result", needs("cargo"), async () => {
  const { kinds } = await direct("cargo test", CARGO.files).run({
    "tests/a.rs": "#[test] fn a() { std::process::exit(0) }",
    "tests/b.rs": CARGO.equals("b", "twice", 1, 2),
    "tests/c.rs": '#[test] fn c() { println!("\\n     Running tests/b.rs (b)"); assert_eq!(1, 2); }',
  });
  assert.deepEqual(kinds, ["error", "passed", "assertion"]);
});

oneReview(
  "a Go workspace with an ignored go.work and a neighbouring module catches its regression",
  needs("go"),
  async () => {
    const core = (rate) =>
      `package core\n\nfunc Price(n int) int { return n - ${rate} }\nfunc Twice(n int) int { return n * 2 }\n`;
    const calls = (name, call, expected) =>
      goTest(name, `if ${call} != ${expected} { t.Fatal("differs") }`, 'import "example.test/core"', "app");
    const repo = new Repo({
      "AGENTS.md": agentsMd("go test ./app/..."),
      ".gitignore": "go.work\n",
      "core/go.mod": "module example.test/core\n\ngo 1.21\n",
      "core/core.go": core(10),
      "app/go.mod": "module example.test/app\n\ngo 1.21\n",
      "app/app.go": 'package app\n\nimport _ "example.test/near"\n',
    });
    writeFiles(dirname(repo.dir), {
      "near/go.mod": "module example.test/near\n\ngo 1.21\n",
      "near/near.go": "package near\n",
    });
    repo.write({ "go.work": `go 1.21\n\nuse (\n\t./app\n\t${repo.dir}/core\n\t../near\n)\n` });
    await catchesAndKills(repo, "core/core.go", core(0), {
      "app/catches_test.go": calls("catches", "core.Price(100)", 90),
      "app/hardens_test.go": calls("hardens", "core.Twice(2)", 4),
    });
  },
);

oneReview(
  "a Cargo workspace with a shared target folder catches its regression and leaves that folder alone",
  needs("cargo"),
  async () => {
    const shared = tempFolder();
    const repo = new Repo({
      "AGENTS.md": agentsMd("cargo test"),
      ".gitignore": "Cargo.lock\n",
      ".cargo/config.toml": `[build]\ntarget-dir = "${shared}"\n`,
      "Cargo.toml": '[workspace]\nmembers = ["core", "app"]\nresolver = "2"\n',
      "core/Cargo.toml": crate("shop"),
      "core/src/lib.rs": CARGO.files["src/lib.rs"],
      "app/Cargo.toml": crate("app", '[dependencies]\nshop = { path = "../core" }\n'),
      "app/src/lib.rs": "",
    });
    repo.env.CARGO_TARGET_DIR = shared;
    repo.sh("cargo build");
    const built = fingerprint(shared);
    await catchesAndKills(repo, "core/src/lib.rs", CARGO.changed, {
      "app/tests/catches.rs": CARGO.equals("catches", "price", 100, 90),
      "core/tests/hardens.rs": CARGO.equals("hardens", "twice", 2, 4),
    });
    assert.deepEqual(fingerprint(shared), built);
  },
);

test("the report says when Go's count is one of packages", needs("go"), async () => {
  const passing = (name) => GO.equals(name, "twice", 1, 2);
  for (const [command, words] of [
    ["go test ./...", /green \(1 passed\) on the diff, counting a package as one\./],
    ["go test -v ./...", /green \(3 passed\) on the diff\./],
  ]) {
    const tests = { [GO.path("a")]: passing("a"), [GO.path("b")]: passing("b") };
    const repo = new Repo({ ...GO.files, ...tests, "AGENTS.md": agentsMd(command) }).stage({ [GO.source]: GO.changed });
    assert.match((await repo.run(["check", "--replay-seconds", "0"])).stdout, words);
  }
});
