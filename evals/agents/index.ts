// The agents that `--agent` can name.

import type { Agent } from "./agent.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { replay } from "./replay.ts";

export const AGENTS = { replay: () => replay, claude, codex } satisfies Record<string, (model?: string) => Agent>;
