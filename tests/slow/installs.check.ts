// Each way of installing the skill, from outside the checkout, ends in a working review.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { agentsMd, fingerprint, Repo, ROOT, tempFolder, writeFiles } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { CATCH, mutant, plan, risk, shop } from "../support/shop.ts";
import { needs, TOOLCHAINS } from "../support/toolchains.ts";

const test = sample(0.5);

const oneRoute = sample(0.5);

/** The project as it is published: its tracked files, in a repository of their own. */
const source = new Repo(undefined, "jit-review");
for (const path of execFileSync("git", ["ls-files", "-z"], { cwd: ROOT, encoding: "utf8" }).split("\0")) {
  if (path && fs.existsSync(join(ROOT, path))) fs.cpSync(join(ROOT, path), join(source.dir, path));
}
source.commit();

/** The command of the manual that starts so, with its placeholder filled in. */
function documented(start, value = source.dir) {
  const spans = fs.readFileSync(join(ROOT, "references/install.md"), "utf8").match(/(?<=`)[^`]+(?=`)/g);
  const command = spans.find((span) => span.startsWith(start));
  assert.ok(command, `the manual gives no ${start}`);
  return command.replace(/SOURCE|PACKAGE/, value);
}

const sharedCache = tempFolder();
/** A port on this machine where nothing listens, and an empty npm cache. */
const offline = () => ({ npm_config_registry: "http://127.0.0.1:9/", npm_config_cache: tempFolder() });

function project(files = {}, cache = sharedCache) {
  const repo = shop(files);
  repo.env.XDG_CACHE_HOME = cache;
  return repo;
}

async function reviews(repo, skill, env = {}) {
  const options = { launcher: join(skill, "scripts/jit.mjs"), env };
  const before = fingerprint(repo.dir);
  const { review, files } = await repo.json(["start", "staged", "--wait"], options);
  assert.deepEqual(files, ["src/price.js"]);
  assert.deepEqual((await repo.verify(review, plan([CATCH]), { args: ["--no-mutants"], ...options })).verdicts, {
    threshold: "catching",
  });
  assert.match((await repo.run(["report", review], options)).stdout, /^## JIT Review: 1 catching tests/);
  assert.deepEqual(fingerprint(repo.dir), before);
  return [review, options];
}

test("a bare clone installs its dependencies outside the project, also when two first uses race", async () => {
  const repo = project();
  const skill = join(repo.dir, ".claude/skills/jit-review");
  repo.sh(documented("git clone"));
  repo.write({
    "node_modules/zod/package.json": '{ "name": "zod" }',
    "node_modules/zod/index.js": 'throw new Error("the project\'s own zod");',
  });
  const launcher = join(skill, "scripts/jit.mjs");
  await Promise.all([1, 2].map(() => repo.json(["start", "working", "--dry-run"], { launcher })));
  assert.equal(fs.readdirSync(join(sharedCache, "jit-review/dependencies")).length, 1);
  await reviews(repo, skill);
  assert.equal(
    (await repo.json(["start", "--dry-run"], { launcher, env: { JIT_REVIEW_SOURCE: "1" } })).target,
    "staged",
  );
});

test("a bare copy works through a symlink, and an edit to it is never run stale", async () => {
  const repo = project();
  const copy = join(tempFolder(), "copy");
  fs.cpSync(source.dir, copy, { recursive: true, filter: (path) => !path.endsWith(".git") });
  fs.mkdirSync(join(repo.dir, ".agents/skills"), { recursive: true });
  fs.symlinkSync(copy, join(repo.dir, ".agents/skills/jit-review"));
  const [, options] = await reviews(repo.stage(), join(repo.dir, ".agents/skills/jit-review"));
  fs.appendFileSync(join(copy, "scripts/cli.ts"), 'console.log("edited");\n');
  assert.match((await repo.run(["status"], options)).stdout, /edited\n$/);
});

oneRoute("without a network, a bare copy says exactly what to run, and that works", async () => {
  const repo = project({}, tempFolder());
  const skill = join(tempFolder(), "jit review");
  repo.git("clone", "-q", source.dir, skill);
  const { error } = await repo.json(["start"], { code: 6, launcher: join(skill, "scripts/jit.mjs"), env: offline() });
  assert.equal(error.code, "dependencies-missing");
  repo.sh(error.hint.split("\n").at(-1));
  await reviews(repo, skill, offline());
});

oneRoute("skills add gives a working skill", needs("skills"), async () => {
  const repo = project();
  repo.sh(
    `HOME=${tempFolder()} DISABLE_TELEMETRY=1 DO_NOT_TRACK=1 ${documented("npx skills").replace("npx ", "")} --agent claude-code --agent codex --yes`,
  );
  await reviews(repo.stage(), join(repo.dir, ".claude/skills/jit-review"));
});

oneRoute("the Claude Code plugin gives a working skill", needs("claude"), async () => {
  const repo = project();
  const config = tempFolder();
  const variables = `CLAUDE_CONFIG_DIR=${config} CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1`;
  for (const start of ["claude plugin marketplace", "claude plugin install"])
    repo.sh(`${variables} ${documented(start)}`);
  const [{ installPath }] = JSON.parse(repo.sh(`${variables} claude plugin list --json`));
  assert.ok(fs.existsSync(join(installPath, "SKILL.md")));
  await reviews(repo, installPath);
});

for (const [route, spec] of [
  [
    "the tarball from npm pack",
    () => join(source.tmp, source.sh(`npm pack --silent --pack-destination ${source.tmp}`).trim()),
  ],
  ["a git URL", () => `git+file://${source.dir}`],
]) {
  oneRoute(`the manual's global npm install of ${route} gives a working skill`, async () => {
    const repo = project();
    const prefix = tempFolder();
    Object.assign(repo.env, { npm_config_prefix: prefix, PATH: `${prefix}/bin:${repo.env.PATH}` });
    repo.sh(documented("npm install -g", spec()));
    repo.sh(documented("jit-review install"));
    assert.match(repo.sh(documented("jit-review --version")), /^\d+\.\d+/);
    await reviews(repo, join(repo.dir, ".claude/skills/jit-review"));
  });

  oneRoute(`npm install of ${route} gives a working jit-review command`, async () => {
    const repo = project();
    repo.sh(`npm install --no-save --no-package-lock --allow-git=all ${spec()}`);
    assert.match(repo.sh("node_modules/.bin/jit-review doctor"), /runner: node:test/);
    await reviews(repo, join(repo.dir, "node_modules/jit-review"));
    repo.sh("node_modules/.bin/jit-review install --host codex");
    await reviews(repo, join(repo.dir, ".agents/skills/jit-review"), {
      ...offline(),
      XDG_CACHE_HOME: "/dev/null/none",
    });
  });
}

test("install makes a copy that needs no network and no writable home, TypeScript probes included", async () => {
  const repo = project({
    "src/typed.ts": 'import { price } from "./price.js";\nexport const typed = (n: number): number => price(n);\n',
  });
  const home = tempFolder();
  assert.equal(
    (await repo.json(["install", "--global", "--host", "codex"], { env: { HOME: home } })).installed,
    join(home, ".agents/skills/jit-review"),
  );
  await repo.json(["install"]);
  const { installed } = await repo.json(["install"]);
  const [review, options] = await reviews(repo, installed, {
    ...offline(),
    HOME: "/dev/null/none",
    XDG_CACHE_HOME: "",
  });
  writeFiles(review, {
    "probe.ts":
      'import { typed } from "./src/typed.ts";\nimport { call } from "./jit-probe.cjs";\nfor (const n of [99, 100]) await call("typed", typed, n);\n',
  });
  assert.equal((await repo.json(["probe", review, join(review, "probe.ts"), "--wait"], options)).differences, 1);

  repo.write({ ".cursor/skills/jit-review/mine.txt": "mine" });
  assert.equal((await repo.json(["install", "--host", "cursor"], { code: 2 })).error.code, "folder-taken");
  assert.equal((await repo.json(["install", "--host", "nope"], { code: 2 })).error.code, "unknown-host");
});

oneRoute(
  "a copy in the project changes nothing that the project's runners collect",
  needs("pytest", "go"),
  async () => {
    const repo = project({
      "test_one.py": "def test_one(): pass\n",
      "go.mod": "module example.test/a\n",
      "a.go": "package a\n",
    });
    const runner = (name) => join(TOOLCHAINS, "js", name, "node_modules/.bin", name);
    const collected = () => [
      repo.sh("node --test --test-reporter=tap").match(/^# tests \d+/m)[0],
      repo.sh(`${runner("jest")} --listTests`),
      repo.sh(`${runner("vitest")} list --filesOnly`),
      repo.sh("pytest --collect-only -q -p no:cacheprovider").split("\n\n")[0],
      repo.sh("go list ./..."),
    ];
    const before = collected();
    repo.git("clone", "-q", source.dir, "skills/jit-review");
    assert.deepEqual(collected(), before);
    await repo.write({ skills: null }).json(["install"]);
    assert.deepEqual(collected(), before);
  },
);

test("a whole review works inside Codex's workspace sandbox, where save cannot stage", needs("codex"), async (t) => {
  // Outside the temp folder, which the sandbox leaves writable.
  const base = fs.mkdtempSync(join(homedir(), ".jit-review-check-"));
  t.after(() => fs.rmSync(base, { recursive: true, force: true }));
  const repo = shop({
    "AGENTS.md": agentsMd("npm test"),
    "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
  });
  const { installed } = await repo.json(["install", "--host", "codex"]);
  const cwd = join(base, "repo");
  fs.cpSync(repo.dir, cwd, { recursive: true });
  fs.mkdirSync(join(base, "codex"));
  const sandboxed = (...args) => {
    const command = [
      "sandbox",
      "-P",
      ":workspace",
      "--",
      "node",
      join(installed.replace(repo.dir, cwd), "scripts/jit.mjs"),
      ...args,
    ];
    const out = join(repo.tmp, "out");
    const fd = fs.openSync(out, "w");
    const { status, stderr } = spawnSync("codex", command, {
      cwd,
      env: { ...repo.env, CODEX_HOME: join(base, "codex") },
      stdio: ["ignore", fd, "pipe"],
      encoding: "utf8",
    });
    fs.closeSync(fd);
    assert.equal(status, 0, stderr);
    return fs.readFileSync(out, "utf8");
  };
  const [, review] = /^Review: (.*)/.exec(sandboxed("start", "--wait"));
  fs.writeFileSync(
    join(review, "plan.yaml"),
    stringify(plan([CATCH, risk("rate", "assert.equal(price(1000), 900);", mutant("0.9", "0.8"))])),
  );
  assert.match(sandboxed("verify", review, "--wait"), /1 catching, 1 hardening[\s\S]*expected 90, actual 100/);
  assert.match(sandboxed("report", review), /^## JIT Review: 1 catching tests/);
  assert.match(sandboxed("save", review, "--all", "--yes"), /could not stage it/);
  assert.equal(fs.readFileSync(join(cwd, CATCH.path), "utf8"), CATCH.code);
  assert.match(sandboxed("recheck", review, "--wait"), /still fails on the working tree/);
  sandboxed("discard", review);
  assert.equal(fs.existsSync(review), false);

  const { status, stdout } = spawnSync(
    "codex",
    [
      "sandbox",
      "-P",
      ":workspace",
      "--",
      "sh",
      "-c",
      `node ${installed.replace(repo.dir, cwd)}/scripts/jit.mjs status | cat`,
    ],
    { cwd, env: { ...repo.env, CODEX_HOME: join(base, "codex") }, encoding: "utf8" },
  );
  assert.deepEqual([status, /^0 open reviews/.test(stdout)], [0, true]);
});

test("a first use works where npm cannot write to its own cache", async () => {
  const repo = project({}, tempFolder());
  const skill = join(tempFolder(), "jit-review");
  repo.git("clone", "-q", source.dir, skill);
  // A folder below a file cannot be made, even by root.
  const env = { npm_config_cache: join(skill, "package.json/npm") };
  const { target } = await repo.json(["start", "--dry-run"], { launcher: join(skill, "scripts/jit.mjs"), env });
  assert.equal(target, "staged");
});
