// The `validate` command: shows, with none of the skill's scripts, that each scenario's labels hold.

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { asStop } from "../scripts/base/stop.ts";
import { clip } from "../scripts/base/text.ts";
import type { Output } from "../scripts/steps/step.ts";
import { writeTree } from "./files.ts";
import { suiteOf } from "./fixture.ts";
import { mustCatch } from "./grade/checks.ts";
import { PROOFS, type Proof, rerun } from "./grade/rerun.ts";
import { atCommit } from "./mine/copy.ts";
import { pathIn } from "./mine/tree.ts";
import { prepare, reasonToSkip, type Setting } from "./prepare.ts";
import { execute } from "./process.ts";
import { publishedOf } from "./registries.ts";
import type { Run } from "./run.ts";
import type { Scenario } from "./scenario-schema.ts";
import { recordedTests } from "./scenarios.ts";

/** A large scenario changes more files than this. */
const LARGE = 15;

export async function validateAll(scenarios: Scenario[], out: string, print: (line: string) => void): Promise<Output> {
  const setting: Setting = { out, host: "claude", withoutSkill: true };
  const validated: { scenario: string; faults: string[] }[] = [];
  for (const scenario of scenarios) {
    const reason = await reasonToSkip(scenario, setting);
    if (reason) {
      print(`skip  ${scenario.name}: ${reason}`);
      continue;
    }
    const began = Date.now();
    const faults = await prepare(scenario, setting)
      .then((run) => faultsOf(run).finally(() => rmSync(run.workspace, { recursive: true, force: true })))
      .catch((error) => [asStop(error).message]);
    validated.push({ scenario: scenario.name, faults });
    const head = `${faults.length > 0 ? "FAIL" : "pass"}  ${scenario.name} (${Math.round((Date.now() - began) / 1000)} s)`;
    print([head, ...faults].join("\n      "));
  }
  const held = validated.filter(({ faults }) => faults.length === 0).length;
  const exit = held > 0 && held === validated.length ? 0 : 1;
  return { json: { validated }, text: `\n${held} of ${validated.length} hold.`, exit };
}

async function faultsOf(run: Run): Promise<string[]> {
  const { scenario, repo, trees } = run;
  if (scenario.fixture.git) {
    const launch = { cwd: repo, env: { PATH: pathIn(repo) } };
    const { code, stdout, stderr } = await atCommit(run, scenario.fixture.git.parent, () =>
      execute(suiteOf(scenario), launch),
    );
    return code === 0 ? [] : [`The suite is red on the parent: ${`${stdout}${stderr}`.slice(-600)}`];
  }
  const proofs: Proof[] = [];
  for (const test of recordedTests(scenario)) proofs.push(await rerun(run, test));
  const wanted = proofWanted(scenario);
  const changed = Object.keys({ ...trees.parent, ...trees.diff }).filter(
    (path) => trees.parent[path] !== trees.diff[path],
  );
  const name = publishedOf(scenario)?.package;
  writeTree(repo, trees.parent, trees.diff);
  const { code, stdout, stderr } = await execute(suiteOf(scenario), { cwd: repo });
  return [
    wanted && !proofs.includes(wanted) && `No recorded test ${PROOFS[wanted]}. They gave: ${proofs.join(", ")}`,
    code !== 0 && `The suite is red on the parent: ${clip(`${stdout}${stderr}`.slice(-600), 600)}`,
    scenario.tags.includes("large") && changed.length <= LARGE && `It is not large: ${changed.length} files change`,
    name && existsSync(join(repo, "node_modules", name)) && `node_modules holds another release of ${name}`,
  ].filter((fault) => typeof fault === "string");
}

function proofWanted(scenario: Scenario): Proof | undefined {
  if (mustCatch(scenario)) return "bug";
  if (scenario.tags.includes("intended")) return "change";
  return scenario.witness && !scenario.bug ? "passes-on-diff" : undefined;
}
