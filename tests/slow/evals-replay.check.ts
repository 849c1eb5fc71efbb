// Every scenario that needs no download passes when its recorded steps are played through the real scripts.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { loadScenario, scenarioNames } from "../../evals/scenarios.ts";
import { evalCli, failuresOf } from "../support/evals.ts";
import { needs } from "../support/toolchains.ts";

const PROGRAMS = { unittest: ["python3"], pytest: ["pytest"], go: ["go"] };

/** Verdicts that a live agent need not reach, and that these recordings are there to show. */
const VERDICTS = { "flaky-code": ["hardening", "flaky"], "clean-refactor": ["hardening"], "dead-code": [] };

describe("replay", { concurrency: 3 }, () => {
  for (const { name, toolchain, fixture } of scenarioNames().map((each) => loadScenario(each))) {
    if (fixture.npm) continue;
    test(`${name} passes, and its workspace is removed`, needs(...(PROGRAMS[toolchain] ?? [])), async () => {
      const { code, json, stderr, tmp } = await evalCli([name]);
      assert.equal(code, 0, stderr);
      const [result] = json.results;
      assert.equal(failuresOf(result), "");
      assert.ok(!readdirSync(tmp).some((entry) => /^(work|grade|jit-review)-/.test(entry)));
      if (!VERDICTS[name]) return;
      const { reviews } = JSON.parse(readFileSync(join(result.folder, "turn-1.json"), "utf8"));
      assert.deepEqual(
        reviews[0].results.tests.map((each) => each.verdict),
        VERDICTS[name],
      );
    });
  }
});
