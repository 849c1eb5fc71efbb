// A throwaway repository with the real command line, for the demo and the bench.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { cleanEnv } from "../scripts/base/environment.ts";
import { shipped } from "../scripts/base/home.ts";

export const LAUNCHER: string = shipped("scripts/jit.mjs");

export class Sandbox {
  readonly base: string = realpathSync(mkdtempSync(join(tmpdir(), "jit-sandbox-")));
  readonly repo: string = join(this.base, "repo");
  readonly env: Record<string, string> = { ...cleanEnv(), TMPDIR: this.base };

  constructor() {
    mkdirSync(this.repo);
    this.git("init", "-q");
  }

  git(...args: string[]): void {
    const settings = ["user.name=jit-review", "user.email=jit-review@localhost", "commit.gpgSign=false", "gc.auto=0"];
    execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
      cwd: this.repo,
      env: this.env,
      stdio: "pipe",
    });
  }

  write(files: Record<string, string>, root: string = this.repo): void {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
  }

  /** Commits the parent, and stages the diff over it. */
  change(parent: Record<string, string>, diff: Record<string, string>): void {
    this.write(parent);
    this.git("add", "-A");
    this.git("commit", "-qm", "Parent");
    this.write(diff);
    this.git("add", "-A");
  }

  /** Runs a step and returns what it printed. Any exit code but 0 throws. */
  step(...args: string[]): string {
    return this.pipe("", ...args);
  }

  /** The same, with this on its standard input. */
  pipe(input: string, ...args: string[]): string {
    const { status, stdout, stderr } = spawnSync(process.execPath, [LAUNCHER, ...args], {
      cwd: this.repo,
      env: this.env,
      input,
      encoding: "utf8",
    });
    if (status !== 0) throw new Error(`${args[0]} exited ${status}:\n${stdout}${stderr}`);
    return stdout;
  }

  json<T>(...args: string[]): T {
    return JSON.parse(this.step(...args, "--json")) as T;
  }

  remove(): void {
    rmSync(this.base, { recursive: true, force: true });
  }
}
