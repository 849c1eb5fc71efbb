// The branches for macOS and Windows, run here with real processes under another platform's name.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { locate } from "../scripts/base/authority.ts";
import { cleanEnv } from "../scripts/base/environment.ts";
import { endMarked, identify, isRunning, killGroup, MARK } from "../scripts/base/processes.ts";
import { supervise } from "../scripts/base/supervisor.ts";
import "./support/context.ts";
import { tempFolder } from "./support/repo.ts";

const options = { skip: process.platform === "win32" && "needs a POSIX shell" };

/** Replaces properties of `process` until the test ends. */
function pretend(t, properties) {
  for (const [name, value] of Object.entries(properties)) {
    const real = process[name];
    Object.defineProperty(process, name, { value, configurable: true });
    t.after(() => Object.defineProperty(process, name, { value: real, configurable: true }));
  }
}

async function daemon(t, env = {}) {
  const child = spawn(process.execPath, ["-e", "console.log(); setTimeout(() => {}, 60_000)"], { env, detached: true });
  t.after(() => child.kill());
  await once(child.stdout, "data");
  return child;
}

test("on macOS a process lives on when a sandbox forbids both signals and ps", options, async (t) => {
  const { pid } = await daemon(t);
  pretend(t, { platform: "darwin" });
  const outside = identify(pid);
  assert.deepEqual([isRunning(outside), isRunning({ pid, since: "another time" })], [true, false]);
  let code = "EPERM";
  t.mock.method(process, "kill", () => {
    throw Object.assign(new Error(code), { code });
  });
  const { PATH } = process.env;
  process.env.PATH = tempFolder();
  const inside = identify(pid);
  const seenInside = isRunning(outside);
  process.env.PATH = PATH;
  assert.deepEqual([seenInside, isRunning(inside)], [true, true]);
  code = "ESRCH";
  assert.deepEqual([isRunning(outside), isRunning(inside)], [false, false]);
});

test("on macOS a review's daemon is ended by its mark, and no other review's", options, async (t) => {
  const review = join(tempFolder(), "a review");
  const ours = await daemon(t, { [MARK]: review, AFTER: "1" });
  const other = await daemon(t, { [MARK]: `${review}2` });
  pretend(t, { platform: "darwin" });
  await Promise.all([once(ours, "exit"), endMarked(MARK, review)]);
  assert.deepEqual([ours.signalCode, other.signalCode], ["SIGKILL", null]);
});

test("on Windows there is one PATH, however it was spelled", (t) => {
  pretend(t, { platform: "win32", env: { Path: "C:\\bin", windir: "C:\\Windows" } });
  assert.deepEqual(cleanEnv(), { PATH: "C:\\bin", windir: "C:\\Windows" });
});

test("on Windows taskkill ends a command that hangs, and never gets an id that has exited", options, async (t) => {
  const bin = tempFolder();
  const calls = join(bin, "calls");
  fs.writeFileSync(join(bin, "taskkill"), `#!/bin/sh\necho "$2" >> ${calls}; kill -9 "$2"`, { mode: 0o755 });
  locate("review", bin);
  const { PATH } = process.env;
  process.env.PATH = `${bin}:${PATH}`;
  t.after(() => Object.assign(process.env, { PATH }));
  const ids = [];
  const run = (argv, limit) =>
    supervise(
      { argv, cwd: bin },
      {
        program: "project",
        env: { PATH },
        log: join(bin, "log"),
        limitMs: () => limit,
        track: (pid) => void ids.push(pid),
      },
    );
  // Loads the process library, which must still see the real platform.
  await run(["true"], 60_000);
  pretend(t, { platform: "win32" });
  await run(["true"], 60_000);
  killGroup(ids[1]);
  assert.equal(fs.existsSync(calls), false);
  assert.equal((await run(["sleep", "60"], 1)).timedOut, true);
  assert.deepEqual(new Set(fs.readFileSync(calls, "utf8").trim().split("\n")), new Set([String(ids[2])]));
});
