// A scratch checkout that moves from commit to commit, and runs single test files through the product's runners.

import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { assume, locate } from "../../scripts/base/authority.ts";
import { cleanEnv } from "../../scripts/base/environment.ts";
import { badInput } from "../../scripts/base/stop.ts";
import { clip } from "../../scripts/base/text.ts";
import { parseGoRun } from "../../scripts/languages/go/events.ts";
import type { Failure } from "../../scripts/model/outcome.ts";
import { createContext } from "../../scripts/runs/context.ts";
import { followDeclared } from "../../scripts/runs/routes.ts";
import { runTests } from "../../scripts/runs/run-files.ts";
import { writeTree } from "../files.ts";
import { EXCLUDED, git } from "../git.ts";
import { execute, track } from "../process.ts";

export interface Tree {
  path: string;
  /** For logs and temporary files. It is emptied before each run. */
  scratch: string;
  /** The project's test command. */
  suite: string;
  limitMs: number;
}

/** What one run of a test file showed. */
export interface Ran {
  /** The cases that failed. `WHOLE_FILE` stands for all of them, where the runner names none. */
  failed: string[];
  /** The cases that passed, where the runner names them. */
  passed?: string[];
  /** Of the first failure. `load` is also for a file of which no test ran. */
  kind?: Failure["kind"];
  message?: string;
}

export const WHOLE_FILE = "(the whole file)";
/** A runner's list of failures ends here. */
const MOST_NAMED = 50;
const SETUP_MS = 30 * 60_000;

/** A clone that borrows the repository's objects, and so never writes there. */
export async function cloneShared(repo: string, path: string, commit: string): Promise<void> {
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  await git(path, "clone", "-q", "--shared", "--no-checkout", "--template=", repo, ".");
  writeTree(path, { ".git/info/exclude": EXCLUDED });
  await moveTo(path, commit);
}

/** Ignored files stay, since they hold the installed packages. */
export async function moveTo(path: string, commit: string): Promise<void> {
  await git(path, "checkout", "-qf", "--detach", commit);
  await git(path, "clean", "-qfd");
}

/** With no set-up, the tree gets a copy of the packages that the repository has installed. */
export async function setUp(path: string, repo: string, setup?: string): Promise<void> {
  const packages = join(repo, "node_modules");
  if (!setup) {
    if (existsSync(packages)) cpSync(packages, join(path, "node_modules"), { recursive: true, verbatimSymlinks: true });
    return;
  }
  const { code, stdout, stderr } = await execute(setup, { cwd: path, limitMs: SETUP_MS });
  if (code !== 0)
    throw badInput("setup-failed", `${setup} failed: ${clip(stderr || stdout, 1500)}`, "Mend the set-up command.");
}

export const pathIn = (tree: string): string =>
  [join(tree, ".venv/bin"), join(tree, "node_modules/.bin"), process.env.PATH].join(delimiter);

/** Empties the scratch folder, and gives the variables of a run. */
export function environmentIn({ path, scratch }: Tree): Record<string, string> {
  rmSync(scratch, { recursive: true, force: true });
  mkdirSync(join(scratch, "tmp"), { recursive: true });
  // These come before any installed copy of the project.
  const PYTHONPATH = [join(path, "src"), path].join(delimiter);
  return { PATH: pathIn(path), TMPDIR: join(scratch, "tmp"), PYTHONPATH, PYTHONDONTWRITEBYTECODE: "1" };
}

/** `only` are the cases that matter. pytest, whose files can be slow, then runs no others. */
export async function runFile(tree: Tree, file: string, only: string[] = []): Promise<Ran> {
  const { path, scratch, suite, limitMs } = tree;
  const functions = [...new Set(only.flatMap((name) => /\btest\w*(?=\[|$)/.exec(name)?.[0] ?? []))];
  const narrowing = functions.length > 0 && { PYTEST_ADDOPTS: `-k "${functions.join(" or ")}"` };
  const env = { ...cleanEnv(), ...environmentIn(tree), ...narrowing };
  assume({ write: ["review"], run: ["project", "just-dump"] });
  locate("review", scratch);
  const context = createContext({ tree: path, env, folder: scratch, label: "run", limitMs: () => limitMs, track });
  const followed = followDeclared(path, { command: suite, cwd: ".", outputs: [] }, env);
  const isOwn = functions.length > 0 && followed.routes.some(({ runner }) => runner.name === "pytest");
  const { outcomes, exit } = await runTests(context, followed, [file], { isOwn });
  const outcome = outcomes.get(file);
  if (outcome?.status === "passed") return { failed: [] };
  if (outcome?.status !== "failed")
    return { failed: [WHOLE_FILE], kind: "load", message: outcome?.status === "absent" ? outcome.reason : "skipped" };
  const { kind, message, cases = [] } = outcome.failure;
  const { tests } = parseGoRun(file.endsWith(".go") ? exit.output : "");
  const leaves = tests.filter(({ name }) => !tests.some((other) => other.name.startsWith(`${name}/`)));
  const named = (result: string): string[] => leaves.filter((each) => each.result === result).map(({ name }) => name);
  if (named("fail").length > 0) return { failed: named("fail"), passed: named("pass"), kind, message };
  const isListed = cases.length > 0 && cases.length < MOST_NAMED && kind !== "load" && !exit.timedOut;
  return { failed: isListed ? cases : [WHOLE_FILE], kind, message };
}

export function passes({ failed, passed }: Ran, name: string): boolean {
  if (failed.length === 0) return true;
  if (name === WHOLE_FILE || failed.includes(WHOLE_FILE)) return false;
  return passed ? passed.includes(name) : !failed.includes(name);
}
