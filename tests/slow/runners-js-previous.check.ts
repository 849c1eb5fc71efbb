// The previous major version of each JavaScript runner, and a later Node, against the brief conformance suite.

import { delimiter, join } from "node:path";
import { conformance } from "../support/conformance.ts";
import { fixtureFor, needsInstall } from "../support/js-runners.ts";
import { needs, TOOLCHAINS } from "../support/toolchains.ts";

for (const runner of ["vitest", "jest", "mocha", "tape", "tap", "ava"]) {
  const folder = `${runner}-previous`;
  conformance({ ...fixtureFor(runner, folder), brief: true }, needsInstall(folder, runner));
}

for (const [runner, folder] of [
  ["deno", "deno-previous"],
  ["node", "node-24"],
]) {
  const prepare = (repo) => {
    repo.env.PATH = [join(TOOLCHAINS, "js", folder, "bin"), repo.env.PATH].join(delimiter);
  };
  conformance({ ...fixtureFor(runner, folder), prepare, brief: true }, needs(folder));
}
