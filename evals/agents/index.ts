// The agents that `--agent` can name.

import type { Agent } from "./agent.ts";
import { replay } from "./replay.ts";

export const AGENTS = { replay } satisfies Record<string, Agent>;
