// The agents that `--agent` can name.

import type { Agent } from "./agent.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { leads } from "./leads.ts";
import { replay } from "./replay.ts";

export const AGENTS = { replay: () => replay, leads: () => leads, claude, codex } satisfies Record<
  string,
  (model?: string) => Agent
>;
