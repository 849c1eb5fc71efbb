// What the harness needs of an agent.

import { parseJson } from "../../scripts/base/read.ts";
import { clip } from "../../scripts/base/text.ts";
import type { Ended } from "../process.ts";
import type { Answer, Run } from "../run.ts";
import type { Turn } from "../scenario-schema.ts";

/** Runs a command in the repository, within the time that the turn has left. */
export type Launcher = (command: string[] | string, input?: string, env?: Record<string, string>) => Promise<Ended>;

export type Conversation = (turn: Turn, launch: Launcher) => Promise<Answer>;

export interface Agent {
  /** The `--host` that the skill is installed for. */
  host: string;
  begin(run: Run): Conversation;
}

export function exitError({ code, stderr }: Ended): string | undefined {
  return code === 0 ? undefined : `exit ${code}: ${clip(stderr.trim(), 300)}`;
}

/** The JSON objects among the lines of an agent's output. */
export function jsonLines<T>(output: string): T[] {
  return output
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .flatMap((line) => parseJson<T>(line) ?? []);
}
