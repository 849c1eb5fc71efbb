// Every JavaScript runner, in its current major version, against the shared conformance suite.

import { conformance } from "../support/conformance.ts";
import { fixtureFor, needsInstall } from "../support/js-runners.ts";
import { sample } from "../support/sample.ts";
import { needs } from "../support/toolchains.ts";

const oneRunner = sample(0.5);

conformance({ ...fixtureFor("node"), timeoutSeconds: 3 });
for (const runner of ["vitest", "jest", "mocha", "tape", "tap", "ava", "uvu"]) {
  conformance(
    { ...fixtureFor(runner), costly: /^(tap|ava|vitest|jest)$/.test(runner) },
    needsInstall(runner, runner),
    oneRunner,
  );
}
for (const runner of ["deno", "bun"])
  conformance({ ...fixtureFor(runner), timeoutSeconds: 3 }, needs(runner), oneRunner);
