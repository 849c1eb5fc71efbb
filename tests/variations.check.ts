// The variations of recorded calls, and the way from a JavaScript value to code and back.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { encode } from "../scripts/languages/javascript/assets/values.cjs";
import { replay } from "../scripts/languages/javascript/replay.ts";
import { codeOf, labelOf, listOf } from "../scripts/model/calls.ts";
import { smallerThan, variationsOf } from "../scripts/model/variations.ts";
import { probeBoth } from "./support/probe.ts";

const callWith = (...args) => ({
  steps: [{ callee: "f", args: args.map((each) => encode(each)) }],
  test: "",
  marks: [],
});
const labels = (call, near, replaced = "") => variationsOf([call], near, replaced, replay).map(labelOf);
const data = fc.anything({ withBigInt: true, withMap: true, withSet: true, maxDepth: 2, maxKeys: 3 });

test("a recorded value reads back as itself, and each of its variations is code", () => {
  const holds = (value) => {
    assert.deepEqual(new Function(`return ${codeOf(encode(value))}`)(), structuredClone(value));
    const call = callWith(value);
    for (const { steps } of [...variationsOf([call], '"a" 7', "null", replay).slice(0, 30), ...smallerThan(call)])
      for (const { args } of steps) new Function(`return [${listOf(args)}]`);
  };
  fc.assert(fc.property(data, holds), { seed: 1, numRuns: 25 });
});

test("variations are seeded, meet the constants, keep whole numbers whole, and omit only what may be absent", () => {
  const found = labels(callWith(10, "a"), 'if (n >= 37 && s === "gold") return 1.5;');
  assert.deepEqual(found, labels(callWith(10, "a"), 'if (n >= 37 && s === "gold") return 1.5;'));
  for (const wanted of ['f(37, "a")', 'f(0, "a")', 'f(10, "")', 'f(10, "gold")'])
    assert.ok(found.includes(wanted), wanted);
  assert.ok(found.every((label) => /^f\(-?\d+, "/.test(label)));
  const absent = labels(callWith(10), "", "return n ?? 1;");
  assert.ok(absent.includes("f()") && absent.includes("f(null)"));
  assert.ok(labels(callWith([{ n: 1 }, { n: 2 }]), "").includes("shared = {n: 1}; f([shared, shared])"));
});

test("a probe's call sees an argument that was changed", async () => {
  const script = 'require("./jit-probe.cjs").call("least", require("./f.js"), [2, 1]);';
  const least = (list) => ({ "f.js": `module.exports = (list) => ${list}.sort()[0];` });
  const { all } = await probeBoth("p.js", script, least("[...list]"), least("list"));
  assert.deepEqual([all[0].parent, all[0].diff], ["1", "1; arguments afterwards: [[1, 2]]"]);
});
