// Replay through the command line: leads with no failing test, silence on a refactor, no harm, and saved tests.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import always from "node:test";
import dedent from "dedent";
import { fixtureFor, needsInstall } from "../support/js-runners.ts";
import { agentsMd, Repo, tempFolder } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { needs } from "../support/toolchains.ts";

const test = sample(2);

// A busy machine must not cut the search short.
const started = (repo, args = [], options = {}) =>
  repo.json(["start", "--wait", "--replay-seconds", "60", ...args], options);
const shown = ({ leads }) => leads.map(({ summary, parent, diff }) => [summary.split(" differs")[0], parent, diff]);
const edited = (text, ...pairs) => pairs.reduce((sofar, [find, replace]) => sofar.replace(find, replace), text);

/** `save` itself runs each test on both sides, and refuses one that does not catch. */
async function saveAll(repo, { review, leads }) {
  const risks = leads.map(({ id, location }) => ({ risk: id, location, severity: "high", lead: id }));
  const intents = risks.map((risk) => ({ intent: "Tidy", invariants: "Results stay", risks: [risk] }));
  const { verdicts } = await repo.verify(review, { intents });
  assert.deepEqual([...new Set(Object.values(verdicts))], ["catching"]);
  const { saved } = await repo.json(["save", review, "--all", "--yes", "--wait"]);
  assert.equal(saved.length, leads.length);
  return saved.map(({ path }) => readFileSync(join(repo.dir, path), "utf8")).join("\n");
}

const nodeProject = (source, body, files = {}) =>
  new Repo({
    "AGENTS.md": agentsMd("node --test"),
    "package.json": '{ "type": "module" }\n',
    "src/shop.js": source,
    "test/shop.test.js": dedent`
      import test from "node:test";
      import * as shop from "../src/shop.js";
      test("own", async () => {
        ${body}
      });`,
    ...files,
  });

const pythonProject = (command, source, body) =>
  new Repo({
    "AGENTS.md": agentsMd(command),
    "shop.py": source,
    "tests/__init__.py": "",
    "tests/test_shop.py": dedent`
      import asyncio, unittest
      import shop

      class Own(unittest.TestCase):
          def test_own(self):
              ${body}`,
  });

const SHOP = dedent`
  export const fee = (days) => {
    return days >= 3 ? 6 : 0;
  };

  export function cheapest(prices) {
    return [...prices].sort((a, b) => a - b)[0];
  }

  export class Cart {
    items = [];
    add(name) {
      this.items.push(name);
    }
    async count() {
      return this.items.length;
    }
  }

  export default function half(n) {
    if (n < 0) throw new RangeError("negative");
    return n / 2;
  }`;
const USE_SHOP = dedent`
  shop.fee(10); shop.cheapest([2, 1]); shop.default(4);
  const cart = new shop.Cart(); cart.add("tea"); await cart.count();`;

test("a boundary, a changed argument, a second call and a lost guard are leads, and save as tests", async () => {
  const slips = [
    [">= 3", "> 3"],
    ["[...prices]", "prices"],
    ["this.items.length", "this.items.splice(0).length"],
    [/ {2}if \(n < 0.*\n/, ""],
  ];
  const repo = nodeProject(SHOP, USE_SHOP).stage({ "src/shop.js": edited(SHOP, ...slips) });
  const result = await started(repo);
  assert.deepEqual(shown(result), [
    ["cheapest([2, 1])", "1", "1; arguments afterwards: [[1, 2]]"],
    ['cart1 = new Cart(); cart1.add("tea"); cart1.count()', "1", "1; second call: 0"],
    ["fee(3)", "6", "0"],
    ["half(-4)", "throws RangeError: negative", "-2"],
  ]);
  assert.deepEqual([result.leads[2].kind, result.leads[2].location], ["replay", "src/shop.js:2"]);
  assert.ok(result.brief.realCalls.some(({ call, test }) => call === "fee(10)" && test === "test/shop.test.js"));
  assert.match(await saveAll(repo, result), /assert\.strictEqual\(fee\(3\), 6\);/);
});

test("a changed function that no test calls borrows its neighbour's arguments", async () => {
  const source = "export const net = (sum, tax) => sum - tax;\nexport const gross = (tax, sum) => sum + tax;\n";
  const repo = nodeProject(source, "shop.net(9, 2);").stage({ "src/shop.js": source.replace("sum + tax", "sum") });
  assert.match(shown(await started(repo)).join(";"), /^gross\(\d, \d\),\d,\d$/);
});

test("a rejection, a promise that never settles and an endless loop are leads, among calls that return", async () => {
  const source = dedent`
    export async function load(n) {
      return n;
    }

    export async function store(n) {
      return n + 1;
    }

    export function count(n) {
      return n + 2;
    }`;
  const repo = nodeProject(source, "await shop.load(9); await shop.store(9); shop.count(9);");
  const diff = edited(
    source,
    ["return n;", 'return n === 4 ? Promise.reject(new Error("gone")) : n;'],
    ["return n + 1;", "return n === 5 ? new Promise(() => {}) : n + 1;"],
  );
  assert.deepEqual(shown(await started(repo.stage({ "src/shop.js": diff }))).sort(), [
    ["load(4)", "4", "throws Error: gone"],
    ["store(5)", "6", "(hangs)"],
  ]);
  repo.stage({ "src/shop.js": source.replace("return n + 2;", "while (n === 6);\n  return n + 2;") });
  assert.deepEqual(shown(await started(repo)), [["count(6)", "8", "(hangs)"]]);
});

test("what a call leaves behind in another object, or when it throws, is a lead that saves as a test", async () => {
  const source = dedent`
    export class Stock {
      left = 5;
      take(n) {
        if (n > this.left) throw new RangeError("too many");
        this.left -= n;
      }
    }

    export const viewOf = (stock) => ({ left: () => stock.left });`;
  const repo = nodeProject(source, "const all = new shop.Stock(), view = shop.viewOf(all); all.take(2); view.left();");
  const late = 'this.left -= n;\n    if (this.left < 0) throw new RangeError("none left");';
  const result = await started(repo.stage({ "src/shop.js": source.replace(/if \(n.*\n.*/, late) }));
  assert.deepEqual(shown(result), [
    [
      "stock1 = new Stock(); object2 = viewOf(stock1); stock1.take(6); object2.left()",
      "5; step 3 throws: RangeError: too many",
      "-1; step 3 throws: RangeError: none left",
    ],
  ]);
  assert.match(await saveAll(repo, result), /assert\.throws\(\(\) => stock1\.take\(6\)/);
});

test("in Python, a database in memory is followed through its calls", needs("python3"), async () => {
  const source = dedent`
    import sqlite3

    def connect():
        db = sqlite3.connect(":memory:")
        db.execute("CREATE TABLE paid (cents CHECK (cents > 0))")
        return db

    def pay(db, amounts):
        with db:
            for cents in amounts:
                db.execute("INSERT INTO paid VALUES (?)", (cents,))

    def total(db):
        return db.execute("SELECT TOTAL(cents) FROM paid").fetchone()[0]
    `;
  const body = "db = shop.connect(); shop.pay(db, [1, 2]); shop.total(db)";
  const repo = pythonProject("python3 -m unittest", source, body);
  const result = await started(repo.stage({ "shop.py": source.replace("with db:", "if db:") }));
  assert.match(shown(result).join("\n"), /^connection1 = connect\(\); pay.*,0\.0; step 2 throws: IntegrityError.*$/);
  await saveAll(repo, result);
});

test("a call that a helper made is saved beside the tests, not beside the helper", needs("python3"), async () => {
  const source = "def fee(days):\n    return 6 if days >= 3 else 0\n";
  const repo = pythonProject(
    "python3 -m unittest discover -s tests -t .",
    source,
    "from kit import test_tools; test_tools.pay()",
  );
  repo.stage({ "kit/test_tools.py": "import shop\n\ndef pay():\n    shop.fee(3)\n" }).git("commit", "-m", "A helper");
  repo.stage({ "shop.py": edited(source, [">=", ">"]) });
  const found = await started(repo);
  assert.match(found.leads[0].summary, /a call in kit\/test_tools\.py/);
  await saveAll(repo, found);
  assert.ok(readdirSync(join(repo.dir, "tests")).includes("test_shop_replay_1.py"));
});

test("recording goes on when the project hides a global that the recorder knows", needs("python3"), async () => {
  const node = nodeProject(SHOP, "delete globalThis.Buffer; shop.cheapest([1, 2]); shop.fee(10);");
  node.stage({ "src/shop.js": SHOP.replace(">= 3", "> 3") });
  assert.deepEqual(shown(await started(node)), [["fee(3)", "6", "0"]]);
  const source = "globals = {}\n\ndef fee(days):\n    return 6 if days >= 3 else 0\n";
  const python = pythonProject("python3 -m unittest", source, "shop.fee(10)");
  assert.deepEqual(shown(await started(python.stage({ "shop.py": source.replace(">=", ">") }))), [
    ["fee(3)", "6", "0"],
  ]);
});

test("a refactor gives no lead, whatever it does with clocks, chance, messages and private fields", async () => {
  const more = dedent`
    export const stamp = (n) => [n, Date.now()];
    export const toss = (n) => Math.random() < 0.5 && n > 0;
    export const gross = (n) => (n * 119) / 100;`;
  const refactored = edited(
    `${SHOP}\n${more}`,
    ["days >= 3 ? 6 : 0", "days > 2 ? 6 : 0"],
    [/items/g, "names"],
    ['"negative"', '"below zero"'],
    ["[n, Date.now()]", "[n, +new Date()]"],
    ["Math.random() < 0.5 && n > 0", "n > 0 && Math.random() < 0.5"],
    ["(n * 119) / 100", "n * 1.19"],
  );
  const repo = nodeProject(`${SHOP}\n${more}`, `${USE_SHOP} shop.stamp(1); shop.toss(1); shop.gross(7);`);
  const { review, leads } = await started(repo.stage({ "src/shop.js": refactored }));
  assert.deepEqual(leads, []);
  await repo.verify(review, { intents: [] });
  assert.match((await repo.run(["report", review])).stdout, /Replay found no difference in \d{2,} calls/);
  const off = await started(repo, ["--replay-seconds", "0"]);
  assert.deepEqual(off.brief.realCalls, []);
  assert.match((await repo.run(["start", "--replay-seconds", "-1"])).stderr, /Give a number of seconds/);
});

/** A folder, a server and a process of the test's own, and what has reached them. */
async function targets(t) {
  const [folder, connections] = [tempFolder(), []];
  const server = createServer((socket) => connections.push(socket.destroy()));
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  const child = spawn("sleep", ["600"]);
  t.after(() => server.close() && child.kill());
  const reached = () => [...readdirSync(folder), ...connections, ...(child.signalCode ? ["killed"] : [])];
  return { folder, port: server.address().port, pid: child.pid, reached };
}

async function reported(repo, { review }) {
  await repo.verify(review, { intents: [] });
  return (await repo.json(["report", review, "--wait"])).replayed;
}
const effectsIn = ({ leftOut }) => leftOut.flatMap(({ name }) => name ?? []).sort();

always("with no sandbox, no varied call leaves its process, and no secret is kept", async (t) => {
  const { folder, port, pid, reached } = await targets(t);
  const source = dedent`
    import { execFile } from "node:child_process";
    import { readFileSync, writeFileSync } from "node:fs";
    import { connect } from "node:net";
    import { promisify } from "node:util";
    import { writeHeapSnapshot } from "node:v8";
    import { Worker } from "node:worker_threads";
    const run = promisify(execFile);
    export function log(name) {
      writeFileSync("${folder}/log-" + name, "");
      return "old";
    }
    export function act(n, key) {
      if (n === 1) readFileSync("${folder}/emptied", { encoding: "utf8", flag: "w+" });
      if (n === 2) run("touch", ["${folder}/started"]);
      if (n === 3) connect(${port}, "127.0.0.1");
      if (n === 4) fetch("http://127.0.0.1:${port}");
      if (n === 5) process.kill(${pid});
      if (n === 6) new Worker("fs.writeFileSync('${folder}/thread', '')", { eval: true });
      if (n === 7) process.dlopen({}, "driver.node");
      if (n === 8) writeHeapSnapshot("${folder}/heap");
      console.log(n);
      return n >= 1 && n <= 8 ? "old" : "same";
    }`;
  const body =
    'shop.log("own"); shop.act(9, "plain"); shop.act(9, process.env.API_TOKEN); shop.act(9, "from-dot" + "env-1");';
  const repo = nodeProject(source, body, { ".gitignore": ".env\n" }).write({ ".env": "DB_PASSWORD=from-dotenv-1\n" });
  repo.stage({ "src/shop.js": source.replaceAll('"old"', '"new"') });
  const env = { API_TOKEN: "tok-1234-5678", XDG_CACHE_HOME: tempFolder() };
  const result = await started(repo, ["--no-sandbox"], { env });
  const { leads, brief } = result;
  assert.deepEqual([leads, reached()], [[], ["log-own"]]);
  assert.deepEqual(effectsIn(await reported(repo, result)), [
    "child_process.ChildProcess.spawn",
    "fs.readFileSync",
    "fs.writeFileSync",
    "globalThis.fetch",
    "net.connect",
    "process.dlopen",
    "process.kill",
    "v8.writeHeapSnapshot",
    "worker_threads.Worker",
  ]);
  assert.deepEqual(
    brief.realCalls.map(({ call }) => call),
    ['act(9, "plain")'],
  );
  assert.equal(repo.sh(`grep -rlE 'tok-1234|from-dotenv' "${env.XDG_CACHE_HOME}" || true`), "");
});

always("what a module opens as it loads is out of a varied call's reach", needs("python3"), async () => {
  const log = join(tempFolder(), "log");
  const node = dedent`
    import { spawn } from "node:child_process";
    const { stdin } = spawn("tee", ["-a", "${log}"]);
    export function note(n) {
      if (n !== 9) stdin.write("varied");
      return n + 1;
    }
    export const close = () => void stdin.end();`;
  const python = dedent`
    import sqlite3
    db = sqlite3.connect("${log}.db", isolation_level=None)
    def note(n):
        db.execute(f"create table if not exists t{abs(n)} (a)")
        return n + 1
    `;
  for (const [repo, file, source, effect] of [
    [nodeProject(node, "shop.note(9); shop.close();"), "src/shop.js", node, "child_process.spawn"],
    [pythonProject("python3 -m unittest", python, "shop.note(9)"), "shop.py", python, "sqlite3.connect"],
  ]) {
    const { review } = await started(repo.stage({ [file]: source.replace("n + 1", "1 + n") }), ["--no-sandbox"]);
    const said = new RegExp(
      `no call to compare\\. It left out \\d+ calls that may reach outside the process \\(${effect}`,
    );
    assert.match(readFileSync(join(review, "brief.md"), "utf8"), said);
  }
  assert.equal(readFileSync(log, "utf8"), "");
  assert.deepEqual([...new Set(readFileSync(`${log}.db`, "latin1").match(/TABLE t\d+/g))], ["TABLE t9"]);
});

const confines = spawnSync("bwrap", ["--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid", "true"]).status === 0;
always(
  "in the sandbox, replay's process can neither write outside its tree nor reach a Unix socket",
  { skip: !confines && "needs a bubblewrap that works here" },
  async (t) => {
    const [folder, socket, connections] = [tempFolder(), join(tempFolder(), "s"), []];
    const server = createServer((each) => connections.push(each.destroy())).listen(socket);
    t.after(() => server.close());
    // A preloaded module runs before the guard, so only the sandbox stands in its way.
    const preloaded = join(tempFolder(), "early.cjs");
    writeFileSync(
      preloaded,
      dedent`
        if (process.env.JIT_PROBE_OUT) {
          require("node:net").connect("${socket}").on("error", () => {});
          try { require("node:fs").writeFileSync("${folder}/written", ""); } catch {}
        }`,
    );
    const repo = nodeProject(SHOP, "shop.fee(10);").stage({ "src/shop.js": SHOP.replace(">= 3", "> 3") });
    const env = { NODE_OPTIONS: `--require ${preloaded}` };
    const { review, leads } = await started(repo, [], { env });
    const risks = [{ risk: "Three days", location: leads[0].location, severity: "high", lead: leads[0].id }];
    await repo.verify(review, { intents: [{ intent: "Tidy", invariants: "Fees stay", risks }] }, { env });
    assert.deepEqual([readdirSync(folder), connections], [[], []]);
    await started(repo, ["--no-sandbox"], { env });
    assert.deepEqual([readdirSync(folder), connections.length > 0], [["written"], true]);
  },
);

const PYTHON_SHOP = dedent`
  from dataclasses import dataclass
  from decimal import Decimal

  @dataclass(frozen=True)
  class Line:
      price: Decimal
      count: int

  def total(line, *, rush=False):
      """What a line costs."""
      return line.price * (line.count - (line.count >= 12))

  async def cheapest(prices):
      return sorted(prices)[0]

  class Stock:
      def __init__(self, left):
          self._left = left

      def take(self, count):
          if count > self._left:
              raise ValueError("too few")
          return True
  `;
const USE_PYTHON_SHOP =
  'shop.total(shop.Line(shop.Decimal("2"), 1), rush=True); asyncio.run(shop.cheapest([2, 1])); shop.Stock(5).take(2)';

const underOnePythonRunner = sample(1);
for (const command of ["python3 -m unittest", "pytest"]) {
  underOnePythonRunner(
    `under ${command}, records, coroutines and objects give leads that save as tests`,
    needs(command.split(" ")[0]),
    async () => {
      const slips = [
        [">= 12", "> 12"],
        ["return sorted(prices)[0]", "prices.sort(); return prices[0]"],
        ["count > self", "count >= self"],
      ];
      const repo = pythonProject(command, PYTHON_SHOP, USE_PYTHON_SHOP).stage({
        "shop.py": edited(PYTHON_SHOP, ...slips),
      });
      const result = await started(repo);
      const place = ([call]) => [/^cheapest/, /^stock1/, /./].findIndex((start) => start.test(call));
      const [sorted, equal, dozen, ...others] = shown(result).sort((a, b) => place(a) - place(b));
      assert.deepEqual([sorted, others], [["cheapest([2, 1])", "1", "1; arguments afterwards: [[1, 2]]"], []]);
      assert.match(equal.join(), /^stock1 = Stock\((\d)\); stock1\.take\(\1\),True,throws ValueError: too few$/);
      assert.match(dozen.join(), /count=12\).*,Decimal\('\d+'\),Decimal/);
      assert.match(await saveAll(repo, result), command === "pytest" ? /^def test_\w+_behaves/m : /unittest\.TestCase/);
    },
  );
}

always("in Python too, no varied call leaves its process or hangs", needs("python3"), async (t) => {
  const { folder, port, pid, reached } = await targets(t);
  const source = dedent`
    import ctypes, dbm, socket, sqlite3, subprocess
    from os import kill, mkfifo
    def act(n):
        if n == 1: open("${folder}/written", "w")
        if n == 2: subprocess.run(["touch", "${folder}/started"])
        if n == 3: socket.create_connection(("127.0.0.1", ${port}))
        if n == 4: import driver
        while n == 5: pass
        if n == 6: ctypes.CDLL(None).mkdir(b"${folder}/native", 0)
        if n == 7: dbm.open("${folder}/dbm", "c")
        if n == 8: sqlite3.connect(":memory:").execute("vacuum into '${folder}/copy'")
        if n == 9: kill(${pid}, 9)
        if n == 10: mkfifo("${folder}/fifo")
        return "old" if 1 <= n <= 10 else object()
    `;
  const repo = pythonProject("python3 -m unittest", source, "shop.act(12)");
  repo.stage({ "driver.so": "" }).git("commit", "-m", "A driver");
  const diff = source.replaceAll('"old"', '"new"');
  const result = await started(repo.stage({ "shop.py": diff }), ["--no-sandbox"]);
  assert.deepEqual([result.leads, reached()], [[], []]);
  const { calls, ...summary } = await reported(repo, result);
  const effects = effectsIn(summary);
  assert.ok(calls > 0);
  for (const name of ["ATTACH", "ctypes.dlsym", "import driver", "posix.kill", "posix.mkfifo"])
    assert.ok(effects.includes(name), `${name} among ${effects}`);
});

test("properties, generators, closures and a result with a time give leads that save as tests", async () => {
  const source = dedent`
    export class Loan {
      #days = 0;
      set days(days) {
        this.#days = days;
      }
      get fee() {
        return this.#days >= 3 ? 6 : 0;
      }
    }

    export async function* pages(n) {
      if (n >= 4) yield n;
    }

    export const over = (limit) => (n) => n >= limit;

    export function receipt(bytes) {
      return { at: new Date().toISOString(), id: Math.random(), large: bytes.length >= 2 };
    }`;
  const body = dedent`
    const loan = new shop.Loan(); loan.days = 9; loan.fee; for await (const _ of shop.pages(9));
    shop.over(7)(20); shop.receipt(new Uint8Array([1, 2, 3]));`;
  const repo = nodeProject(source, body).stage({ "src/shop.js": source.replaceAll(">=", ">") });
  const result = await started(repo);
  assert.deepEqual(result.leads.map(({ location }) => location.split(":")[1]).sort(), ["12", "15", "18", "7"]);
  assert.match(await saveAll(repo, result), /assert\.strictEqual\(result\.large, true\)/);
});

test("in Python, so do values of any class, and functions however they are defined", needs("python3"), async () => {
  const source = dedent`
    import functools, random, time
    from fractions import Fraction
    from uuid import UUID

    def logged(function):
        return lambda *args: function(*args)

    class Loan:
        def __init__(self, days):
            self.days = days

        @property
        def fee(self):
            return 6 if self.days >= 3 else 0

    @logged
    def share(part, owner):
        return {"at": time.time(), "id": random.random(), "large": part >= 1}

    late = functools.partial(lambda limit, n: n >= limit, 5)

    def over(limit):
        def check(n):
            return n >= limit
        return check

    def pages(n):
        yield n >= 4

    def ids(one, other):
        return {"ids": [frozenset(one) | frozenset(other)]}
    `;
  const body =
    "shop.Loan(9).fee; shop.share(shop.Fraction(3, 2), shop.UUID(int=1)); shop.late(9); shop.over(7)(20); [*shop.pages(9)]; shop.ids([1], [9])";
  const diff = source.replaceAll(">=", ">").replace("(one) | frozenset(other)", "(other) | frozenset(one)");
  const repo = pythonProject("python3 -m unittest", source, body).stage({ "shop.py": diff });
  const result = await started(repo);
  assert.deepEqual(result.leads.map(({ location }) => location.split(":")[1]).sort(), ["14", "18", "20", "24", "28"]);
  await saveAll(repo, result);
});

test("a folder whose name has a space gives the same lead", async () => {
  const repo = nodeProject(SHOP, "shop.fee(10);").stage({ "src/shop.js": SHOP.replace(">= 3", "> 3") });
  const cwd = join(tempFolder(), "my shop");
  repo.sh(`cp -a . "${cwd}"`);
  assert.deepEqual(shown(await started(repo, [], { cwd })), [["fee(3)", "6", "0"]]);
});

const underOneRunner = sample(1);
for (const runner of ["jest", "vitest", "mocha", "tape", "ava", "tap", "uvu"]) {
  underOneRunner(
    `under ${runner}, a boundary is a lead that saves as a test`,
    needsInstall(runner, runner),
    async () => {
      const { files, command, source, prepare } = fixtureFor(runner);
      const repo = new Repo({ ...files, "AGENTS.md": agentsMd(command) });
      prepare(repo);
      const result = await started(repo.stage({ [source]: files[source].replace(">=", ">") }));
      assert.deepEqual(shown(result), [["price(100)", "90", "100"]]);
      await saveAll(repo, result);
    },
  );
}

test("the recording's time limit holds for all test files together, though each has a process of its own", async () => {
  const log = join(tempFolder(), "recorded");
  const slow = dedent`
    import { appendFileSync } from "node:fs";
    import test from "node:test";
    import { setTimeout } from "node:timers/promises";
    import * as shop from "../src/shop.js";
    test("slow", async () => {
      shop.fee(1);
      if (process.env.JIT_REVIEW_CALLS) await setTimeout(1600).then(() => appendFileSync("${log}", "x"));
    });`;
  const files = Object.fromEntries(["a", "b", "c"].map((name) => [`test/${name}.test.js`, slow]));
  const repo = nodeProject("export const fee = (n) => n;\n", "shop.fee(1);", files);
  writeFileSync(log, "");
  repo.stage({ "src/shop.js": "export const fee = (n) => +n;\n" });
  const { review } = await started(repo, ["--replay-seconds", "6"]);
  assert.match(readFileSync(join(review, "brief.md"), "utf8"), /ran out of time, and --replay-seconds/);
  assert.ok(readFileSync(log, "utf8").length <= 1);
  await repo.verify(review, { intents: [] });
  assert.match((await repo.run(["report", review])).stdout, /### Degradation notes\n(- .*\n)*- Replay ran out of time/);
});
