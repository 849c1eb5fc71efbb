// What the JavaScript runners share: their assets, their paths, and running each file in a process of its own.

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { isInside } from "../../../base/authority.ts";
import type { Env, Exit } from "../../../base/command.ts";
import { writeFile } from "../../../base/files.ts";
import { shipped } from "../../../base/home.ts";
import { readJson } from "../../../base/read.ts";
import { upwards } from "../../../command/follow/step.ts";
import { failureInOutput } from "../../../formats/failure.ts";
import type { Outcome } from "../../../model/outcome.ts";
import type { Invocation, Request, RunResults } from "../../runner.ts";

export const isJavaScript = (path: string): boolean => /\.([cm]?[jt]s|[jt]sx)$/.test(path);

export const asset = (name: string): string => shipped(`scripts/languages/javascript/assets/${name}`);

/** A request's file as the runner is told of it: from its folder. */
export function localPath({ context, invocation }: Omit<Request, "files">, file: string): string {
  return relative(invocation.cwd, join(context.tree, file)).split(sep).join("/");
}

/** A path that a runner printed, from the tree's root, if it names a file of the project. */
export function treePath(tree: string, { cwd }: Invocation, printed: string | undefined): string | undefined {
  const path = resolve(cwd, printed?.replace(/^file:\/\//, "") ?? ".");
  const inside = isInside(tree, path) && isJavaScript(path) && !path.includes("node_modules") && existsSync(path);
  return inside ? relative(tree, path).split(sep).join("/") : undefined;
}

/** The major version of a package that is installed for the runner's folder. */
export function installedMajor({ context, invocation }: Omit<Request, "files">, name: string): number | undefined {
  const manifests = upwards(context.tree, invocation.cwd).map((folder) =>
    join(folder, "node_modules", name, "package.json"),
  );
  const version = manifests.map((path) => readJson<{ version?: string }>(path)?.version).find(Boolean);
  return version === undefined ? undefined : Number.parseInt(version, 10);
}

/** Adds a preload to the options that Node gets from the environment. */
function preloading({ context, invocation }: Omit<Request, "files">, name: string): Env {
  const before = invocation.env.NODE_OPTIONS ?? context.env.NODE_OPTIONS ?? "";
  return { NODE_OPTIONS: `${before} --require ${JSON.stringify(asset(name))}`.trim() };
}

/** Whether a word after an unknown option is its value: anything that does not look like a path or a glob. */
export function isPlainValue(cwd: string): (word: string) => boolean {
  return (word) => !/[/*\uFFFD]/.test(word) && !isJavaScript(word) && !existsSync(resolve(cwd, word));
}

export interface Job {
  /** Without the invocation's prefix. */
  argv: string[];
  env?: Env;
  /** Reads the outcome once the job's process has ended by itself. */
  read(exit: Exit): Outcome | undefined;
}

/** Runs one job for each file, in turn and in one runner call. `folder` is an empty folder for that job. */
export async function runEachFile(
  request: Request,
  jobFor: (file: string, folder: string) => Job,
): Promise<RunResults> {
  const { context, invocation, files } = request;
  const { cwd, prefix, env } = invocation;
  const jobs = files.map((file) => jobFor(file, context.scratch()));
  const commands = jobs.map((job) => ({ argv: [...prefix, ...job.argv], env: job.env }));
  const [only] = commands;
  let exit: Exit;
  const exits: Exit[] = [];
  if (only && commands.length === 1) {
    exit = await context.exec({ argv: only.argv, cwd, env: { ...env, ...only.env } });
    exits.push(exit);
  } else {
    const marker = `# jit-review ${randomUUID()}`;
    const list = join(context.scratch(), "jobs.json");
    writeFile(list, JSON.stringify({ jobs: commands, marker }));
    // The project's preloads are for its tests, not for the driver.
    const held = { NODE_OPTIONS: undefined, JIT_REVIEW_NODE_OPTIONS: env.NODE_OPTIONS ?? context.env.NODE_OPTIONS };
    exit = await context.exec({
      argv: [process.execPath, asset("each-file.mjs"), list],
      cwd,
      env: { ...env, ...held },
    });
    let from = 0;
    let expected = 0;
    for (const found of exit.output.matchAll(new RegExp(`^${marker} (\\d+) (\\w+) (\\d+)$`, "gm"))) {
      const [line, index, code, ms] = found;
      const output = exit.output.slice(from, found.index);
      const own = { ...exit, output, code: code === "null" ? null : Number(code), ms: Number(ms), timedOut: false };
      // After a cut in the log, the output before a marker may be another job's.
      if (Number(index) === expected) exits[expected] = own;
      [from, expected] = [found.index + line.length, Number(index) + 1];
    }
  }
  const outcomes = new Map<string, Outcome>();
  for (const [at, file] of files.entries()) {
    const own = exits[at];
    if (!own || own.code === 127) continue;
    const outcome = own.timedOut ? { status: "failed" as const, failure: failureInOutput(own) } : jobs[at]?.read(own);
    if (outcome) outcomes.set(file, outcome.status === "passed" ? { ...outcome, ms: own.ms } : outcome);
  }
  return { outcomes, exit };
}

/** The environment that gives a runner more arguments when the declared command starts it. */
export function withArguments(request: Omit<Request, "files">, program: string, args: string[]): Env {
  const name = `JIT_REVIEW_ARGUMENTS_${program.toUpperCase()}`;
  return { ...preloading(request, "more-arguments.cjs"), [name]: JSON.stringify(args) };
}

/** The environment in which the witness records what befalls each test's process. It maps local paths to event files. */
export function witnessing(request: Request, events: Record<string, string>): Env {
  const subjects = Object.entries(events).map(([path, file]) => [path.replace(/^(\.\.\/)+/, ""), file]);
  return { ...preloading(request, "witness.cjs"), JIT_REVIEW_SUBJECTS: JSON.stringify(Object.fromEntries(subjects)) };
}
