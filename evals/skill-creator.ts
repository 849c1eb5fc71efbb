// The scenarios in the form that Anthropic's skill-creator reads: evals/evals.json.

import { shipped } from "../scripts/base/home.ts";
import { checksOf, mustCatch } from "./grade/checks.ts";
import { chooseScenarios } from "./scenarios.ts";

export const EVALS_FILE: string = shipped("evals/evals.json");

export function skillCreatorEvals(): object {
  const evals = chooseScenarios([], {}).map((scenario, index) => {
    const { name, purpose, bug, turns } = scenario;
    return {
      id: index + 1,
      name,
      setup: `npm run eval -- prepare ${name}`,
      prompt: turns[0]?.prompt,
      expected_output: mustCatch(scenario) ? `${purpose} The report shows this bug: ${bug?.what}` : purpose,
      expectations: checksOf(scenario, true).map((check) => check.text),
    };
  });
  return { skill_name: "jit-review", evals };
}
