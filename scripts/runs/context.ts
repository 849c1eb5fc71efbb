// Builds the `RunContext` that commands run in: a tree, a clean environment, and a log for each command.

import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Command, Env, Exit } from "../base/command.ts";
import { makeFolder } from "../base/files.ts";
import { requireRoom } from "../base/room.ts";
import { sandboxed } from "../base/sandbox.ts";
import { type Supervision, supervise } from "../base/supervisor.ts";
import type { RunContext } from "../languages/runner.ts";

/** Keeps this job from meeting the records of an earlier one's daemons. */
const JOB = randomBytes(4).toString("hex");

export interface ContextOptions extends Pick<Supervision, "limitMs" | "track"> {
  tree: string;
  env: Env;
  /** Holds `logs/`. */
  folder: string;
  /** For result files and tools' caches. No two trees share one. */
  scratch?: string;
  /** The words that put a command in the sandbox. */
  prefix?: string[];
  /** Starts the name of each log. */
  label: string;
  onExit?(command: Command, exit: Exit): void;
}

export function createContext(options: ContextOptions): RunContext {
  const { tree, env, folder, label, limitMs, track, prefix = [], scratch = join(folder, "scratch") } = options;
  const uniqueName = (): string => `${label}-${randomBytes(4).toString("hex")}`;
  return {
    tree,
    env,
    daemons: track && { folder: join(scratch, `daemons-${JOB}`), adopt: track },
    scratch(): string {
      const path = join(scratch, uniqueName());
      makeFolder(path);
      return path;
    },
    async exec(command: Command): Promise<Exit> {
      const log = join(folder, "logs", `${uniqueName()}.log`);
      const exit = await supervise(prefix.length > 0 ? sandboxed(command, prefix) : command, {
        program: "project",
        env,
        log,
        limitMs,
        track,
      });
      requireRoom(folder);
      options.onExit?.(command, exit);
      return exit;
    },
  };
}

/** The same context, with more variables for every command. */
export function withEnv(context: RunContext, env: Env = {}): RunContext {
  return {
    ...context,
    env: { ...context.env, ...env },
    exec: (command) => context.exec({ ...command, env: { ...env, ...command.env } }),
  };
}
