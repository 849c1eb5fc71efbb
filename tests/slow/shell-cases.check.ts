// Cases that run a command line.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import dedent from "dedent";
import { agentsMd, fingerprint, processesWith, Repo } from "../support/repo.ts";
import { needs } from "../support/toolchains.ts";

const probe = (repo, review, input, ...flags) =>
  repo.json(["probe", review, "cases.sh", "--stdin", "--wait", ...flags], { input });
const fieldsOf = (leads) =>
  Object.fromEntries(
    leads.map(({ summary, fields, diff }) => [
      summary,
      fields?.map((each) => `${each.path}: ${each.parent} → ${each.diff}`).join() ?? diff,
    ]),
  );

const tool = (old) => dedent`
  const fs = require("node:fs");
  const [verb] = process.argv.slice(2);
  if (verb === "list") for (const line of ["took " + process.hrtime.bigint(), process.cwd(), "${old ? "a" : "b"}"]) console.log(line);
  if (verb === "json") console.log(JSON.stringify({ id: Math.random(), size: ${old ? 1 : 2} }, null, 2));
  if (verb === "init") fs.writeFileSync(require("node:os").homedir() + "/.toolrc", fs.readFileSync(0) + "${old ? "on" : "off"}");
  if (verb === "check") process.exitCode = ${old ? 1 : 0};
  if (verb === "wait" && ${!old}) setInterval(() => {}, 100);
`;

test("a case's exit status, outputs, files and hang are compared, with one build a side", async () => {
  const repo = new Repo({
    "AGENTS.md": agentsMd("node -e 0"),
    ".gitignore": "dist\n",
    "package.json": JSON.stringify({
      name: "tool",
      bin: "dist/tool.js",
      scripts: { build: "mkdir dist && cp src/tool.js dist" },
    }),
    "src/tool.js": tool(true),
  }).stage({ "src/tool.js": tool(false) });
  repo.env.HOME = join(repo.tmp, "home");
  const before = fingerprint(repo.dir);
  const { stdout } = await repo.run(["start", "--wait", "--no-sandbox"]);
  assert.match(stdout, /jit_case: tool \(node "\$TREE"\/dist\/tool\.js\); it needs probe --build 'npm run build'/);
  const [, review] = /^Review: (.*)$/m.exec(stdout);
  const builds = join(repo.tmp, "builds");
  const cases = dedent`
    verb=list
    direct() { node "$TREE/dist/tool.js" "$@"; }
    jit_case hang 'tool wait' 2
    jit_case lines 'direct $verb'
    jit_case fields 'tool json'
    jit_case home 'tool init'
    jit_case status 'tool check'
    jit_case same 'ls -A; echo "$HOME" > where'
    jit_case typo 'tol list'
  `;
  const { leads, equal, failOnBoth } = await probe(
    repo,
    review,
    cases,
    "--build",
    `mkdir dist && cp src/tool.js dist && printf x >> ${builds}`,
  );
  assert.deepEqual(fieldsOf(leads), {
    "hang differs": "(hangs)",
    "lines differs": 'stdout line 3: "a" → "b"',
    "fields differs": "stdout.size: 1 → 2",
    "home differs": "file ~/.toolrc: on → off",
    "status differs": "exit: 1 → 0",
  });
  assert.ok(leads.every(({ confirmed }) => confirmed));
  assert.deepEqual([equal, failOnBoth.map(({ label }) => label)], [2, ["typo"]]);
  assert.equal((await probe(repo, review, "jit_case later 'tool check'")).differences, 1);
  assert.deepEqual([fs.readFileSync(builds, "utf8"), fs.existsSync(join(repo.env.HOME, ".toolrc"))], ["xx", false]);
  assert.deepEqual([processesWith("tool.js"), fingerprint(repo.dir)], [[], before]);
  const { error } = await repo.json(["probe", review, "bad.sh", "--stdin"], {
    input: "jit_case label tool check",
    code: 2,
  });
  assert.match(error.message, /one pair of quotes/);
});

const PROGRAMS = {
  python3: (word) => ({
    "pyproject.toml": '[project]\nname = "greet"\n[project.scripts]\ngreet = "greeting.cli:main"\n',
    "greeting/cli.py": `def main():\n    print("${word}")\n`,
  }),
  go: (word) => ({
    "go.mod": "module example.test/app\n\ngo 1.21\n",
    "cmd/greet/main.go": `package main\n\nfunc main() { println("${word}") }\n`,
  }),
  cargo: (word) => ({
    "Cargo.toml": '[package]\nname = "greet"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/main.rs": `fn main() { println!("${word}"); }\n`,
  }),
};

for (const [program, files] of Object.entries(PROGRAMS)) {
  test(`a ${program} project's own program is on a case's PATH, and is that side's`, needs(program), async () => {
    const repo = new Repo({ "AGENTS.md": agentsMd("sh -c :"), ...files("hello") }).stage(files("hullo"));
    const { leads } = await probe(repo, await repo.start("--no-suite"), "jit_case greets 'greet 2>&1'");
    assert.deepEqual(
      [fieldsOf(leads), leads[0].confirmed],
      [{ "greets differs": 'stdout line 1: "hello" → "hullo"' }, true],
    );
  });
}

async function counted(cases) {
  const repo = new Repo({ "AGENTS.md": agentsMd("sh -c :"), "word.sh": "echo old\n" }).stage({
    "word.sh": "echo new\n",
  });
  const [review, log] = [await repo.start("--no-suite", "--no-sandbox"), join(repo.tmp, "log")];
  const result = await probe(repo, review, `log=${log}\nword() { sh "$TREE/word.sh"; }\n${cases}`);
  return { ...result, repo, review, lines: fs.readFileSync(log, "utf8").trim().split("\n").sort() };
}

test("an equal case runs four times on the diff, and not for the proof of its neighbour", async () => {
  const { leads, lines } = await counted(dedent`
    jit_case equal 'echo "equal $(word)" >> $log'
    jit_case 'it differs' 'word; echo "differs $(word)" >> $log'
  `);
  const times = (line) => lines.filter((each) => each === line).length;
  assert.deepEqual([times("equal old"), times("equal new"), times("differs old") >= 5], [2, 4, true]);
  assert.deepEqual(
    [fieldsOf(leads), leads[0].confirmed],
    [{ "it differs differs": 'stdout line 1: "old" → "new"' }, true],
  );
});

test("a script that is sent again with one more case has only that case proven", async () => {
  const first = `jit_case known 'word; echo "known $(word)" >> $log'`;
  const { repo, review, lines } = await counted(first);
  const log = join(repo.tmp, "log");
  const head = `log=${log}\nword() { sh "$TREE/word.sh"; }\n${first}\n`;
  const { leads } = await probe(repo, review, `${head}jit_case added 'word; echo "added $(word)" >> $log'`);
  const times = (line, all = fs.readFileSync(log, "utf8").split("\n")) => all.filter((each) => each === line).length;
  assert.deepEqual([times("known old") - times("known old", lines), times("added old") >= 4], [2, true]);
  assert.deepEqual(
    leads.map(({ id, confirmed }) => `${id} ${confirmed}`),
    ["probe-1 true", "probe-2 true"],
  );
});

test("a case that needs what an equal one left is still proven", async () => {
  const { leads } = await counted(dedent`
    jit_case prepares 'echo ready > "$TREE/made"; echo >> $log'
    jit_case uses 'cat "$TREE/made" && word'
  `);
  assert.deepEqual([fieldsOf(leads), leads[0].confirmed], [{ "uses differs": 'stdout line 2: "old" → "new"' }, true]);
});

test("an equal case that flips only in the diff's last round keeps the answer from being safe", async () => {
  const { repo, review, leads } = await counted(dedent`
    jit_case meant 'word'
    jit_case flips 'word >> $log; [ "$(word) $(grep -c new $log)" != "new 4" ]'
  `);
  assert.deepEqual(
    leads.map(({ summary }) => summary),
    ["meant differs", "flips differs"],
  );
  const risks = [{ lead: "meant", views: { intent: "intended", contract: "intended" } }];
  await repo.verify(review, { intents: [{ intent: "Say new", invariants: "none", risks }] });
  const { answer } = await repo.json(["report", review, "--wait"]);
  assert.ok(
    answer.reasons.some(({ code }) => code === "flips-on-diff"),
    JSON.stringify(answer),
  );
});

test("a plan cites a case by its label, commas and all, and is told of one that does not differ", async () => {
  const { repo, review } = await counted(dedent`
    jit_case equal 'echo >> $log'
    jit_case 'one, plain' word
    jit_case 404 'word; word'
  `);
  const verify = (lead, code) =>
    repo.json(["verify", review, "--plan", "-"], {
      input: `intents:\n- intent: Say new\n  invariants: none\n  risks:\n  - lead: ${lead}\n`,
      code,
    });
  const names = async (lead) => (await verify(lead)).tests.map(({ name, verdict }) => `${name} ${verdict}`);
  assert.deepEqual(await names("one, plain"), ["probe-1 catching"]);
  assert.deepEqual(await names('[404, "one, plain"]'), ["probe-2 catching", "probe-1 catching"]);
  assert.match((await verify("equal", 2)).error.message, /no case of that label differs/);
});
