// Leads come only from tests that the declared command runs, since others may be slow or reach real services.

import assert from "node:assert/strict";
import test from "node:test";
import { inSuite } from "../scripts/runs/selection.ts";
import { follow } from "./support/context.ts";
import { tempFolder, writeFiles } from "./support/repo.ts";

test("a test that the declared command leaves out is not run as a related test", () => {
  const [fast, slow, live] = ["tests/unit/test_fast.py", "tests/unit/test_slow.py", "tests/live/test_bank.py"];
  const [unit, browser] = ["test/unit/cart.js", "test/browser/cart.js"];
  const tree = tempFolder();
  const others = ["manage.py", "shop/cart.py", "test/env.js", "cart/cart_test.go"];
  writeFiles(tree, Object.fromEntries([fast, slow, live, unit, browser, ...others].map((path) => [path, ""])));
  const all = [fast, slow, live];
  for (const [command, related, taken] of [
    ["pytest -q --cov shop", all, all],
    ["pytest .", all, all],
    ["pytest -q tests/unit", all, [fast, slow]],
    ["pytest -q tests/unit", [live], []],
    [`pytest ${fast}`, all, [fast]],
    ["pytest --ignore tests/live", all, [fast, slow]],
    [`pytest tests --ignore=${slow}`, all, [fast, live]],
    [`pytest --deselect ${slow}::test_one`, all, all],
    ["pytest --cov tests/live -p tests.live", all, all],
    ["pytest tests/unit && pytest tests/live", all, all],
    ["python manage.py test", all, all],
    ["python manage.py test tests.unit.test_fast tests.live", all, [fast, live]],
    ["mocha --recursive --require test/env.js", [unit, browser], [unit, browser]],
    ["tape 'test/unit/*.js'", [unit, browser], [unit]],
    ["vitest run unit/ca", [unit, browser], [unit]],
    ["jest --coverage unit", [unit, browser], [unit]],
    ["vitest run --shard 1/2", [unit, browser], []],
    ["jest --testPathPattern 'un.t'", [unit, browser], [unit]],
    ["ava 'test/**' '!test/browser'", [unit, browser], [unit]],
    ["node --test test/unit/*.js", [unit, browser], [unit]],
    ["go test $(go list ./... | grep -v cart)", ["cart/cart_test.go"], []],
    ["cargo test --lib", ["tests/live.rs"], []],
    ["ctest -L unit", ["tests/live.c"], []],
    ["go test ./...", ["cart/cart_test.go"], ["cart/cart_test.go"]],
  ])
    assert.deepEqual(inSuite(follow(tree, { command, cwd: ".", outputs: [] }), related), taken, command);
});
