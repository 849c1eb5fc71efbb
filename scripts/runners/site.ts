// Builds the `Site` that commands run in: a tree, a clean environment, and a log for each command.

import { randomBytes } from "node:crypto";
import { basename, join } from "node:path";
import { makeFolder } from "../guard/files.ts";
import { requireRoom } from "../guard/room.ts";
import type { Command, Env, Exit, Site } from "./runner.ts";
import { type Supervision, supervise } from "./supervisor.ts";

/** Keeps this job from meeting the records of an earlier one's daemons. */
const JOB = randomBytes(4).toString("hex");

export interface SiteOptions extends Pick<Supervision, "limitMs" | "track"> {
  tree: string;
  env: Env;
  /** Holds `logs/` and `scratch/`. */
  folder: string;
  /** Starts the name of each log. */
  label: string;
  onExit?(command: Command, exit: Exit): void;
}

export function createSite(options: SiteOptions): Site {
  const { tree, folder, label, limitMs, track } = options;
  const env = { ...options.env, NO_COLOR: "1" };
  const uniqueName = (): string => `${label}-${randomBytes(4).toString("hex")}`;
  return {
    tree,
    env,
    daemons: track && { folder: join(folder, "scratch", `daemons-${JOB}-${basename(tree)}`), adopt: track },
    scratch(): string {
      const path = join(folder, "scratch", uniqueName());
      makeFolder(path);
      return path;
    },
    async exec(command: Command): Promise<Exit> {
      const log = join(folder, "logs", `${uniqueName()}.log`);
      const exit = await supervise(command, { program: "project", env, log, limitMs, track });
      requireRoom(folder);
      options.onExit?.(command, exit);
      return exit;
    },
  };
}
