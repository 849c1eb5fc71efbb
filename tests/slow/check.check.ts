// The guard that needs no model: check, since-last and the hook.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { agentsMd, fingerprint, Repo, reviewsIn } from "../support/repo.ts";
import { DIFF, PARENT, SHOP, shop, testCode } from "../support/shop.ts";

const BREAKS = { "src/price.js": PARENT.replace("0.9", "0.8") };
const ACCEPTS = { "test/price.test.js": testCode("assert.equal(price(200), 160);") };
const NO_REPLAY = ["--replay-seconds", "0"];

test("check exits 1 for a failing test, lists an edited one, never says safe and leaves nothing", async () => {
  const repo = new Repo(SHOP).write(BREAKS);
  const before = fingerprint(repo.dir);
  const red = await repo.run(["check", ...NO_REPLAY]);
  assert.equal(red.code, 1);
  assert.match(red.stdout, /suite-1 at src\/price\.js:2: test\/price\.test\.js fails.*\n.*passes\n.*180.*160/);
  assert.deepEqual([fingerprint(repo.dir), reviewsIn(repo)], [before, []]);

  const edited = await repo.write(ACCEPTS).run(["check", ...NO_REPLAY]);
  assert.equal(edited.code, 0);
  assert.match(edited.stdout, /old-test-1 at src\/price\.js:2[\s\S]*green \(1 passed\) on the diff/);
  assert.doesNotMatch(edited.stdout, /safe/i);
  const gated = await repo.run(["check", "--fail-on", "catch", "--format", "sarif", ...NO_REPLAY]);
  assert.deepEqual([gated.code, JSON.parse(gated.stdout).runs[0].results.length], [1, 1]);
  assert.equal((await repo.run(["check", "--no-suite"])).code, 6);
});

test("check says what its budget left out, and has no evidence when that is everything", async () => {
  const repo = shop({ "test/price.test.js": testCode("await new Promise((wake) => setTimeout(wake, 600_000));") });
  const { code, stdout } = await repo.run(["check", "--seconds", "2"]);
  assert.deepEqual([code, reviewsIn(repo)], [6, []]);
  assert.match(stdout, /No evidence[\s\S]*The 2 s ran out\. Left out: /);
});

test("since-last goes from what the last review saw, past its discard, and writes nothing into the repository", async () => {
  const repo = shop();
  repo.env.XDG_CACHE_HOME = join(repo.tmp, "cache");
  assert.match((await repo.json(["start", "since-last"], { code: 2 })).error.hint, /branch/);
  repo.stage({ "logo.bin": Buffer.from([0, 255, 13, 10]), "latin.txt": Buffer.from("caf\xe9\r\nno end", "latin1") });
  await repo.json(["discard", await repo.start("--no-suite")]);
  repo.commit().write({ "src/new.js": "export {};\n" });
  const before = fingerprint(repo.dir);
  const { files, trees } = await repo.json(["start", "since-last", "--wait", "--no-suite"]);
  assert.deepEqual([files, fs.readFileSync(join(trees.parent, "src/price.js"), "utf8")], [["src/new.js"], DIFF]);
  assert.deepEqual(fingerprint(repo.dir), before);
});

for (const [host, name] of Object.entries({ claude: ".claude/settings.local.json", codex: ".codex/hooks.json" })) {
  test(`the ${host} hook tells the agent once what the session broke, and runs only the command that it was installed for`, async () => {
    const theirs = { other: 1, hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } };
    const repo = new Repo({ ...SHOP, "test/old.test.js": testCode("assert.equal(price(-1), -1);") });
    // What was broken before the session is not its doing.
    repo.write({ [name]: JSON.stringify(theirs), "src/price.js": DIFF });
    const settings = () => JSON.parse(fs.readFileSync(join(repo.dir, name), "utf8"));
    for (const _ of [1, 2]) await repo.json(["install", "--hook", "--host", host]);
    assert.deepEqual([settings().hooks.Stop.length, settings().hooks.SessionStart.length], [2, 1]);
    const fire = (event, more = {}) => {
      const input = JSON.stringify({
        session_id: "s1",
        transcript_path: null,
        cwd: repo.dir,
        hook_event_name: event,
        ...more,
      });
      const { command } = settings().hooks[event].at(-1).hooks[0];
      const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { input, env: repo.env, encoding: "utf8" });
      return `${status} ${stdout}${stderr}`.trim();
    };
    assert.deepEqual([fire("SessionStart", { source: "startup" }), fire("Stop")], ["0", "0"]);
    repo.write({ "src/price.js": DIFF.replace("0.9", "0.8") });
    assert.deepEqual(
      [fire("SessionStart", { source: "compact" }), fire("Stop", { stop_hook_active: true })],
      ["0", "0"],
    );
    const told = fire("Stop", { stop_hook_active: false });
    assert.match(told, /^2 .*\n- suite-1 at src\/price\.js:3: test\/price\.test\.js[\s\S]*180.*160/);
    assert.doesNotMatch(told, /old\.test/);
    repo.write({ "notes.txt": "More.\n" });
    assert.equal(fire("Stop"), "0");

    repo.write({ "AGENTS.md": agentsMd(`touch ${repo.tmp}/ran && node --test`) });
    assert.match(fire("Stop"), /^0 \{"systemMessage":".*has changed.*"\}$/);
    assert.equal(fs.existsSync(join(repo.tmp, "ran")), false);
    await repo.json(["install", "--hook", "--host", host, "--remove"]);
    assert.deepEqual(settings(), theirs);
  });
}
