// Checks what a review needs, and says how to mend what is missing. It writes nothing and runs none of the project's code.

import { accessSync, constants } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { realPath } from "../base/authority.ts";
import { cleanEnv } from "../base/environment.ts";
import { findSandbox, sandboxAdvice } from "../base/sandbox.ts";
import { asStop, EXIT, noVerdict } from "../base/stop.ts";
import { stepCommand } from "../base/text.ts";
import { chooseCommand } from "../command/choose-command.ts";
import { suggestCommands } from "../evidence/suggestions.ts";
import { gitLine } from "../git/git.ts";
import { openRepository } from "../git/repository.ts";
import { missingPrograms } from "../runs/installed.ts";
import { followDeclared } from "../runs/routes.ts";
import { runnerNames } from "../runs/run-files.ts";
import { POOL_CAP, poolSizes } from "../trees/pool.ts";
import type { Output } from "./step.ts";

/** The first with `git add --sparse`. */
const OLDEST_GIT = "2.34";

interface Check {
  name: string;
  ok: boolean;
  found: string;
  remedy?: string;
}

export async function doctor(): Promise<Output> {
  // The launcher has already refused a Node that is too old.
  const checks: Check[] = [{ name: "node", ok: true, found: process.versions.node }];
  let exit: number = EXIT.done;
  const check = async <T>(
    name: string,
    look: () => T | Promise<T>,
    describe: (value: T) => string = String,
  ): Promise<T | undefined> => {
    try {
      const value = await look();
      checks.push({ name, ok: true, found: describe(value) });
      return value;
    } catch (error) {
      const { kind, detail } = asStop(error);
      checks.push({
        name,
        ok: false,
        found: [detail.message, ...(detail.choices ?? [])].join("\n  "),
        remedy: detail.hint,
      });
      exit ||= EXIT[kind];
      return undefined;
    }
  };

  await check("temp folder", tempFolder);
  await check("protection", protection);
  await check("package pool", packagePool);
  const version = await check("git", gitVersion);
  const root = version && (await check("repository", async () => (await openRepository(process.cwd())).root));
  const here = root && join(relative(root, realPath(process.cwd())), "any").replaceAll("\\", "/");
  const command =
    root &&
    here &&
    (await check(
      "test command",
      () => chooseCommand(root, [here], undefined, suggestCommands),
      (each) => `${each.command} (from ${each.source})`,
    ));
  if (root && command) await check("runner", () => runner(root, command));

  const lines = checks.map(
    ({ name, ok, found, remedy }) => `${ok ? "ok  " : "FAIL"} ${name}: ${found}${remedy ? `\n     ${remedy}` : ""}`,
  );
  const next = exit === EXIT.done ? stepCommand("start") : `mend that, then run ${stepCommand("doctor")}`;
  return { json: { ok: exit === EXIT.done, checks }, text: [...lines, `Next: ${next}`].join("\n"), exit };
}

function protection(): string {
  const copies = "each tree has its own copy of the installed packages";
  const sandbox = findSandbox();
  if (sandbox) return `${sandbox.name} keeps the repository and its dependencies read-only, and ${copies}`;
  return `no sandbox (bubblewrap or sandbox-exec) works here; ${copies}, and other writes to your files are detected and named. ${sandboxAdvice()}`;
}

function packagePool(): string {
  const held = poolSizes().map(({ path, bytes }) => `${Math.ceil(bytes / 1024 ** 2)} MB in ${path}`);
  return `${held.join(" and ") || "empty"}; it keeps up to ${POOL_CAP.bytes / 1024 ** 3} GB for ${POOL_CAP.days} days, and may be deleted at any time`;
}

function tempFolder(): string {
  accessSync(tmpdir(), constants.W_OK);
  return tmpdir();
}

async function gitVersion(): Promise<string> {
  const version = (await gitLine(process.cwd(), ["version"])).replace("git version ", "");
  if (version.localeCompare(OLDEST_GIT, "en", { numeric: true }) >= 0) return version;
  throw noVerdict("git-too-old", `${version} is too old.`, `Install git ${OLDEST_GIT} or later.`);
}

function runner(root: string, { command, cwd }: { command: string; cwd: string }): string {
  const followed = followDeclared(root, { command, cwd, outputs: [] }, cleanEnv());
  const missing = missingPrograms(followed);
  if (missing.length > 0) {
    throw noVerdict(
      "runner-missing",
      `${missing.join(", ")} is not installed.`,
      "Install the project's dependencies, or activate its environment, so that the test command runs by hand.",
    );
  }
  return (
    runnerNames(followed).join(", ") || "none that is known, so tests run one at a time through the declared command"
  );
}
