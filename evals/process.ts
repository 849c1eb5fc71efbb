// Starts every process of the harness: in a group of its own, which is killed when its time is up.

import { execa } from "execa";
import { cleanEnv } from "../scripts/base/environment.ts";
import { killGroup } from "../scripts/base/processes.ts";
import { noVerdict } from "../scripts/base/stop.ts";

export interface Launch {
  cwd: string;
  env?: Record<string, string>;
  input?: string;
  limitMs?: number;
}

export interface Ended {
  /** Null when it was killed or never started. */
  code: number | null;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

const DEFAULT_LIMIT_MS = 300_000;
const groups = new Set<number>();

process.on("exit", () => groups.forEach(killGroup));

/** Has a process group ended with the harness, and returns what to do when it has ended by itself. */
export function track(pid: number): () => void {
  groups.add(pid);
  return () => groups.delete(pid);
}

/** Runs a program with its arguments, or a shell line. */
export async function execute(command: string[] | string, launch: Launch): Promise<Ended> {
  const [file = "", ...args] = typeof command === "string" ? [command] : command;
  const child = execa(file, args, {
    shell: typeof command === "string",
    cwd: launch.cwd,
    env: { ...cleanEnv(), PWD: launch.cwd, ...launch.env },
    extendEnv: false,
    input: launch.input ?? "",
    detached: true,
    reject: false,
  });
  const { pid } = child;
  if (!pid) return { code: null, timedOut: false, stdout: "", stderr: (await child).shortMessage ?? "" };
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    killGroup(pid);
    // A descendant in another group may still hold the pipes.
    child.stdout.destroy();
    child.stderr.destroy();
  }, launch.limitMs ?? DEFAULT_LIMIT_MS);
  groups.add(pid);
  child.once("exit", () => killGroup(pid));
  const { exitCode, stdout, stderr } = await child;
  clearTimeout(timer);
  groups.delete(pid);
  return { code: exitCode ?? null, timedOut, stdout, stderr };
}

/** The output of a command that has to succeed. */
export async function outputOf(command: string[], launch: Launch): Promise<string> {
  const { code, stdout, stderr } = await execute(command, launch);
  if (code === 0) return stdout;
  throw noVerdict("command-failed", `${command.join(" ")} failed: ${stderr || stdout}`, "Mend that, and run again.");
}
