// Measures how long an agent waits for the skill's scripts, by a line added to the launcher of its copy.

import { execFileSync } from "node:child_process";
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { realPath } from "../scripts/base/authority.ts";
import { shipped } from "../scripts/base/home.ts";
import { readText } from "../scripts/base/read.ts";
import { badInput } from "../scripts/base/stop.ts";
import { jsonLines } from "./agents/agent.ts";
import type { Run } from "./run.ts";

interface Step {
  words: string[];
  seconds: number;
}

/** It notes the step's folder and arguments, by which a run finds its own. A host's sandbox may forbid the write. */
const TIMER = `import { appendFileSync as noteStep } from "node:fs";
process.on("exit", () => {
  try {
    const step = { words: [process.cwd(), ...process.argv.slice(2)], seconds: process.uptime() };
    if (process.argv[2] !== "work") noteStep(new URL("../steps.log", import.meta.url), JSON.stringify(step) + "\\n");
  } catch {}
});
`;

export function timeSteps(skill: string): void {
  const launcher = join(skill, "scripts/jit.mjs");
  const text = readText(launcher);
  if (text === undefined || realPath(launcher) === realPath(shipped("scripts/jit.mjs")))
    throw badInput("no-copy", `${skill} is no copy of the skill.`, "Make one with `jit-review install`.");
  if (text.includes(TIMER)) return;
  const compiled = compiledIn(skill);
  writeFileSync(launcher, text.replace("\n", `\n${TIMER}`));
  // Its name follows the scripts. Without it, the copy would download its dependencies in the agent's time.
  if (existsSync(compiled)) renameSync(compiled, compiledIn(skill));
}

function compiledIn(skill: string): string {
  const code = 'import("./scripts/base/places.mjs").then((places) => process.stdout.write(places.sourceDigest()))';
  return join(skill, ".compiled", execFileSync(process.execPath, ["-e", code], { cwd: skill, encoding: "utf8" }));
}

/** So far in this run. Absent when its copy of the skill is not timed. */
export function waitedSeconds({ skill, workspace }: Run, reviews: string[]): number | undefined {
  if (!skill) return 0;
  const log = readText(join(skill, "steps.log"));
  if (log === undefined) return undefined;
  return jsonLines<Step>(log)
    .filter(({ words }) => words.some((word) => [workspace, ...reviews].some((own) => word.startsWith(own))))
    .reduce((sum, { seconds }) => sum + seconds, 0);
}
