// Reviews of applications that migrate a real PostgreSQL: the developer's database stays, and the sides do not collide.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { needsPostgres, startPostgres } from "../support/postgres.ts";
import { agentsMd, planOf, Repo } from "../support/repo.ts";
import { lacking, needs, TOOLCHAINS } from "../support/toolchains.ts";

const QUICK = { args: ["--no-mutants"] };
const PG = join(TOOLCHAINS, "js/postgres/node_modules");
const PYTHON = join(TOOLCHAINS, "django/bin/python");
const installed = (path, what) => (fs.existsSync(path) ? {} : lacking(what));

const SEATS = "create table if not exists seats (number int, price numeric);\n";
const COLUMNS = "select string_agg(data_type, ' ') from information_schema.columns where column_name = 'price'";

const NODE_APP = {
  "AGENTS.md": agentsMd("node --test"),
  ".gitignore": "node_modules/\n",
  "package.json": '{ "type": "module" }\n',
  "migrations/001_seats.sql": SEATS,
  "seats.js": `import fs from "node:fs";
import pg from "pg";

export async function priceAfterSaving(price) {
  const client = new pg.Client(process.env.DATABASE_URL);
  await client.connect();
  for (const name of fs.readdirSync("migrations")) await client.query(fs.readFileSync("migrations/" + name, "utf8"));
  const { rows } = await client.query("insert into seats values (1, $1::numeric) returning price", [price]);
  await client.end();
  return Number(rows[0].price);
}
`,
};

const keeps = (price) => `import assert from "node:assert/strict";
import test from "node:test";
import { priceAfterSaving } from "../seats.js";

test("keeps the price", async () => assert.equal(await priceAfterSaving(${price}), ${price}));
`;

test("a migration stops start, and with a database for each side it is caught and the developer's stays", {
  ...needsPostgres(),
  ...installed(PG, "the pg package"),
}, async (t) => {
  const { bin, url, sql } = await startPostgres(t);
  sql("create database theatre");
  sql(SEATS, "theatre");
  const repo = new Repo({ ...NODE_APP, "test/whole.test.js": keeps(10) }).stage({
    "migrations/002_whole_prices.sql": "alter table seats alter price type int;\n",
  });
  fs.cpSync(PG, join(repo.dir, "node_modules"), { recursive: true });
  Object.assign(repo.env, { DATABASE_URL: url("theatre"), CI: "" });
  const { error } = await repo.json(["start", "staged"], { code: 4 });
  assert.deepEqual(error.choices, ["--env DATABASE_URL=...{side}...", "--shared-services"]);

  const setup = `cp -R ${PG} . && ${bin}/psql ${url()} -c "create database theatre_{side}"`;
  const review = await repo.start("staged", "--env", `DATABASE_URL=${url("theatre_{side}")}`, "--setup", setup);
  const cents = { name: "cents", path: "test/cents.test.js", code: keeps(9.25) };
  const { verdicts } = await repo.verify(review, planOf("migrations/002_whole_prices.sql:1", [cents]), QUICK);
  assert.deepEqual(verdicts, { cents: "catching" });
  const types = ["theatre", "theatre_parent", "theatre_diff"].map((database) => sql(COLUMNS, database));
  assert.deepEqual(types, ["numeric", "numeric", "integer"]);
  assert.equal(sql("select count(*) from seats", "theatre"), "0");
});

const cheapSeats = (comparison) => `def cheap_seats(database):
    return database.execute("select count(*) from seats where price ${comparison} 10").fetchone()[0]
`;

/** It owns the table while it runs, so two at once spoil each other. */
const counts = (price) => `import os
import time
import unittest

import psycopg
from seats import cheap_seats


class Seats(unittest.TestCase):
    def test_cheap(self):
        with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as database:
            database.execute("delete from seats")
            time.sleep(0.3)
            database.execute("insert into seats values (1, ${price})")
            time.sleep(0.3)
            self.assertEqual(cheap_seats(database), 1)
`;

test("a bug whose test collides with the other side in one database is a catch, and not flaky", {
  ...needsPostgres(),
  ...needs("python3"),
  ...installed(PYTHON, "psycopg"),
}, async (t) => {
  const { url, sql } = await startPostgres(t);
  sql(SEATS);
  const repo = new Repo({
    "AGENTS.md": agentsMd(`${PYTHON} -m unittest`),
    "seats.py": cheapSeats("<="),
    "test_seats.py": counts(5),
  }).stage({ "seats.py": cheapSeats("<") });
  const review = await repo.start("staged", "--no-suite", "--env", `DATABASE_URL=${url()}`);
  const ten = { name: "ten", path: "test_ten.py", code: counts(10) };
  const { verdicts } = await repo.verify(review, planOf("seats.py:2", [ten]), QUICK);
  assert.deepEqual(verdicts, { ten: "catching" });
});
