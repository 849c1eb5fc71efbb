// The previous major version of each JavaScript runner, and a later Node, tell every kind of outcome apart.

import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { contextOver, runTests } from "../support/context.ts";
import { fixtureFor, needsInstall } from "../support/js-runners.ts";
import { Repo } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { needs, TOOLCHAINS } from "../support/toolchains.ts";

const oneVersion = sample(0.3);

const INSTALLS = [
  ...["vitest", "jest", "mocha", "tape", "tap", "ava", "deno"].map((runner) => [runner, `${runner}-previous`]),
  ["vitest", "vitest-on-vite-6"],
  ["vitest", "vitest-0"],
  ["node", "node-24"],
];

for (const [runner, folder] of INSTALLS) {
  const options = ["deno", "node"].includes(runner) ? needs(folder) : needsInstall(folder, runner);

  oneVersion(
    `${folder} tells a pass, an assertion, an error, a skip, an empty file and an exit apart`,
    options,
    async () => {
      const fixture = fixtureFor(runner, folder);
      const cases = {
        passes: [fixture.equals("passes", "twice", 2, 4), "passed"],
        differs: [fixture.equals("differs", "price", 100, 90), "assertion"],
        throws: [fixture.equals("throws", "label", 0, 0), "error"],
        skips: [fixture.skipped("skips"), "skipped"],
        empty: [fixture.empty("empty"), "absent"],
        exits: [fixture.equals("exits", "quit", 0, 0), "error"],
      };
      const repo = new Repo().write({ ...fixture.files, [fixture.source]: fixture.changed });
      for (const [name, [code]] of Object.entries(cases)) repo.write({ [fixture.path(name)]: code });
      fixture.prepare(repo);
      const PATH = [join(TOOLCHAINS, "js", folder, "bin"), process.env.PATH].join(delimiter);
      const context = contextOver(repo.dir, { env: { PATH }, limitMs: 300_000 });
      const run = async (files) =>
        (await runTests(context, { command: fixture.command, cwd: "", outputs: [] }, files)).outcomes;
      const together = await run(Object.keys(cases).map(fixture.path));
      for (const [name, [, expected]] of Object.entries(cases)) {
        const path = fixture.path(name);
        const outcome = together.get(path) ?? (await run([path])).get(path);
        assert.equal(outcome.failure?.kind ?? outcome.status, expected, `${name}: ${JSON.stringify(outcome)}`);
      }
    },
  );
}
