// Runs every command but git: in a group of its own, under a time limit, with capped output in a file.

import { closeSync, fstatSync, ftruncateSync, readSync, writeSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { checkRun, type Program } from "./authority.ts";
import type { Command, Env, Exit } from "./command.ts";
import { openLog } from "./files.ts";
import { killGroup } from "./processes.ts";

const POLL_MS = 25;
const MEGABYTE = 1024 * 1024;
/** A log that passes this size loses its middle. */
export const MAX_LOG_BYTES: number = 16 * MEGABYTE;
const KEPT_AT_EACH_END = MEGABYTE;
const CUT = "\n[output cut: too long]\n";

export interface Supervision {
  program: Program;
  env: Env;
  log: string;
  /** Asked again and again, so that the limit can tighten while the command runs. */
  limitMs(): number;
  /** Told the process group once it exists; returns what to do when it has ended. */
  track?(pid: number): () => void;
}

export async function supervise(command: Command, supervision: Supervision): Promise<Exit> {
  checkRun(supervision.program);
  const { execa } = await import("execa");
  const { log } = supervision;
  const [file = "", ...args] = "argv" in command ? command.argv : [command.shell];
  // A file and not a pipe: a grandchild cannot hold it open against us, and some sandboxes lose piped output.
  const fd = openLog(log);
  const began = performance.now();
  const child = execa(file, args, {
    shell: "shell" in command && (process.platform === "win32" || "/bin/sh"),
    cwd: command.cwd,
    env: { ...supervision.env, PWD: command.cwd, ...command.env },
    extendEnv: false,
    stdio: ["ignore", fd as 1, fd as 2],
    detached: process.platform !== "win32",
    reject: false,
  });
  const { pid } = child;
  const endGroup = (): void => {
    // A process group keeps its id while it has members. Windows may give an exited process's id to another at once.
    const exited = child.exitCode !== null || child.signalCode !== null;
    if (pid && !(exited && process.platform === "win32")) killGroup(pid);
  };
  let timedOut = false;
  let logError: unknown;
  let untrack: (() => void) | undefined;
  const watch = setInterval(() => {
    try {
      capLog(fd);
    } catch (error) {
      logError = error;
    }
    timedOut ||= performance.now() - began > supervision.limitMs();
    if (timedOut || logError) endGroup();
  }, POLL_MS);
  try {
    if (pid) untrack = supervision.track?.(pid);
    const result = await child;
    const ms = Math.round(performance.now() - began);
    if (logError) throw logError;
    endGroup();
    if (!pid) writeSync(fd, `${file}: command not found (${result.originalMessage})\n`);
    capLog(fd);
    const output = stripVTControlCharacters(readRange(fd, 0, MAX_LOG_BYTES).toString());
    return { code: pid ? (result.exitCode ?? null) : 127, timedOut, output, log, ms };
  } finally {
    clearInterval(watch);
    endGroup();
    untrack?.();
    closeSync(fd);
  }
}

function capLog(fd: number): void {
  const { size } = fstatSync(fd);
  if (size <= MAX_LOG_BYTES) return;
  const tail = readRange(fd, size - KEPT_AT_EACH_END, KEPT_AT_EACH_END);
  ftruncateSync(fd, KEPT_AT_EACH_END);
  writeSync(fd, Buffer.concat([Buffer.from(CUT), tail]));
}

function readRange(fd: number, from: number, most: number): Buffer {
  const buffer = Buffer.alloc(Math.min(most, fstatSync(fd).size - from));
  return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, from));
}
