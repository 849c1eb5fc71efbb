// What the JavaScript runners share: their assets, paths and preloads.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Env } from "../../../base/command.ts";
import { shipped } from "../../../base/home.ts";
import { readJson, readText } from "../../../base/read.ts";
import { type OptionRules, sift } from "../../../command/arguments.ts";
import { upwards } from "../../../command/follow/step.ts";
import type { Invocation, Request } from "../../runner.ts";
import { fileInTree, fromRoot } from "../../units.ts";

export const isJavaScript = (path: string): boolean => /\.([cm]?[jt]s|[jt]sx)$/.test(path);

export const asset = (name: string): string => shipped(`scripts/languages/javascript/assets/${name}`);

/** A request's file as the runner is told of it: from its folder. */
export function localPath({ context, invocation }: Omit<Request, "files">, file: string): string {
  return fromRoot(invocation.cwd, join(context.tree, file));
}

/** A path that a runner printed, from the tree's root, if it names a file of the project. */
export function treePath(tree: string, { cwd }: Invocation, printed: string | undefined): string | undefined {
  const file = fileInTree(tree, cwd, printed?.replace(/^file:\/\//, ""));
  return file && isJavaScript(file) && !file.includes("node_modules") ? file : undefined;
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
export function preloading({ context, invocation }: Omit<Request, "files">, name: string): Env {
  const before = invocation.env.NODE_OPTIONS ?? context.env.NODE_OPTIONS ?? "";
  return { NODE_OPTIONS: `${before} --require ${JSON.stringify(asset(name))}`.trim() };
}

/** Whether a word after an unknown option is its value: anything that does not look like a path or a glob. */
export function isPlainValue(cwd: string): (word: string) => boolean {
  return (word) => !/[/*\uFFFD]/.test(word) && !isJavaScript(word) && !existsSync(resolve(cwd, word));
}

/** The words that pick files. One after an unknown option may be its value, and so counts only where no other does. */
export function fileFilters(args: string[], rules: OptionRules): string[] {
  const words = args.filter((word) => !rules.drop?.includes(word));
  const sure = sift(words, { ...rules, isValue: () => true }).positionals;
  const isValue = (word: string): boolean => /^(\d+%?|true|false)$/.test(word);
  return sure.length > 0 ? sure : sift(words, { ...rules, isValue }).positionals;
}

/** Whether one of these files, in the runner's folder or above it, has such a setting. */
export function isConfigured(tree: string, cwd: string, files: string[], setting: RegExp): boolean {
  return upwards(tree, cwd).some((folder) => files.some((name) => setting.test(readText(resolve(folder, name)) ?? "")));
}

/** The environment that gives a runner more arguments when the declared command starts it. */
export function withArguments(request: Omit<Request, "files">, program: string, args: string[]): Env {
  const name = `JIT_REVIEW_ARGUMENTS_${program.toUpperCase()}`;
  return { ...preloading(request, "more-arguments.cjs"), [name]: JSON.stringify(args) };
}

/** The environment in which a preload records what befalls each test's process. It maps local paths to event files. */
export function watchingExit(request: Request, events: Record<string, string>): Env {
  const subjects = Object.entries(events).map(([path, file]) => [path.replace(/^(\.\.\/)+/, ""), file]);
  return {
    ...preloading(request, "watch-exit.cjs"),
    JIT_REVIEW_SUBJECTS: JSON.stringify(Object.fromEntries(subjects)),
  };
}
