// Starts the worker, and recognises and ends processes that a review started. An id alone may have been reused.

import { spawn, spawnSync } from "node:child_process";
import { closeSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { checkRun } from "./authority.ts";
import { attempt } from "./disk.ts";
import { openLog } from "./files.ts";
import { errnoOf } from "./stop.ts";

export interface Identity {
  pid: number;
  /** When it started, in the platform's own terms. */
  since: string;
}

/** The start time on Windows, and in a macOS sandbox, which does not let `ps` run. */
const UNKNOWN = "";

/** The identity of a process that is running now, or undefined. */
export function identify(pid: number): Identity | undefined {
  const since = process.platform === "linux" ? statOf(pid)?.since : startFromPs(pid);
  return since === undefined ? undefined : { pid, since };
}

export function isRunning(identity: Identity): boolean {
  const now = identify(identity.pid);
  return now?.since === identity.since || (now !== undefined && [now.since, identity.since].includes(UNKNOWN));
}

/** Starts a process that outlives this one, and returns its id. */
export function detach([file = "", ...args]: string[], env: NodeJS.ProcessEnv, log: string): number | undefined {
  checkRun("worker");
  const fd = openLog(log);
  const child = spawn(file, args, { env, stdio: ["ignore", fd, fd], detached: true, windowsHide: true });
  // The caller sees a failure to start by the missing id.
  child.on("error", () => {}).unref();
  closeSync(fd);
  return child.pid;
}

/** A justfile's syntax tree as JSON, or "" when just is missing or refuses it. Unlike a dry run, this evaluates nothing. */
export function dumpJustfile(path: string, env: NodeJS.ProcessEnv): string {
  checkRun("just-dump");
  const args = ["--justfile", path, "--unstable", "--dump", "--dump-format", "json"];
  return spawnSync("just", args, { env, encoding: "utf8", windowsHide: true }).stdout ?? "";
}

/** The variable that names the review in its worker's environment, and so in that of all its descendants. */
export const MARK = "JIT_REVIEW_MARK";

/**
 * The living processes that carry this mark. Windows does not show environments. A worker's own group is left out: it
 * holds the worker and what its loader started, such as tsx's compiler.
 */
function marked(mark: string): number[] {
  if (process.platform === "win32") return [];
  if (process.platform !== "linux") return markedInPs(mark);
  const carriesMark = (pid: number): boolean => procFile(pid, "environ")?.split("\0").includes(mark) ?? false;
  const all = readdirSync("/proc").map(Number).filter(Boolean);
  return all.filter((pid) => pid !== process.pid && carriesMark(pid) && statOf(pid)?.group !== process.pid);
}

/** The variable that names the tree in all processes of a run, so that those which left their group can be ended too. */
export const RUN_MARK = "JIT_REVIEW_RUN";
const GRACE_MS = 2000;

/** Ends the processes whose environment has this variable with this value. */
export async function endMarked(name: string, value: string): Promise<void> {
  const [mark, deadline] = [`${name}=${value}`, Date.now() + GRACE_MS];
  for (let strays = marked(mark); strays.length > 0 && Date.now() < deadline; strays = marked(mark)) {
    for (const pid of strays) signal(pid, "SIGKILL");
    await sleep(10);
  }
}

/** It is no error when the process has ended already. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (!["ESRCH", "EPERM"].includes(errnoOf(error) ?? "")) throw error;
  }
}

/** Kills a process and all in its group. */
export function killGroup(pid: number): void {
  if (process.platform !== "win32") signal(-pid, "SIGKILL");
  else if (identify(pid))
    spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true });
}

function procFile(pid: number, name: string): string | undefined {
  return attempt(() => readFileSync(`/proc/${pid}/${name}`, "utf8"));
}

function statOf(pid: number): { group: number; since?: string } | undefined {
  const stat = procFile(pid, "stat");
  if (stat === undefined) return undefined;
  // After the name in brackets, the first field is the state, the third the group and the twentieth the start time.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields[0] === "Z" || fields[0] === "X" ? undefined : { group: Number(fields[2]), since: fields[19] };
}

function startFromPs(pid: number): string | undefined {
  try {
    process.kill(pid, 0);
  } catch (error) {
    // A macOS sandbox refuses signals to a living process that an earlier command started.
    if (errnoOf(error) !== "EPERM") return undefined;
  }
  return process.platform === "win32" ? UNKNOWN : ps("-o", "lstart=", "-p", String(pid)).trim();
}

/** With `e`, ps prints each environment after its command. */
function markedInPs(mark: string): number[] {
  return ps("axeww", "-o", "pid=", "-o", "pgid=", "-o", "command=")
    .split("\n")
    .filter((line) => `${line} `.includes(` ${mark} `))
    .map((line) => line.trim().split(/\s+/, 2).map(Number))
    .flatMap(([pid, group]) => (pid && pid !== process.pid && group !== process.pid ? pid : []));
}

function ps(...args: string[]): string {
  checkRun("ps");
  // Without the mark, or it would list itself.
  const env = { ...process.env, [MARK]: undefined };
  return spawnSync("ps", args, { env, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY }).stdout ?? UNKNOWN;
}

/** Whether a sandbox can run a command that does nothing. */
export function trySandbox([file = "", ...args]: string[]): boolean {
  checkRun("sandbox");
  return spawnSync(file, args, { stdio: "ignore" }).status === 0;
}
