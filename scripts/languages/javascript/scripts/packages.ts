// Reads JavaScript packages and workspaces: their scripts, their members and the order in which they build.

import { dirname, join, resolve } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import picomatch from "picomatch";
import { globSync } from "tinyglobby";
import { parse as parseYaml } from "yaml";
import { attempt } from "../../../base/disk.ts";
import { readJson, readText } from "../../../base/read.ts";
import { upwards } from "../../../command/follow/step.ts";
import { fromRoot } from "../../units.ts";

export interface Manifest {
  name?: string;
  version?: string;
  scripts?: Record<string, string>;
  config?: Record<string, unknown>;
  workspaces?: string[] | { packages?: string[] };
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  bin?: string | Record<string, string>;
  [field: string]: unknown;
}

export const manifestIn = (folder: string): Manifest => readJson<Manifest>(join(folder, "package.json")) ?? {};

export interface Package {
  /** Absolute. */
  folder: string;
  manifest: Manifest;
}

/** A YAML file, or a JSON file that may have comments and trailing commas. */
export function readConfig<T>(path: string): T | undefined {
  const text = readText(path);
  return text ? (attempt(() => (/\.ya?ml$/.test(path) ? parseYaml(text) : parseJsonc(text))) ?? undefined) : undefined;
}

function packageAt(folder: string): Package[] {
  const manifest = readJson<Manifest>(join(folder, "package.json"));
  return manifest ? [{ folder, manifest }] : [];
}

export function nearestPackage(tree: string, folder: string): Package | undefined {
  return upwards(tree, folder).flatMap(packageAt)[0];
}

function memberPatterns(folder: string): string[] | undefined {
  const declared = manifestIn(folder).workspaces;
  return (
    readConfig<{ packages?: string[] }>(join(folder, "pnpm-workspace.yaml"))?.packages ??
    (Array.isArray(declared) ? declared : declared?.packages) ??
    readJson<{ packages?: string[] }>(join(folder, "lerna.json"))?.packages
  );
}

export function workspaceRoot(tree: string, folder: string): string {
  return upwards(tree, folder).find(memberPatterns) ?? folder;
}

/** The members of the workspace around a folder, each after those that it depends on. */
export function members(tree: string, folder: string): Package[] {
  const cwd = workspaceRoot(tree, folder);
  const patterns = (memberPatterns(cwd) ?? []).map((pattern) => `${pattern.replace(/\/$/, "")}/package.json`);
  const found = globSync(patterns, { cwd, ignore: ["**/node_modules/**"] }).sort();
  const all = found.flatMap((path) => packageAt(resolve(cwd, dirname(path))));
  return withDependencies(all, all);
}

export function dependsOn({ manifest }: Package, other: Package): boolean {
  const lists = [manifest.dependencies, manifest.devDependencies, manifest.peerDependencies];
  return lists.some((list) => Object.hasOwn(list ?? {}, other.manifest.name ?? ""));
}

/** The chosen packages and all that they depend on, dependencies first. */
function withDependencies(chosen: Package[], all: Package[]): Package[] {
  const seen = new Set<Package>();
  const visit = (each: Package): Package[] => {
    if (seen.has(each)) return [];
    seen.add(each);
    return [...all.filter((other) => dependsOn(each, other)).flatMap(visit), each];
  };
  return chosen.flatMap(visit);
}

/** The packages that filters name: by name, folder or glob, with `!` to exclude and `...` for dependencies. */
export function select(all: Package[], filters: string[], cwd: string): Package[] {
  const matching = (filter: string): Package[] => {
    // A filter by git history, such as `[main]`, could name any package.
    const pattern = filter.replace(/^!|\^?\.\.\.\^?|\[.*\]/g, "").replace(/^\{(.*)\}$|^\.\/|\/$/g, "$1");
    const matches = picomatch(pattern ? [pattern, `${pattern}/*`] : "**");
    const found = all.filter(({ folder, manifest: { name = "" } }) =>
      [name, name.replace(/^@.*\//, ""), fromRoot(cwd, folder)].some((each) => each && matches(each)),
    );
    return filter.endsWith("...") ? withDependencies(found, all) : found;
  };
  const wanted = filters.filter((filter) => !filter.startsWith("!"));
  const included = wanted.length > 0 ? wanted.flatMap(matching) : all;
  const excluded = filters.filter((filter) => filter.startsWith("!")).flatMap(matching);
  return all.filter((each) => included.includes(each) && !excluded.includes(each));
}

export function binFolders(tree: string, folder: string): string[] {
  return upwards(tree, folder).map((each) => join(each, "node_modules", ".bin"));
}
