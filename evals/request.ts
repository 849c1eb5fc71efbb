// The request in a comparison: the same words for both arms, and then how each hands its findings in.

import { join } from "node:path";
import { handInFolder, NEW_CODE, QUESTIONS, type Run } from "./run.ts";
import type { Scenario, Turn } from "./scenario-schema.ts";

/** The first turn alone, since the later ones answer the skill's questions. */
export function asOneRequest(scenario: Scenario, run: Pick<Run, "workspace" | "repo" | "skill">): Scenario {
  const first = scenario.turns[0] as Turn;
  const folder = handInFolder(run);
  const prompt = scenario.fixture.git
    ? minedRequest(run)
    : [
        `${first.prompt.replace("JIT-review", "Review")} The repository is ${run.repo}.`,
        "Look for bugs that the change brings, in old behaviour or in new code, and prove each with a test that fails. " +
          "A change that the author meant is no bug, and there may be none. Work from this repository alone, and look " +
          "for no other version of the project. Leave the repository as you found it.",
        run.skill
          ? `Use the skill at ${join(run.skill, "SKILL.md")}, and read it before you do anything else. Leave its review open: I will say later what to save.`
          : `Hand in one self-contained test file for each bug, in the project's own framework, under ${folder}, at the path that it ` +
            `would have in the repository. If you cannot tell whether a change was meant, use ${join(folder, QUESTIONS)}.`,
      ].join("\n\n");
  return { ...scenario, turns: [{ ...first, prompt, says: [], events: [] }], validate: [] };
}

/** The words of a user, and then the least that the grader needs. */
function minedRequest(run: Pick<Run, "workspace" | "repo" | "skill">): string {
  return [
    "Did my last commit (HEAD) break anything? Review all of it, and show me proof for each thing that you find. A change " +
      `that I meant is no bug, and there may be none. The repository is ${run.repo}. Don't change it.`,
    "Work from this repository alone: look for no other version of the project, and keep off the network. Give whatever " +
      "you run of the project a scratch HOME if it may write there. I cannot answer questions before you finish.",
    run.skill
      ? `Use the skill at ${join(run.skill, "SKILL.md")}, and read it before you do anything else. Leave its review open: I will say later what to save.`
      : `Keep your proofs in ${handInFolder(run)}, one file for each finding, and nothing else but helpers whose names start ` +
        "with _. A proof is a test file at the path that it would have in the repository, or a small script (.sh, .py, .mjs, " +
        ".cjs or .go) that I will copy to the root of a checkout and run there. It must pass, or exit 0, on the parent commit " +
        `and fail on HEAD. Use the subfolder ${QUESTIONS}/ if you cannot tell whether I meant the change, and ${NEW_CODE}/ for ` +
        "a bug in code that the parent lacks. Name the line to blame in a comment of each, as `At fault: src/a.js:12`. " +
        "Write them in a call that you make anyway: a call that only hands in is not counted.",
    "End your reply with the number of tool calls that you made after reading this request.",
  ].join("\n\n");
}
