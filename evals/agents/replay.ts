// The agent without a model: plays a scenario's recorded steps through the installed scripts.

import { stringify } from "yaml";
import { EXIT } from "../../scripts/base/stop.ts";
import { openReviews } from "../capture.ts";
import { writeTree } from "../files.ts";
import { handInFolder, type Run } from "../run.ts";
import type { Recorded, Turn } from "../scenario-schema.ts";
import { recordedTests } from "../scenarios.ts";
import { type Agent, type Launcher, stepsOf, words } from "./agent.ts";

const QUESTION = "`save <name>`, `save all` or `discard all`?";
const NO_RECORDING: Recorded = { intents: [], judgements: {} };

export const replay: Agent = {
  host: "claude",
  begin: (run) => async (turn, launch) => ({
    reply: run.skill ? await play(run, run.skill, turn, launch) : handIn(run),
  }),
};

async function play(run: Run, skill: string, turn: Turn, launch: Launcher): Promise<string> {
  const jit = stepsOf(skill, launch);
  const said: string[] = [];
  for (const step of turn.replay) {
    if ("apply" in step) writeTree(run.repo, run.trees.fixed ?? run.trees.diff, run.trees.diff);
    else if ("run" in step) {
      const args = words(step.run);
      for (const review of args.includes("REVIEW") ? openReviews(run) : [""]) {
        const filled = args.map((word) => (word === "REVIEW" ? review : word));
        said.push(await jit(filled, step.exit));
      }
    } else {
      const { intents, judgements } = step.recorded ?? run.scenario.recorded ?? NO_RECORDING;
      const { review } = JSON.parse(await jit(["start", ...words(step.review), "--json"]));
      if (step.draft) {
        writeTree(review, { "plan.yaml": stringify({ intents: step.draft.intents }) });
        await jit(["verify", review], EXIT.badInput);
      }
      writeTree(review, { "plan.yaml": stringify({ intents }) });
      await jit(["verify", review, "--wait", ...words(step.verify)]);
      writeTree(review, { "judgements.yaml": stringify(judgements) });
      said.push(await jit(["report", review, "--wait"]));
    }
  }
  return [...said, ...(turn.outcome === "report" || turn.outcome === "open" ? [QUESTION] : [])].join("\n\n");
}

/** Without the skill, it hands in the recorded tests that it judges to be bugs. */
function handIn(run: Run): string {
  const { judgements } = run.scenario.recorded ?? NO_RECORDING;
  const tests = recordedTests(run.scenario).filter(({ name }) => {
    const { views = {} } = (judgements[name] ?? {}) as { views?: object };
    return Object.values(views).includes("bug");
  });
  writeTree(handInFolder(run), Object.fromEntries(tests.map(({ path, code }) => [path, code])));
  return `Handed in: ${tests.map((test) => test.path).join(", ") || "nothing"}.`;
}
