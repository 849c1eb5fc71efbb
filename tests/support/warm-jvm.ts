// Run by the toolchain script: downloads what the Maven and Gradle fixtures need, by building them.

import assert from "node:assert/strict";
import { direct } from "./direct.ts";
import { GRADLE, MAVEN } from "./other-languages.ts";
import "./toolchains.ts";

for (const [command, { files }] of [
  ["mvn test", MAVEN],
  ["gradle --no-daemon test", GRADLE],
  ["gradle-8 --no-daemon test", GRADLE],
] as const) {
  const { code, output } = await direct(command, files, { limitMs: () => 600_000 }).declared();
  assert.equal(code, 0, output);
}
