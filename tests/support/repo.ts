// Throwaway repositories, and the real command line run inside them.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import { CERTIFICATES } from "./quick-starts.ts";

export const ROOT = resolve(fileURLToPath(import.meta.url), "../../..");
export const LAUNCHER = join(ROOT, "scripts/jit.mjs");

const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "jit-check-")));
process.on("exit", () => process.env.KEEP_FIXTURES || fs.rmSync(base, { recursive: true, force: true, maxRetries: 3 }));

/** An empty folder that is removed when the test file ends. */
export const tempFolder = () => fs.mkdtempSync(join(base, "t"));

/** Writes files by relative path; `null` deletes one. */
export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    const full = join(folder, path);
    if (content === null) fs.rmSync(full, { recursive: true });
    else {
      fs.mkdirSync(dirname(full), { recursive: true });
      fs.writeFileSync(full, content);
    }
  }
}

export const agentsMd = (command) => `# Project\n\n## Development Commands\n\n- Test: \`${command}\`\n`;

/** Every file, link and folder below `folder` with a hash of its bytes, to compare before and after. */
export function fingerprint(folder) {
  const seen = {};
  const walk = (path) => {
    for (const entry of fs.readdirSync(join(folder, path), { withFileTypes: true })) {
      const name = join(path, entry.name);
      const full = join(folder, name);
      if (entry.isSymbolicLink()) seen[name] = `link ${fs.readlinkSync(full)}`;
      else if (entry.isFile()) seen[name] = createHash("sha1").update(fs.readFileSync(full)).digest("hex");
      else if (entry.isDirectory()) {
        seen[name] = "folder";
        walk(name);
      }
    }
  };
  walk("");
  return seen;
}

/** A plan with one intent for every three risks. Each risk is `{ name, path, code, mutant?, location?, severity? }`. */
export function planOf(location, risks, intent = {}) {
  const intents = [];
  for (const [index, { name, path, code, ...rest }] of risks.entries()) {
    if (index % 3 === 0) intents.push({ intent: "Tidy the code", invariants: "Results stay", ...intent, risks: [] });
    intents
      .at(-1)
      .risks.push({ risk: `Risk of ${name}`, location, severity: "high", ...rest, test: { name, path, code } });
  }
  return { intents };
}

export class Repo {
  /** Commits `files` in a new repository. It has a temp folder of its own, so reviews and caches are its alone. */
  constructor(files = undefined, name = "repo") {
    const folder = tempFolder();
    this.dir = join(folder, name);
    this.tmp = join(folder, "tmp");
    fs.mkdirSync(this.dir);
    fs.mkdirSync(this.tmp);
    const { NODE_TEST_CONTEXT, PYTHONDONTWRITEBYTECODE, ...inherited } = process.env;
    this.env = {
      ...inherited,
      TMPDIR: this.tmp,
      GIT_AUTHOR_NAME: "Fixture",
      GIT_AUTHOR_EMAIL: "fixture@example.test",
      GIT_COMMITTER_NAME: "Fixture",
      GIT_COMMITTER_EMAIL: "fixture@example.test",
    };
    this.git("init", "-q", "-b", "main");
    if (files) this.commit(files, "Parent");
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.dir, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  /** Runs a shell line in the repository, such as an install. */
  sh(line) {
    const env = { ...CERTIFICATES, ...this.env };
    return execFileSync("sh", ["-c", line], { cwd: this.dir, env, encoding: "utf8", stdio: "pipe" });
  }

  write(files) {
    writeFiles(this.dir, files);
    return this;
  }

  stage(files = {}) {
    this.write(files).git("add", "-A");
    return this;
  }

  commit(files = {}, message = "Change") {
    this.stage(files).git("commit", "-q", "--allow-empty", "-m", message);
    return this;
  }

  /** Starts the command line. `done` resolves to `{ code, stdout, stderr }`. */
  launch(args, { cwd = this.dir, env = {}, launcher = LAUNCHER, input = undefined } = {}) {
    const child = spawn(process.execPath, [launcher, ...args], { cwd, env: { ...this.env, ...env } });
    if (input !== undefined) child.stdin.end(input);
    const result = { code: null, stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => {
      result.stdout += text;
    });
    child.stderr.setEncoding("utf8").on("data", (text) => {
      result.stderr += text;
    });
    return { child, done: new Promise((end) => child.on("close", (code) => end({ ...result, code }))) };
  }

  run(args, options = {}) {
    return this.launch(args, options).done;
  }

  /** Runs a step with `--json`, asserts its exit code and returns the object. */
  async json(args, { code = 0, ...options } = {}) {
    const result = await this.run([...args, "--json"], options);
    assert.equal(result.code, code, `${args.join(" ")}\n${result.stdout}\n${result.stderr}`);
    return JSON.parse(result.stdout);
  }

  /** Starts a review, waits for its baseline and returns its folder. Replay, which has its own checks, is off. */
  async start(...args) {
    return (await this.json(["start", "--replay-seconds", "0", ...args, "--wait"])).review;
  }

  /** Writes the plan and verifies it. `byName` maps each test's name to its result, `verdicts` to its verdict. */
  async verify(review, plan, { args = [], ...options } = {}) {
    fs.writeFileSync(join(review, "plan.yaml"), typeof plan === "string" ? plan : stringify(plan));
    const result = await this.json(["verify", review, "--wait", ...args], options);
    const tests = result.tests ?? result.error?.tests ?? [];
    return {
      ...result,
      byName: Object.fromEntries(tests.map((each) => [each.name, each])),
      verdicts: Object.fromEntries(tests.map((each) => [each.name, each.verdict])),
    };
  }
}

export const reviewsIn = (repo) => fs.readdirSync(repo.tmp).filter((name) => name.startsWith("jit-review-"));

/** Waits until the condition holds, and fails after a minute. */
export async function until(condition, what) {
  const deadline = Date.now() + 60_000;
  while (!condition()) {
    assert.ok(Date.now() < deadline, `timed out waiting until ${what}`);
    await new Promise((wake) => setTimeout(wake, 20));
  }
}

/** The living processes whose command line or working folder holds this text. Linux only. */
export function processesWith(text) {
  return fs.readdirSync("/proc").flatMap((pid) => {
    try {
      const seen = fs.readFileSync(`/proc/${pid}/cmdline`, "utf8") + fs.readlinkSync(`/proc/${pid}/cwd`);
      return /^\d+$/.test(pid) && seen.includes(text) ? [Number(pid)] : [];
    } catch {
      return [];
    }
  });
}
