// Saving tests.

import assert from "node:assert/strict";
import test from "node:test";
import { Repo } from "../support/repo.ts";
import { CATCH, plan, SHOP } from "../support/shop.ts";

test("after a save, a bare start reviews the user's change, and asks only about what the user staged", async () => {
  const repo = new Repo(SHOP).write({ "src/price.js": SHOP["src/price.js"].replace(">=", ">") });
  const review = await repo.start("--no-suite");
  await repo.verify(review, plan([{ ...CATCH, mutant: undefined }]));
  await repo.json(["save", review, CATCH.name, "--yes", "--wait"]);
  await repo.json(["discard", review]);
  const { target, files } = await repo.json(["start", "--dry-run"]);
  assert.deepEqual([target, files], ["unstaged", ["src/price.js"]]);
  repo.write({ "notes.txt": "" }).git("add", "notes.txt");
  assert.equal((await repo.json(["start", "--dry-run"], { code: 4 })).error.code, "ambiguous-target");
});
