// The user's files cannot be written: private copies of packages, the sandbox, and a warning where neither helps.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import test from "node:test";
import { agentsMd, fingerprint, planOf, Repo, tempFolder } from "../support/repo.ts";
import { CATCH, plan, risk, shop, testCode } from "../support/shop.ts";
import { needs } from "../support/toolchains.ts";

const QUICK = { args: ["--no-mutants"] };
// An installed bubblewrap does not work in every container, so this is a skip in CI too.
const sandbox = (...flags) =>
  spawnSync("bwrap", ["--dev-bind", "/", "/", ...flags, "true"]).status === 0
    ? {}
    : { skip: "needs a bubblewrap that works here" };

test("with no sandbox, a client that is generated into node_modules is each run's own", async () => {
  const client = 'import { price } from "till-client";';
  const repo = shop({
    "AGENTS.md": agentsMd("cp src/price.js node_modules/till-client/index.js && node --test"),
    "node_modules/till-client/package.json": '{ "type": "module", "main": "index.js" }',
    "node_modules/till-client/index.js": "export const price = () => 0;\n",
    "test/price.test.js": testCode("assert.equal(price(200), 180);", client),
  });
  const before = fingerprint(repo.dir);
  const review = await repo.start("staged", "--no-sandbox", "--no-suite");
  const caught = { ...CATCH, code: testCode("assert.equal(price(100), 90);", client) };
  const { byName, notes } = await repo.verify(review, plan([caught]));
  assert.deepEqual([byName.threshold.verdict, byName.threshold.mutant, notes], ["catching", "yes", []]);
  assert.deepEqual(fingerprint(repo.dir), before);
});

test("with no sandbox, a write into the virtual environment stays in the run", needs("python3"), async () => {
  const counts = (check) => `import unittest

import meter
from stock import low


class Low(unittest.TestCase):
    def test_low(self):
        self.assertEqual(meter.RUNS, 0)
        with open(meter.__file__, "w") as file:
            file.write("RUNS = 1")
        self.assertTrue(${check})
`;
  const repo = new Repo({
    "AGENTS.md": agentsMd(".venv/bin/python -m unittest"),
    ".gitignore": ".venv/\n",
    "stock.py": "def low(count):\n    return count <= 5\n",
    "test_stock.py": counts("low(1)"),
  }).stage({ "stock.py": "def low(count):\n    return count < 5\n" });
  repo.sh(`python3 -m venv --without-pip .venv && echo "RUNS = 0" > "$(echo .venv/lib/*/site-packages)/meter.py"`);
  const before = fingerprint(repo.dir);
  const five = { name: "five", path: "test_five.py", code: counts("low(5)") };
  const review = await repo.start("staged", "--no-sandbox");
  assert.deepEqual((await repo.verify(review, planOf("stock.py:2", [five]), QUICK)).verdicts, { five: "catching" });
  assert.deepEqual(fingerprint(repo.dir), before);
});

test("the sandbox keeps the checkout, its .git and its packages read-only, and nothing else", sandbox(), async () => {
  const repo = shop({ "node_modules/till/index.js": "" });
  const [before, elsewhere] = [fingerprint(repo.dir), join(tempFolder(), "note")];
  const paths = ["AGENTS.md", "new.txt", ".git/config", "node_modules/till/index.js"].map((at) => join(repo.dir, at));
  const writes = `
    for (const path of ${JSON.stringify(paths)}) assert.throws(() => fs.appendFileSync(path, "x"), /EROFS/);
    fs.writeFileSync(${JSON.stringify(elsewhere)}, "x");
    price(1);`;
  const { verdicts } = await repo.verify(await repo.start("staged"), plan([risk("writes", writes)]), QUICK);
  assert.deepEqual(verdicts, { writes: "passing" });
  assert.deepEqual(fingerprint(repo.dir), before);
  assert.match((await repo.run(["doctor"])).stdout, /bubblewrap keeps the repository/);
});

test("a suite that writes to the checkout is exit 6, and with --no-sandbox a warning", sandbox(), async () => {
  const repo = shop({
    "node_modules/till/count": "0",
    "test/price.test.js": testCode("fs.writeFileSync(process.env.COUNT_FILE.split('|').join('/'), '1');"),
  });
  // A plain path into the checkout would be pointed at the tree.
  const start = ["start", "staged", "--wait", "--no-suite"];
  const env = { COUNT_FILE: join(repo.dir, "node_modules/till/count").replaceAll("/", "|") };
  const { error } = await repo.json(start, { env, code: 6 });
  assert.equal(error.code, "sandbox-in-the-way");
  assert.equal(fs.readFileSync(join(repo.dir, "node_modules/till/count"), "utf8"), "0");
  const { notes } = await repo.json([...start, "--no-sandbox"], { env });
  assert.match(notes.join("\n"), /files in your repository changed .*node_modules\/till\/count/);
});

test("another project's hard link to an installed file is no change, and a write through it is", async () => {
  const linked = join(tempFolder(), "linked");
  const notesAfter = async (act) => {
    const repo = shop({ "node_modules/till/count": "0", "test/price.test.js": testCode(act) });
    const env = { COUNT_FILE: join(repo.dir, "node_modules/till/count").replaceAll("/", "|") };
    fs.rmSync(linked, { force: true });
    return (await repo.json(["start", "staged", "--wait", "--no-suite", "--no-sandbox"], { env })).notes.join();
  };
  const links = `const own = process.env.COUNT_FILE.replaceAll("|", "/"); fs.linkSync(own, "${linked}");`;
  assert.doesNotMatch(await notesAfter(`${links} fs.chmodSync(own, 0o644);`), /files in your repository changed/);
  assert.match(await notesAfter(`${links} fs.writeFileSync(own, "1");`), /changed .*node_modules\/till\/count/);
});

test("a server on this machine is reachable, except under --no-network", sandbox("--unshare-net"), async (t) => {
  let requests = 0;
  const server = createServer((_, response) => response.end(String(++requests))).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const asks = `await fetch("http://127.0.0.1:${server.address().port}").catch(() => {});`;
  const repo = shop({ "test/price.test.js": testCode(asks) });
  await repo.start("staged", "--no-suite", "--no-network");
  assert.equal(requests, 0);
  await repo.start("staged", "--no-suite");
  assert.equal(requests, 1);
});

test("where no sandbox works, doctor says so and --no-network is refused", async () => {
  const [repo, bin] = [shop(), tempFolder()];
  for (const name of ["bwrap", "sandbox-exec"])
    fs.writeFileSync(join(bin, name), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const env = { PATH: `${bin}:${process.env.PATH}` };
  assert.match((await repo.run(["doctor"], { env })).stdout, /no sandbox/);
  assert.equal((await repo.json(["start", "staged", "--no-network"], { env, code: 6 })).error.code, "no-sandbox");
});
