// Any other agent: a shell line that is run once a turn, with the prompt on stdin and the reply on stdout.

import { join } from "node:path";
import { type Agent, exitError } from "./agent.ts";

export function commandAgent(line: string): Agent {
  return {
    host: "agents",
    begin: ({ skill }) => {
      let turn = 0;
      return async ({ prompt }, launch) => {
        const env = { EVAL_TURN: String(++turn), EVAL_SKILL: skill ? join(skill, "SKILL.md") : "" };
        const ended = await launch(line, prompt, env);
        return { reply: ended.stdout, error: exitError(ended) };
      };
    },
  };
}
