// Installed packages: copied once into a pool, never shared between runs, and each side's own where the diff changes them.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { agentsMd, fingerprint, Repo, reviewsIn, tempFolder, until, writeFiles } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { plan, risk, shop, testCode } from "../support/shop.ts";
import { needs, which } from "../support/toolchains.ts";

const oneManager = sample(1);
const RATE = "node_modules/rate/lib/rate.txt";
const INNER = "node_modules/rate/node_modules/inner/rate.txt";
const isIntact = `for (const path of ["${RATE}", "${INNER}"]) assert.equal(fs.readFileSync(path, "utf8"), "mine");`;
const spoils = `fs.writeFileSync("${RATE}", "leak"); fs.writeFileSync("${INNER}", "leak");`;

function withPackages(body, cache = tempFolder()) {
  const repo = shop({ [RATE]: "mine", [INNER]: "mine", "test/price.test.js": testCode(body) });
  repo.env.XDG_CACHE_HOME = cache;
  return repo;
}
const start = (repo) => repo.json(["start", "staged", "--wait", "--no-cache", "--replay-seconds", "0"]);
const changeTimesOf = ({ trees }) =>
  Object.values(trees)
    .map((tree) => fs.statSync(join(tree, RATE), { bigint: true }).ctimeNs)
    .sort();
const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((path) => join(folder, path))
    .filter((path) => path.endsWith("rate.txt"));

test("a second review gets the first one's copies, unless the pool's or the user's were edited", async () => {
  const repo = withPackages(isIntact);
  const review = async () => {
    const started = await start(repo);
    const seen = { copies: changeTimesOf(started), text: fs.readFileSync(join(started.trees.diff, RATE), "utf8") };
    await repo.json(["discard", started.review]);
    return seen;
  };
  const first = await review();
  assert.deepEqual(await review(), first);
  assert.match((await repo.run(["doctor"])).stdout, /package pool: 1 MB in /);
  for (const path of filesIn(repo.env.XDG_CACHE_HOME)) fs.writeFileSync(path, "leak");
  assert.equal((await review()).text, "mine");
  repo
    .write({ [RATE]: "edit" })
    .stage({ "test/price.test.js": testCode("") })
    .commit()
    .stage({ "src/new.js": "" });
  assert.equal((await review()).text, "edit");
  assert.deepEqual(
    fs.readdirSync(repo.tmp).filter((name) => /^(jit-review-|\d+$)/.test(name)),
    [],
  );
});

test("a write into packages reaches no later run, no review beside it, the pool or the user", async () => {
  const repo = withPackages(`${isIntact} ${spoils}`);
  const before = fingerprint(repo.dir);
  const reviews = await Promise.all([start(repo), start(repo)]);
  const caught = risk("threshold", `${isIntact} ${spoils} assert.equal(price(100), 90);`);
  const { verdicts } = await repo.verify(reviews[0].review, plan([caught]), { args: ["--no-mutants"] });
  assert.deepEqual(verdicts, { threshold: "catching" });
  for (const { review } of reviews) await repo.json(["discard", review]);
  const pooled = filesIn(repo.env.XDG_CACHE_HOME).map((path) => fs.readFileSync(path, "utf8"));
  assert.deepEqual(new Set(pooled), new Set(["mine"]));
  assert.deepEqual(fingerprint(repo.dir), before);
});

test("a review that is discarded during a run puts no written package in the pool", async () => {
  const wrote = join(tempFolder(), "wrote");
  const hangs = `fs.writeFileSync("${RATE}", "leak"); fs.writeFileSync("${wrote}", ""); await new Promise((end) => setTimeout(end, 1e5));`;
  const repo = withPackages(hangs);
  const { done } = repo.launch(["start", "staged", "--wait"]);
  await until(() => fs.existsSync(wrote), "the suite has written");
  await repo.json(["discard", join(repo.tmp, reviewsIn(repo)[0])]);
  await done;
  const pooled = filesIn(repo.env.XDG_CACHE_HOME).map((path) => fs.readFileSync(path, "utf8"));
  assert.deepEqual(new Set(pooled), new Set(["mine"]));
});

test("discard hands the packages that --setup installed to the pool's folder, where they are deleted", async () => {
  const repo = withPackages("");
  const setup = `mkdir -p ${dirname(RATE)} && echo own > ${RATE}`;
  const { review } = await repo.json(["start", "staged", "--wait", "--replay-seconds", "0", "--setup", setup]);
  const pool = join(repo.env.XDG_CACHE_HOME, "jit-review/packages");
  const names = new Set();
  const watcher = fs.watch(pool, (_, name) => /^\w{32}$/.test(name) && names.add(name)).unref();
  await repo.json(["discard", review]);
  assert.deepEqual(filesIn(repo.tmp), []);
  await until(() => names.size === 4 && fs.readdirSync(pool).length === 0, "both sides' packages came and went");
  watcher.close();
});

test("with a cache that is unwritable or on another file system, the pool lies in the temp folder", async () => {
  const blocked = join(tempFolder(), "file");
  fs.writeFileSync(blocked, "");
  const elsewhere = fs.existsSync("/dev/shm") ? [fs.mkdtempSync("/dev/shm/jit-check-")] : [];
  try {
    for (const cache of [blocked, ...elsewhere]) {
      const repo = withPackages(isIntact, cache);
      await repo.json(["discard", (await start(repo)).review]);
      assert.equal(filesIn(repo.tmp).length, 4);
    }
  } finally {
    for (const folder of elsewhere) fs.rmSync(folder, { recursive: true });
  }
});

test("a virtual environment is copied only where the command's code may use it, and a change to it stops only then", async () => {
  const installed = ".venv/lib/python3.12/site-packages/big/data.txt";
  const files = { ".gitignore": ".venv/\n", ".venv/pyvenv.cfg": "", [installed]: "", "requirements.txt": "big==1\n" };
  const unused = await start(shop(files).stage({ "requirements.txt": "big==2\n" }));
  assert.ok(!fs.existsSync(join(unused.trees.diff, installed)));
  const repo = shop({ ...files, "src/tool.js": 'export const tool = ".venv/bin/big";\n' });
  assert.ok(fs.existsSync(join((await start(repo)).trees.diff, installed)));
  repo.stage({ "requirements.txt": "big==2\n" });
  assert.match((await repo.json(["start", "staged", "--wait"], { code: 4 })).error.hint, /--setup/);
});

const MANAGERS = [
  { name: "npm", install: "npm install --offline --no-audit" },
  { name: "pnpm", install: "pnpm install --offline --no-frozen-lockfile" },
  { name: "yarn", install: "yarn install --offline" },
  { name: "bun", install: "bun install" },
  { name: "yarn-berry", install: "yarn install", command: "yarn node --test", files: { "yarn.lock": "" } },
];

for (const { name, install, command = "node --test", files = {} } of MANAGERS) {
  (name === "npm" ? test : oneManager)(
    `an upgrade that ${name} locked runs on the diff alone`,
    needs(name),
    async () => {
      const repo = new Repo();
      if (name === "yarn-berry") repo.env.PATH = `${dirname(fs.readlinkSync(which(name)))}:${repo.env.PATH}`;
      Object.assign(repo.env, { YARN_GLOBAL_FOLDER: tempFolder(), YARN_ENABLE_IMMUTABLE_INSTALLS: "false" });
      const wants = (major) => {
        const folder = tempFolder();
        const manifest = JSON.stringify({ name: "rate", version: `${major}.0.0` });
        writeFiles(folder, { "package/package.json": manifest, "package/index.js": `module.exports = ${major};` });
        repo.sh(`tar -czf rate-${major}.tgz -C ${folder} package`);
        repo
          .write({
            "package.json": JSON.stringify({ name: "shop", dependencies: { rate: `file:./rate-${major}.tgz` } }),
          })
          .sh(install);
      };
      repo.write({
        "AGENTS.md": agentsMd(command),
        ".gitignore": "node_modules/\n.pnp.*\n.yarn/\n",
        "test/rate.test.js": 'require("node:test")("rate", () => require("node:assert").equal(require("rate"), 1));\n',
        ...files,
      });
      wants(1);
      repo.commit();
      wants(2);
      const before = fingerprint(repo.stage().dir);
      const { baseline, leads } = await start(repo);
      assert.deepEqual([baseline, leads.map(({ id }) => id)], ["green", ["suite-1"]]);
      assert.deepEqual(fingerprint(repo.dir), before);
    },
  );
}
