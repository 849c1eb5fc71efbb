// Branches, pull requests, and checkouts in which git hides or refuses something.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { agentsMd, fingerprint, Repo, tempFolder } from "../support/repo.ts";

const BASE = { "AGENTS.md": agentsMd("sh -c :"), "a.txt": "0\n" };

/** Options under which this script stands in for a program. */
function withProgram(name, script, env = {}) {
  const bin = tempFolder();
  fs.writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { env: { ...env, PATH: `${bin}:${process.env.PATH}` } };
}

test("branch goes from the merge base to the working tree, and another branch's name is told apart from it", async () => {
  const repo = new Repo(BASE);
  repo.git("checkout", "-qb", "topic");
  repo.commit({ "a.txt": "1\n" }, "First step").git("checkout", "-q", "main");
  repo.commit({ "main.txt": "m\n" }).git("checkout", "-q", "topic");
  repo.write({ "new.txt": "n\n" });
  const { files, hints } = await repo.json(["start", "branch", "--wait"]);
  assert.deepEqual(
    [files, hints.map(({ text }) => text)],
    [
      ["a.txt", "new.txt"],
      ["topic", "First step"],
    ],
  );
  assert.deepEqual((await repo.json(["start", "branch", "--base", "HEAD", "--dry-run"])).files, ["new.txt"]);
  assert.match((await repo.run(["start", "main", "--dry-run"])).stdout, /only the last commit of main.*start branch/);
  repo.git("branch", "branch", "main");
  assert.deepEqual((await repo.json(["start", "branch", "--dry-run"])).files, ["main.txt"]);
});

test("a branch's base is printed, and is asked for when the candidates give different diffs", async () => {
  const repo = new Repo(BASE);
  repo.git("checkout", "-qb", "topic");
  repo.commit({ "a.txt": "1\n" }).commit({ "b.txt": "1\n" }).git("update-ref", "refs/remotes/origin/main", "main");
  assert.match((await repo.run(["start", "branch", "--dry-run"])).stdout, /branch \(base main, 2 commits since\)/);
  for (const ref of ["heads/develop", "remotes/origin/main", "remotes/origin/master"]) {
    repo.git("update-ref", `refs/${ref}`, "HEAD^");
    const { error } = await repo.json(["start", "branch", "--dry-run"], { code: 4 });
    assert.deepEqual(error.choices, [`--base ${ref.replace(/^\w+\//, "")}`, "--base main"]);
    repo.git("update-ref", "-d", `refs/${ref}`);
  }
});

test("a pull request is fetched beside the user's repository, open or merged, and needs leave without a sandbox", async () => {
  const [remote, repo] = [new Repo(BASE), new Repo()];
  repo.git("remote", "add", "origin", "https://example.test/shop/app.git");
  // The way to the remote is known only to repositories in this folder.
  repo.env.GIT_CONFIG_GLOBAL = join(repo.tmp, "global");
  repo.git("config", "--global", `includeIf.gitdir:${repo.dir}/.path`, "work");
  repo.git("config", "-f", join(repo.tmp, "work"), `url.${remote.dir}.insteadOf`, "https://example.test/shop/app.git");
  repo.git("pull", "-q", "origin", "main");
  remote.commit({ "later.txt": "l\n" }).git("checkout", "-q", "--detach");
  remote.commit({ "a.txt": "1\n" }, "Their commit").git("update-ref", "refs/pull/7/head", "HEAD");
  const url = "https://example.test/shop/app/pull/7";
  const pull = { title: "Tidy", body: "Why", url, baseRefName: "main", headRefOid: remote.git("rev-parse", "HEAD") };
  const gh = (more = {}) => withProgram("gh", `echo '${JSON.stringify({ ...pull, ...more })}'`);
  const before = fingerprint(repo.dir);

  const refused = await repo.json(["start", "pr:7"], { code: 4, ...withProgram("bwrap", "exit 1") });
  assert.deepEqual(refused.error.choices, ["--no-sandbox"]);
  const { files, hints, trees } = await repo.json(["start", "pr:7", "--no-sandbox", "--wait"], gh());
  assert.deepEqual([files, hints.map(({ text }) => text)], [["a.txt"], ["Tidy\n\nWhy", "Their commit"]]);
  assert.equal(fs.readFileSync(join(trees.diff, "a.txt"), "utf8"), "1\n");

  remote.git("checkout", "-q", "main");
  remote.git("merge", "-q", "--no-ff", "--no-edit", "refs/pull/7/head");
  const merged = gh({ mergeCommit: { oid: remote.git("rev-parse", "HEAD") } });
  assert.deepEqual((await repo.json(["start", `${url}/files`, "--dry-run"], merged)).files, ["a.txt"]);
  const baseRefOid = remote.git("rev-parse", "HEAD");
  remote.commit({ "one.txt": "1\n" }).commit({ "two.txt": "2\n" }).git("update-ref", "refs/pull/7/head", "HEAD");
  const oid = remote.git("rev-parse", "HEAD");
  const forwarded = { mergeCommit: { oid }, headRefOid: oid };
  assert.deepEqual((await repo.json(["start", "pr:7", "--dry-run"], gh({ ...forwarded, baseRefOid }))).files, [
    "one.txt",
    "two.txt",
  ]);
  assert.equal(
    (await repo.json(["start", "pr:7", "--dry-run"], { ...gh(forwarded), code: 6 })).error.code,
    "gh-too-old",
  );
  const unknown = await repo.json(["start", "pr:8", "--dry-run"], {
    code: 2,
    ...withProgram("gh", "echo none; exit 1"),
  });
  assert.equal(unknown.error.code, "unknown-pull-request");
  assert.deepEqual(fingerprint(repo.dir), before);
});

test("edits that git hides are named, and a marked file without an edit is not", async () => {
  const repo = new Repo({ ...BASE, "b.txt": "0\n", "c.txt": "0\n" });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", new Repo(BASE).dir, "part");
  repo.commit().git("update-index", "--assume-unchanged", "a.txt", "c.txt");
  repo.git("update-index", "--skip-worktree", "b.txt");
  repo.write({ "a.txt": "1\n", "b.txt": "1\n", "part/a.txt": "1\n" });
  const before = fingerprint(repo.dir);
  const { error } = await repo.json(["start"], { code: 2 });
  assert.match(error.hint, /edits in a\.txt, b\.txt \(.*submodule part /);
  assert.deepEqual(fingerprint(repo.dir), before);
});

test("a filtered file that was only touched is usable, in a checkout that is safe only by GIT_CONFIG_COUNT", async () => {
  const repo = new Repo();
  for (const way of ["clean", "smudge"]) repo.git("config", `filter.turn.${way}`, "tr a-z n-za-m");
  repo.commit({ ...BASE, ".gitattributes": "data filter=turn\n", data: "plain\n" }).stage({ "a.txt": "1\n" });
  fs.utimesSync(join(repo.dir, "data"), 1, 1);
  const options = withProgram(
    "git",
    `GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec ${repo.sh("command -v git").trim()} "$@"`,
    {
      ...{ GIT_CONFIG_COUNT: "2", GIT_CONFIG_KEY_0: "core.bare", GIT_CONFIG_VALUE_0: "true" },
      ...{ GIT_CONFIG_KEY_1: "safe.directory", GIT_CONFIG_VALUE_1: "*" },
    },
  );
  const { baseline, review } = await repo.json(
    ["start", "staged", "--test-command", "grep plain data", "--wait"],
    options,
  );
  assert.equal(baseline, "green");

  fs.renameSync(repo.dir, `${repo.dir}-moved`);
  const { error } = await repo.json(["save", review, "--all", "--yes"], { code: 2, cwd: repo.tmp });
  assert.deepEqual([error.code, fs.existsSync(repo.dir)], ["no-repository", false]);
});
