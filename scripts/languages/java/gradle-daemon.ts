// Gives a tree a Gradle daemon of its own for one job. Starting Gradle takes far longer than running a few tests.

import { globSync } from "tinyglobby";
import type { Exit } from "../../base/command.ts";
import { type Identity, identify, isRunning, killGroup } from "../../base/processes.ts";
import type { RunContext } from "../runner.ts";

/** Ends a daemon whose worker was killed before it could be recorded. */
const IDLE_MS = 60_000;

/** By the path of its log, which is named after its process id. */
const known = new Map<string, Identity | undefined>();

export async function withDaemon(context: RunContext, run: (flags: string[]) => Promise<Exit>): Promise<Exit> {
  if (!context.daemons) return run(["--no-daemon"]);
  const { folder, adopt } = context.daemons;
  let exit: Exit | undefined;
  try {
    // A registry of its own keeps it apart from the user's daemons.
    exit = await run([
      "--daemon",
      `-Dorg.gradle.daemon.registry.base=${folder}`,
      `-Dorg.gradle.daemon.idletimeout=${IDLE_MS}`,
    ]);
    return exit;
  } finally {
    for (const log of globSync("*/daemon-*.out.log", { cwd: folder, absolute: true })) {
      const daemon = known.has(log) ? known.get(log) : identify(Number(/(\d+)\.out\.log$/.exec(log)?.[1]));
      if (daemon && !known.has(log)) adopt(daemon.pid);
      known.set(log, daemon);
      // A hung test runs under the daemon, outside the process group that the time limit ended.
      if (daemon && exit?.timedOut && isRunning(daemon)) killGroup(daemon.pid);
    }
  }
}
