// Runs git, with none of the user's hooks and none of the variables that a hook inherits.

import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { simpleGit } from "simple-git";
import { checkRun, type Program } from "../base/authority.ts";
import { cleanEnv } from "../base/environment.ts";
import { requireRoom } from "../base/room.ts";
import { noVerdict } from "../base/stop.ts";

const CONFIG = [
  `core.hooksPath=${process.platform === "win32" ? "NUL" : "/dev/null"}`,
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.quotePath=false",
  "core.safecrlf=false",
  "gc.auto=0",
];

const ENV = { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", GIT_NO_LAZY_FETCH: "1", LC_ALL: "C" };
/** Of the user's other git variables, only those that say where their configuration and repository are. */
const KEPT =
  /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH|CEILING_DIRECTORIES|DISCOVERY_ACROSS_FILESYSTEM)$/;
/** How the user's git reaches a remote, which only a fetch needs. */
const TRANSPORT = /^GIT_(SSH.*|ASKPASS|SSL_.*|PROXY_.*)$/;

export interface GitOptions {
  env?: Record<string, string>;
  config?: string[];
  input?: string;
  abort?: AbortSignal;
  /** Exit codes, besides 0, that are an answer and not an error. */
  accept?: number[];
  as?: Extract<Program, "git" | "git-stage">;
}

/** Git's output. Any other exit code throws, so that an error never reads as an empty answer. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  checkRun(options.as ?? "git");
  const inherited = Object.entries(cleanEnv()).filter(
    ([name]) => !name.startsWith("GIT_") || KEPT.test(name) || (args[0] === "fetch" && TRANSPORT.test(name)),
  );
  const env = { ...Object.fromEntries(inherited), ...ENV, ...options.env };
  const config = [...CONFIG, ...(options.config ?? [])];
  try {
    return await simpleGit({
      baseDir: cwd,
      config,
      allowConfig: config.map((setting) => setting.slice(0, setting.indexOf("="))),
      allowEnvironment: Object.keys(env),
      // The options here are this project's own, never a user's text.
      unsafe: {
        allowUnsafeConfigPaths: true,
        allowUnsafeTemplateDir: true,
        allowUnsafeOutputPath: true,
        allowUnsafeConfigEnvCount: true,
        allowUnsafeInclude: true,
        allowUnsafeSshCommand: true,
        allowUnsafeAskPass: true,
      },
      completion: { onClose: true, onExit: false },
      abort: options.abort,
      input: () => options.input,
      errors: (error, { exitCode, stdErr }) => {
        if (exitCode === 0 || options.accept?.includes(exitCode)) return undefined;
        return error ?? Buffer.from(Buffer.concat(stdErr).toString() || `exit code ${exitCode}`);
      },
    })
      .env(env)
      // simple-git waits a further 50 ms after a command that printed nothing. A closed stream has nothing more to give.
      .outputHandler((_, stdout) => stdout.once("end", () => stdout.emit("data", Buffer.alloc(0))))
      .raw(args);
  } catch (error) {
    throw explain(args, (error as Error).message.trim());
  }
}

/** The output without its last line end. */
export async function gitLine(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await git(cwd, args, options)).replace(/\r?\n$/, "");
}

/** The entries of a command that was given `-z`. */
export async function gitList(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split("\0").slice(0, -1);
}

function explain(args: string[], said: string): Error {
  if (/spawn git ENOENT/.test(said)) {
    return noVerdict("git-missing", "git is not installed, or not on PATH.", "Install git 2.34 or later.");
  }
  if (/No space left on device|Disk quota exceeded/.test(said)) return new Error(said);
  if (existsSync(tmpdir())) requireRoom(tmpdir());
  const hint = /unable to read|promisor|missing (blob|tree)|bad object/.test(said)
    ? "In a partial clone, fetch the objects of both revisions first (git fetch --refetch --no-filter)."
    : "Mend what git reports, then run the step again.";
  return noVerdict("git-failed", `git ${args[0]} failed: ${said}`, hint);
}
