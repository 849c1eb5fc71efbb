// Every scenario passes when its recorded steps are played through the real scripts, and its labels hold.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";
import { publishedOf } from "../../evals/registries.ts";
import { chooseScenarios, loadScenario, scenarioNames } from "../../evals/scenarios.ts";
import { evalCli, failuresOf } from "../support/evals.ts";
import { sample } from "../support/sample.ts";
import { needs } from "../support/toolchains.ts";

const PROGRAMS = { unittest: ["python3"], pytest: ["pytest"], go: ["go"] };

/** Verdicts that a live agent need not reach, and that these recordings are there to show. */
const VERDICTS = { "flaky-code": ["hardening", "flaky"], "clean-refactor": ["hardening"], "dead-code": [] };

const [inline, published, labelled] = [sample(1), sample(0.5), sample(1)];

describe("replay", { concurrency: 3 }, () => {
  // The held-out ones are only validated, so that nobody tunes the scripts on them.
  for (const { name, toolchain, fixture } of chooseScenarios([], {})) {
    (publishedOf({ fixture }) ? published : inline)(
      `${name} passes, and its workspace is removed`,
      needs(...(PROGRAMS[toolchain] ?? [])),
      async () => {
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
      },
    );
  }
});

describe("labels", { concurrency: 2 }, () => {
  for (const { name, toolchain, tags } of scenarioNames().map((each) => loadScenario(each)))
    if (tags.length > 0)
      labelled(`the labels of ${name} hold`, needs(...(PROGRAMS[toolchain] ?? [])), async () => {
        const { json } = await evalCli(["validate", name]);
        assert.deepEqual(json.validated, [{ scenario: name, faults: [] }]);
      });
});
