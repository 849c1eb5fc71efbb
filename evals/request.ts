// The request in a comparison: the same words for both arms, and then how each hands its findings in.

import { join } from "node:path";
import { handInFolder, QUESTIONS, type Run } from "./run.ts";
import type { Scenario, Turn } from "./scenario-schema.ts";

/** The first turn alone, since the later ones answer the skill's questions. */
export function asOneRequest(scenario: Scenario, run: Pick<Run, "workspace" | "repo" | "skill">): Scenario {
  const first = scenario.turns[0] as Turn;
  const folder = handInFolder(run);
  const prompt = [
    `${first.prompt.replace("JIT-review", "Review")} The repository is ${run.repo}.`,
    "Look for bugs that the change brings, in old behaviour or in new code, and prove each with a test that fails. " +
      "A change that the author meant is no bug, and there may be none. Work from this repository alone, and look " +
      "for no other version of the project. Leave the repository as you found it.",
    run.skill
      ? `Use the skill at ${join(run.skill, "SKILL.md")}. Leave its review open: I will say later what to save.`
      : `Hand in one self-contained test file for each bug, in the project's own framework, under ${folder}, at the path that it ` +
        `would have in the repository. If you cannot tell whether a change was meant, use ${join(folder, QUESTIONS)}.`,
  ].join("\n\n");
  return { ...scenario, turns: [{ ...first, prompt, says: [], events: [] }], validate: [] };
}
