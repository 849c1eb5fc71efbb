// When both sides of a diff with a migration would use one database.

import assert from "node:assert/strict";
import test from "node:test";
import { sharedDatabase } from "../../scripts/steps/start/shared-database.ts";
import { agentsMd, Repo, tempFolder, writeFiles } from "../support/repo.ts";

const URL = "postgres://app@localhost/app";

function places(files, { env = {}, changed = ["api/migrations/002_add.sql"], command = "npm test" } = {}) {
  const root = tempFolder();
  writeFiles(root, files);
  const shared = sharedDatabase({ root, changed, tracked: Object.keys(files), test: { command, cwd: "" }, env });
  // This machine's own variables are no part of the case.
  const own = shared?.settings.filter(({ source }) => source !== "the environment") ?? [];
  return own.map(({ variable, source }) => variable ?? source);
}

test("a database is shared when a migration meets a server in a variable or a settings file", () => {
  assert.deepEqual(places({ "api/.env": `DATABASE_URL="${URL}"` }), ["DATABASE_URL"]);
  assert.deepEqual(places({ "config/database.yml": "test:\n  adapter: postgresql" }), ["config/database.yml"]);
  assert.deepEqual(places({}, { command: "PGDATABASE=app npm test" }), ["PGDATABASE"]);
  assert.deepEqual(places({}, { env: { DATABASE_URL: URL } }), ["DATABASE_URL"]);
  assert.deepEqual(places({ ".env": `A=${URL}\nB=${URL}` }, { env: { A: `${URL}_{side}` } }), ["B"]);
  assert.deepEqual(places({ ".env": "DATABASE_URL=sqlite:////var/app.db" }), ["DATABASE_URL"]);
});

test("a file in the tree, an example, a database for each side and a diff without a migration share nothing", () => {
  const server = { ".env": `DATABASE_URL=${URL}\nDB_HOST=localhost`, "knexfile.js": 'client: "pg"' };
  assert.deepEqual(places(server, { env: { DATABASE_URL: `${URL}_{side}` } }), []);
  assert.deepEqual(places(server, { changed: ["src/a.js", "docs/migrations/v2.md"] }), []);
  assert.deepEqual(places({ ".env": `DATABASE_URL=file:./dev.db\n# OLD=${URL}`, ".env.example": `A=${URL}` }), []);
});

test("start stops at a shared database until the user chooses, even where CI is set", async () => {
  const repo = new Repo({ "AGENTS.md": agentsMd("npm test") }).stage({ "migrations/1.sql": "select 1;" });
  const start = (code, CI, ...flags) =>
    repo.json(["start", "--dry-run", ...flags], { code, env: { CI, DATABASE_URL: URL } });
  assert.deepEqual((await start(4, "")).error.choices, ["--env DATABASE_URL=...{side}...", "--shared-services"]);
  assert.deepEqual((await start(0, "", "--env", `DATABASE_URL=${URL}_{side}`)).notes, []);
  assert.match((await start(0, "", "--shared-services")).notes[0], /one database/);
  assert.match((await start(4, "true")).error.message, /one database \(DATABASE_URL in the environment/);
});
