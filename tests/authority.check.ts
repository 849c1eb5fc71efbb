import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { assume, locate } from "../scripts/base/authority.ts";
import * as files from "../scripts/base/files.ts";
import { detach } from "../scripts/base/processes.ts";
import { supervise } from "../scripts/base/supervisor.ts";
import { git } from "../scripts/git/git.ts";
import { GRANTS } from "../scripts/steps/step.ts";
import { fingerprint, ROOT, tempFolder, writeFiles } from "./support/repo.ts";

const refused = (error) => error.detail?.code === "not-authorised";

function assertAllWritesRefused(path, source) {
  const writes = [
    () => files.writeFile(path, "x"),
    () => files.replaceFile(path, "x"),
    () => files.makeFolder(path),
    () => files.openLog(path),
    () => files.copy(source, path),
    () => files.link(source, path),
    () => files.move(source, path),
    () => files.setModified(path, new Date()),
    () => files.remove(path),
  ];
  for (const write of writes) assert.throws(write, refused, `${write} at ${path}`);
}

test("with no grant, nothing may be written, located or run", async () => {
  const folder = tempFolder();
  assume(undefined);
  assertAllWritesRefused(join(folder, "a"), join(folder, "b"));
  assert.throws(() => locate("review", folder), refused);
  assert.throws(() => detach(["true"], {}, join(folder, "log")), refused);
  await assert.rejects(git(folder, ["version"]), refused);
  assert.deepEqual(fs.readdirSync(folder), []);
});

test("a grant reaches neither beside its place, nor through .., nor through a link", () => {
  const base = tempFolder();
  const [review, outside] = [join(base, "review"), join(base, "review-not")];
  writeFiles(base, { "review/own": "1", "review-not/theirs": "2", "review-not/deep/x": "3" });
  fs.symlinkSync(outside, join(review, "door"));
  fs.symlinkSync(join(outside, "deep"), join(review, "deep"));
  fs.symlinkSync(join(outside, "new"), join(review, "dangling"));
  const before = fingerprint(outside);
  assume(GRANTS.verify);
  locate("review", review);
  for (const path of [
    join(outside, "theirs"),
    `${review}/../review-not/theirs`,
    join(review, "door/theirs"),
    join(review, "door/a/b"),
    `${review}/deep/../theirs`,
    `${review}/none/../door/theirs`,
  ]) {
    assertAllWritesRefused(path, join(review, "own"));
  }
  assert.throws(() => files.writeFile(join(review, "dangling"), "x"), refused);
  files.writeFile(join(review, "new/file"), "x");
  files.remove(join(review, "door"));
  assert.deepEqual(fs.readdirSync(review).sort(), ["dangling", "deep", "new", "own"]);
  assert.deepEqual(fingerprint(outside), before);
});

test("no write brings back a place that was removed", () => {
  const base = tempFolder();
  const [review, source] = [join(base, "review"), join(base, "source")];
  fs.writeFileSync(source, "x");
  assume(GRANTS.work);
  locate("review", review);
  for (const path of [join(review, "late"), join(review, "deep/er/late")]) {
    const writes = [
      () => files.writeFile(path, "x"),
      () => files.replaceFile(path, "x"),
      () => files.makeFolder(path),
      () => files.openLog(path),
      () => files.copy(source, path),
      () => files.link(source, path),
    ];
    for (const write of writes) assert.throws(write, { code: "ENOENT" }, `${write}`);
  }
  assert.deepEqual(fs.readdirSync(base), ["source"]);
});

test("only the worker runs the user's code, and only save writes to their repository", async () => {
  const holders = (kind, name) => Object.keys(GRANTS).filter((step) => GRANTS[step][kind].includes(name));
  assert.deepEqual(
    [holders("run", "project"), holders("write", "saved-test"), holders("run", "git-stage")],
    [["work"], ["save"], ["save"]],
  );
  const folder = tempFolder();
  assume(GRANTS.report);
  locate("review", folder);
  assert.throws(() => locate("saved-test", folder), refused);
  await assert.rejects(
    supervise(
      { argv: ["true"], cwd: folder },
      { program: "project", env: {}, log: join(folder, "log"), limitMs: () => 1000 },
    ),
    refused,
  );
});

const sources = fs
  .readdirSync(join(ROOT, "scripts"), { recursive: true })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => [path, fs.readFileSync(join(ROOT, "scripts", path), "utf8")]);
const using = (pattern) =>
  sources
    .filter(([, text]) => pattern.test(text))
    .map(([path]) => path)
    .sort();

test("no script goes around the guard", () => {
  assert.deepEqual(
    using(
      /^import ([^{;]*|[^;]*\b(writeFile|appendFile|mkdir|mkdtemp|rm|rmdir|unlink|rename|symlink|link|cp|copyFile|chmod|utimes)Sync\b[^;]*)from "node:fs"|node:fs\/promises/m,
    ),
    ["base/files.ts"],
  );
  assert.deepEqual(using(/"execa"/), ["base/supervisor.ts"]);
  assert.deepEqual(using(/from "simple-git"/), ["git/git.ts"]);
  assert.deepEqual(using(/from "node:child_process"/), ["base/processes.ts"]);
});

test("nothing below the steps runs a step's code", () => {
  assert.deepEqual(using(/^import (?!type)[^;]*from "[./]*\/steps\//m), ["cli.ts"]);
});
