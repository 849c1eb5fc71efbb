// Seeded properties of the readers for TAP, LCOV, recorded events and error text.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { finishedOutcome, readEvents } from "../scripts/formats/events.ts";
import { failureInOutput, failureOf, outcomeOf } from "../scripts/formats/failure.ts";
import { parseLcov } from "../scripts/formats/lcov.ts";
import { casesOf, parseTap } from "../scripts/formats/tap.ts";
import { tempFolder } from "./support/repo.ts";

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 20_240_229, numRuns: 200 });
const statuses = fc.array(fc.constantFrom("passed", "failed", "skipped"));
const expected = (list) => ["failed", "passed", "skipped"].find((status) => list.includes(status)) ?? "absent";

test("a TAP stream passes only when a point passed and none failed, and is complete only with its plan", () => {
  check(statuses, (list) => {
    const lines = list.map(
      (status, at) => `${status === "failed" ? "not " : ""}ok ${at + 1} - a${status === "skipped" ? " # SKIP" : ""}\n`,
    );
    const body = `TAP version 13\n${lines.join("some output\n")}`;
    const { points, complete } = parseTap(`${body}1..${list.length}\n`);
    assert.equal(outcomeOf(casesOf(points, () => ({}))).status, expected(list));
    assert.deepEqual([complete, parseTap(body).complete], [true, false]);
  });
});

test("recorded events that are cut short anywhere never read as a pass", () => {
  const path = join(tempFolder(), "events");
  check(statuses, fc.nat(), (list, cut) => {
    const events = [...list.map((status) => ({ event: "case", status, error: {} })), { event: "end" }];
    const text = events.map((event) => JSON.stringify(event)).join("\n");
    writeFileSync(path, text);
    assert.equal(finishedOutcome(readEvents(path)).status, expected(list));
    writeFileSync(path, text.slice(0, cut % text.length));
    assert.notEqual(finishedOutcome(readEvents(path))?.status, "passed");
  });
});

test("LCOV gives each line as hit or missed, by its count", () => {
  check(fc.array(fc.nat(3)), (counts) => {
    const text = `TN:\nSF:a.js\n${counts.map((count, at) => `DA:${at + 1},${count}\n`).join("")}end_of_record\n`;
    const { hit, missed } = parseLcov(text).get("a.js");
    assert.equal(hit.length + missed.length, counts.length);
    assert.ok(hit.every((line) => counts[line - 1] > 0) && missed.every((line) => counts[line - 1] === 0));
  });
});

test("a failure's message is one line of at most 1,000 characters, whatever was thrown or printed", () => {
  const text = fc.string({
    unit: fc.constantFrom("\n", " ", "Error: ", "at ", "^", "é", "x".repeat(300)),
    maxLength: 30,
  });
  check(text, text, (output, actual) => {
    const thrown = failureOf({ message: output, expected: output, actual });
    for (const { message } of [thrown, failureInOutput({ output, code: 1, ms: 1, timedOut: false })]) {
      assert.match(message, /^.{0,1000}$/);
    }
  });
});

test("spaces inside a compared value survive in the failure's line", () => {
  assert.match(
    failureOf({ message: "differs", expected: "'a  b'", actual: "'a b'" }).message,
    /^expected 'a {2}b', actual 'a b'/,
  );
});
