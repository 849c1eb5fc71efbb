// What the harness needs of an agent.

import { join } from "node:path";
import { parseJson } from "../../scripts/base/read.ts";
import { EXIT } from "../../scripts/base/stop.ts";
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
  /** It is graded on what it finds, and not on how it follows the skill. */
  findingsOnly?: boolean;
  begin(run: Run): Conversation;
}

export const words = (line: string): string[] => line.split(" ").filter(Boolean);

/** Runs a step of the installed skill to its end, and gives what it printed. */
export function stepsOf(skill: string, launch: Launcher): (args: string[], exit?: number) => Promise<string> {
  return async function jit(args, exit = EXIT.done): Promise<string> {
    const { code, stdout, stderr } = await launch([process.execPath, join(skill, "scripts/jit.mjs"), ...args]);
    if (code === exit) return stdout || stderr;
    if (code === EXIT.stillRunning) return jit(args, exit);
    throw new StepFailed(`${args.join(" ")} exited ${code}, not ${exit}: ${stdout}${stderr}`);
  };
}

/** Ends a turn as the agent's failure, not as the harness's. */
export class StepFailed extends Error {}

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

/** A resumed session reports running totals, if its transcript saved them, and a crash reports zeros. */
export function increments(): (total?: number) => number | undefined {
  let earlier = 0;
  return (total) => {
    if (!total) return undefined;
    const added = total >= earlier ? total - earlier : total;
    earlier = total;
    return added;
  };
}
