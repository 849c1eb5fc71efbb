// What a tree gets from the user's checkout, on hand-made layouts.

import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  lstatSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { moveText } from "../scripts/languages/relocation.ts";
import { dependencyStamp } from "../scripts/trees/stamp.ts";
import { ENTRY_CAP } from "../scripts/trees/survey.ts";
import { fingerprint, Repo, tempFolder, writeFiles } from "./support/repo.ts";
import { ignoredIn, makeLinks, withDependencies } from "./support/with-dependencies.ts";

const nodePackage = (folder, name, code, manifest = {}) => ({
  [`${folder}/package.json`]: JSON.stringify({ name, ...manifest }),
  [`${folder}/index.js`]: `module.exports = ${code};`,
});
const printed = (name) => `"${process.execPath}" -p 'require("${name}")'`;
const read = (...path) => readFileSync(join(...path), "utf8");

/** A workspace whose package `@shop/core` says "tree" in the index and "live" in the checkout. */
function workspace(more = {}) {
  const core = nodePackage("packages/core", "@shop/core", '"tree"');
  const repo = new Repo({ ".gitignore": "node_modules/\n", "package.json": "{}", ...core, ...more });
  return repo.write({ "packages/core/index.js": 'module.exports = "live";' });
}

function hoisted(folder) {
  writeFiles(folder, {
    ...nodePackage("node_modules/plain", "plain", "__dirname"),
    ...nodePackage("node_modules/plugin", "plugin", 'require("@shop/core")', {
      peerDependencies: { "@shop/core": "*" },
    }),
    ...nodePackage("node_modules/preset", "preset", 'require("plugin")', { dependencies: { plugin: "*" } }),
    ...nodePackage("node_modules/outer", "outer", 'require("inner")', { dependencies: { inner: "*" } }),
    ...nodePackage("node_modules/outer/node_modules/inner", "inner", 'require("preset")', {
      dependencies: { preset: "*" },
    }),
    "node_modules/.cache/babel/entry": "stale",
    "node_modules/.vite/results.json": "{}",
  });
  makeLinks(folder, {
    "node_modules/@shop/core": "../../packages/core",
    "node_modules/.bin/core": "../@shop/core/index.js",
  });
}

test("a workspace package resolves into the tree, also through third-party packages at any remove", async () => {
  const repo = workspace();
  hoisted(repo.dir);
  const { tree, sh } = await withDependencies(repo);
  for (const name of ["@shop/core", "preset", "outer", "./node_modules/.bin/core"])
    assert.equal(sh(printed(name)), "tree");
  assert.equal(sh(printed("plain")), join(tree, "node_modules/plain"));
  assert.equal(statSync(join(tree, "node_modules/plugin/index.js")).nlink, 1);
});

test("caches are left out, and neither writing one nor emptying node_modules reaches the user's files", async () => {
  const repo = workspace();
  hoisted(repo.dir);
  const { tree, sh } = await withDependencies(repo);
  const before = fingerprint(repo.dir);
  assert.ok(!existsSync(join(tree, "node_modules/.cache")) && !existsSync(join(tree, "node_modules/.vite")));
  sh("mkdir node_modules/.cache && echo x > node_modules/.cache/new && echo x > node_modules/plugin/index.js");
  sh("rm -rf node_modules/*");
  assert.deepEqual(fingerprint(repo.dir), before);
});

test("pnpm's store, its hoisted links and the absolute paths in its shims lead into the tree", async () => {
  const repo = workspace();
  const store = "node_modules/.pnpm";
  repo.write({
    ...nodePackage(`${store}/@x+plugin@1/node_modules/@x/plugin`, "@x/plugin", 'require("@shop/core")', {
      peerDependencies: { "@shop/core": "*" },
    }),
    ...nodePackage(`${store}/plain@1/node_modules/plain`, "plain", "1"),
    "node_modules/.modules.yaml": "",
    "node_modules/.bin/tool": `#!/bin/sh\necho ${repo.dir}/${store}/node_modules\n`,
  });
  chmodSync(join(repo.dir, "node_modules/.bin/tool"), 0o755);
  makeLinks(repo.dir, {
    "node_modules/@x/plugin": "../.pnpm/@x+plugin@1/node_modules/@x/plugin",
    "node_modules/plain": ".pnpm/plain@1/node_modules/plain",
    [`${store}/node_modules/@shop/core`]: "../../../../packages/core",
  });
  const { tree, sh, env } = await withDependencies(repo);
  assert.equal(sh(printed("@x/plugin")), "tree");
  assert.equal(sh("node_modules/.bin/tool"), join(tree, store, "node_modules"));
  assert.ok(lstatSync(join(tree, store, "plain@1")).isDirectory());
  assert.equal(env.pnpm_config_verify_deps_before_run, "false");
});

test("an installed snapshot of a file: dependency gives way to the tree's own folder", async () => {
  const repo = workspace({ "package.json": JSON.stringify({ dependencies: { "@shop/core": "file:packages/core" } }) });
  repo.write(nodePackage("node_modules/@shop/core", "@shop/core", '"snapshot"'));
  assert.equal((await withDependencies(repo)).sh(printed("@shop/core")), "tree");
});

test("a node_modules that is a link to another checkout's still gives the tree its own packages", async () => {
  const [main, repo] = [workspace(), workspace()];
  hoisted(main.dir);
  makeLinks(repo.dir, { node_modules: join(main.dir, "node_modules") });
  repo.git("add", "node_modules");
  const { tree, sh } = await withDependencies(repo);
  assert.equal(sh(printed("preset")), "tree");
  assert.ok(lstatSync(join(tree, "node_modules")).isDirectory());
});

test("a worktree nested in the main checkout gets the node_modules above it", async () => {
  const repo = workspace();
  hoisted(repo.dir);
  repo.git("worktree", "add", "-q", ".worktrees/one");
  repo.dir = join(repo.dir, ".worktrees/one");
  assert.equal((await withDependencies(repo)).sh(printed("preset")), "tree");
});

test("with an install of the user's own, nothing installed is lent and pip needs a virtual environment", async () => {
  const repo = workspace({ "tool.py": "" });
  hoisted(repo.dir);
  const { tree, env } = await withDependencies(repo, { ownInstall: true });
  assert.ok(!existsSync(join(tree, "node_modules")));
  assert.equal(env.PIP_REQUIRE_VIRTUALENV, "1");
});

test("generated inputs are copied, while outputs, caches, worktrees and an installed skill are left out", async () => {
  const inputs = [".env", "src/_version.py", "src/generated/api.ts", "src/legacy.js"];
  const outputs = ["bundled/a.js", "dist/a.js", "lib/a.js", "src/a.js", "tsconfig.tsbuildinfo"];
  const skill = ["tools/jit-review/SKILL.md", "tools/jit-review/scripts/jit.mjs"];
  const others = [
    "src/__pycache__/a.pyc",
    "coverage/lcov.info",
    "debug.log",
    "trees/one/.git",
    "trees/one/a.js",
    ...skill,
  ];
  const all = [...inputs, ...outputs, ...others];
  const repo = new Repo({
    ".gitignore": `${all.join("\n")}\ntrees/\ndist/\nlib/\nbundled/\ncoverage/\ntools/\n`,
    "src/a.ts": "",
    "tsconfig.json": '{ /* local */ "compilerOptions": { "outDir": "./bundled" } }',
  });
  repo.write({ ...Object.fromEntries(all.map((path) => [path, "x"])), ".env": `DB=${repo.dir}/dev.db` });
  const result = await withDependencies(repo);
  assert.deepEqual(
    all.filter((path) => existsSync(join(result.tree, path))),
    inputs,
  );
  assert.deepEqual(result.outputs, ["bundled", "dist", "lib", "src/a.js", "tsconfig.tsbuildinfo"]);
  assert.equal(read(result.tree, ".env"), `DB=${result.tree}/dev.db`);
  assert.ok(statSync(join(result.tree, "src/_version.py")).mtimeMs <= statSync(join(result.tree, "src/a.ts")).mtimeMs);
  assert.deepEqual(result.notes, []);
});

test("an ignored folder over the cap is named in a note, and a vendor folder over it is lent", async () => {
  const repo = new Repo({ ".gitignore": "data/\nvendor/\n" });
  repo.write({ "data/big": "", "vendor/acme/big": "", "vendor/composer/loader.php": "", "vendor/autoload.php": "" });
  for (const path of ["data/big", "vendor/acme/big"]) truncateSync(join(repo.dir, path), ENTRY_CAP.bytes + 1);
  const { tree, notes, env } = await withDependencies(repo, { env: { DATA: join(repo.dir, "data") } });
  assert.match(notes[0], /over the size cap .*: data\.$/);
  assert.equal(env.DATA, undefined);
  assert.equal(realpathSync(join(tree, "vendor/acme")), join(tree, "vendor/acme"));
  assert.ok(lstatSync(join(tree, "vendor/composer")).isDirectory());
});

test("variables that point into the checkout point into the tree, also by way of a link", async () => {
  const repo = new Repo({ "lib/a.js": "" });
  const alias = join(tempFolder(), "alias");
  makeLinks("/", { [alias]: repo.dir });
  const given = {
    NODE_PATH: `/opt/x:${repo.dir}/lib:${repo.dir}-two`,
    GOWORK: `${repo.dir}/go.work`,
    LIB: `${alias}/lib`,
  };
  const { tree, env } = await withDependencies(repo, { env: given });
  assert.deepEqual(env, {
    NODE_PATH: `/opt/x:${tree}/lib:${repo.dir}-two`,
    GOWORK: `${tree}/go.work`,
    LIB: `${tree}/lib`,
  });
});

test("an active virtual environment gets a stand-in with scripts and packages of its own", async () => {
  const repo = new Repo({ "tool.py": "" });
  const [venv, packages] = [tempFolder(), "lib/python3.12/site-packages"];
  writeFiles(venv, { "pyvenv.cfg": "", "bin/tool": `#!${venv}/bin/python\n`, [`${packages}/certs.pem`]: "" });
  const given = { VIRTUAL_ENV: venv, PATH: `${venv}/bin:/usr/bin`, CERTS: join(venv, packages, "certs.pem") };
  const { env } = await withDependencies(repo, { env: given });
  assert.deepEqual([env.PATH, env.CERTS], [`${env.VIRTUAL_ENV}/bin:/usr/bin`, undefined]);
  assert.ok(read(env.VIRTUAL_ENV, "bin/tool").includes(`${env.VIRTUAL_ENV}/bin/python`));
  assert.ok(existsSync(join(env.VIRTUAL_ENV, packages, "certs.pem")));
  assert.equal(env.PYTHONDONTWRITEBYTECODE, "1");
});

test("a conda environment in the repository is copied with its interpreter's library", async () => {
  const files = [
    "env/conda-meta/history",
    "env/lib/libz.so",
    "env/lib/python3.11/os.py",
    "env/lib/python3.11/site-packages/six.py",
  ];
  const repo = new Repo({ ".gitignore": "env/\n", "tool.py": "" });
  repo.write({
    ...Object.fromEntries(files.map((path) => [path, "x"])),
    "env/bin/tool": `#!${repo.dir}/env/bin/python\n`,
  });
  makeLinks(repo.dir, { "env/lib/python3.1": "python3.11" });
  const { tree } = await withDependencies(repo);
  for (const path of files) assert.equal(realpathSync(join(tree, path)), join(tree, path));
  assert.ok(read(tree, "env/bin/tool").includes(`${tree}/env/bin/python`));
});

test("a go.work above the repository is copied to name the tree, and an unwritable Go cache moves", async () => {
  const repo = new Repo({ "go.mod": "module a\n" });
  const above = dirname(repo.dir);
  writeFiles(above, { "go.work": "go 1.21\n// ./note\nuse (\n\t./repo\n\t./other\n)\n", file: "" });
  const { tree, store, env } = await withDependencies(repo, { env: { GOCACHE: join(above, "file/cache") } });
  assert.equal(read(env.GOWORK), `go 1.21\n// ./note\nuse (\n\t"${tree}"\n\t"${above}/other"\n)\n`);
  assert.equal(env.GOCACHE, join(store, "go-build"));
});

test("a path dependency beside the repository is reachable from the tree, and one further out gets a note", async () => {
  const far = tempFolder();
  const paths = `a = { path = "../sibling" }\nb = { path = "../../${far.split("/").at(-1)}" }\n`;
  const repo = new Repo({ "Cargo.toml": `[dependencies]\n${paths}` });
  writeFiles(dirname(repo.dir), { "sibling/Cargo.toml": 'c = { path = "../third" }', "third/Cargo.toml": "third" });
  const { tree, store, env, notes } = await withDependencies(repo, { env: { CARGO_TARGET_DIR: "/shared/target" } });
  assert.equal(read(tree, "../third/Cargo.toml"), "third");
  assert.match(notes.join(), /^The path dependency \.\.\/\.\.\/\w+ cannot be reached/);
  assert.equal(dirname(env.CARGO_TARGET_DIR), store);
});

test("the stamp follows packages, carried files and toolchains, and not caches or outputs", () => {
  const repo = workspace({ ".gitignore": "node_modules/\n.env\ndist/\n.venv/\n" });
  hoisted(repo.dir);
  const bin = tempFolder();
  const stamp = () => dependencyStamp(repo.dir, ignoredIn(repo), { PATH: bin, HOME: bin });
  const stamps = [stamp()];
  repo.write({ "node_modules/.cache/more": "", "dist/a.js": "", "packages/core/package.json": "{}" });
  assert.equal(stamp(), stamps[0]);
  for (const change of [
    () => repo.write(nodePackage("node_modules/plain", "plain", "1", { version: "2" })),
    () => rmSync(join(repo.dir, "node_modules/preset"), { recursive: true }),
    () => repo.write({ ".env": "A=1" }),
    () => repo.write({ ".venv/pyvenv.cfg": "", ".venv/lib/python3.12/site-packages/six-1.dist-info/RECORD": "" }),
    () => writeFileSync(join(bin, "go"), "", { mode: 0o755 }),
  ]) {
    change();
    stamps.push(stamp());
  }
  assert.equal(new Set(stamps).size, stamps.length);
});

test("moving a path in text changes that path and no look-alike", () => {
  const name = fc.stringMatching(/^[a-z][a-z$+( .é]{0,6}[a-z]$/);
  fc.assert(
    fc.property(name, name, fc.constantFrom(":", '"', "=", " -I"), (from, to, before) => {
      const moves = [[`/${from}`, `/new/${to}`]] as [string, string][];
      assert.equal(moveText(moves, `x${before}/${from}/lib`), `x${before}/new/${to}/lib`);
      for (const other of [`/${from}-two`, `/${from}s/lib`, `/0/${from}`]) assert.equal(moveText(moves, other), other);
    }),
    { seed: 7 },
  );
});
