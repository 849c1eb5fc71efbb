// Takes an agent through a run's turns, within the scenario's time limits, and captures each.

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { type Agent, type Launcher, StepFailed } from "./agents/agent.ts";
import { capture } from "./capture.ts";
import { execute } from "./process.ts";
import { type Answer, agentTemp, type Run } from "./run.ts";

export async function drive(run: Run, agent: Agent, onTurn: (turn: number) => void): Promise<void> {
  const { turns, timeouts } = run.scenario;
  const converse = agent.begin(run);
  let spent = 0;
  for (const [index, turn] of turns.entries()) {
    onTurn(index);
    const began = Date.now();
    const limit = timeouts.turn <= timeouts.overall - spent ? "turn" : "overall";
    const deadline = began + 1000 * Math.min(timeouts.turn, timeouts.overall - spent);
    let timedOut = false;
    const launch: Launcher = async (command, input, env) => {
      const ended = await execute(command, {
        cwd: run.repo,
        input,
        env: { TMPDIR: agentTemp(run), ...env },
        limitMs: Math.max(1, deadline - Date.now()),
      });
      timedOut ||= ended.timedOut;
      appendFileSync(join(run.folder, `turn-${index + 1}.log`), `${ended.stdout}\n${ended.stderr}\n`);
      return ended;
    };
    const answer = await converse(turn, launch).catch((error): Answer => {
      if (error instanceof StepFailed) return { reply: "", error: error.message };
      throw error;
    });
    const seconds = (Date.now() - began) / 1000;
    spent += seconds;
    const error = timedOut ? `killed at the ${limit} timeout of ${timeouts[limit]} s` : answer.error;
    await capture(run, { seconds, ...answer, error });
    if (error) return;
  }
}
