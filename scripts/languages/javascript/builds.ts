// Finds the package scripts that remake ignored outputs, and the JavaScript that they make from a TypeScript test.

import { basename, dirname, join } from "node:path";
import { escapePath, globSync } from "tinyglobby";
import type { Build } from "../../model/review.ts";
import type { Builds } from "../language.ts";
import { fromRoot, namedDepth } from "../units.ts";
import type { Package } from "./scripts/packages.ts";
import { dependsOn, members, nearestPackage, workspaceRoot } from "./scripts/packages.ts";

function isImported(tree: string, output: string): boolean {
  const owner = nearestPackage(tree, dirname(join(tree, output)));
  if (!owner) return false;
  const { main, module, exports, bin } = owner.manifest;
  const folder = fromRoot(owner.folder, join(tree, output));
  const entries = JSON.stringify([main, module, exports, bin]).replaceAll('"./', '"');
  const root = nearestPackage(tree, workspaceRoot(tree, owner.folder)) ?? owner;
  return (
    entries.includes(`"${folder}/`) && [root, ...members(tree, owner.folder)].some((each) => dependsOn(each, owner))
  );
}

function buildScript(owner: Package | undefined): string | undefined {
  return ["build", "compile", "prepack", "prepare"].find((name) => {
    const script = owner?.manifest.scripts?.[name];
    return script && !/husky|git-hooks|lefthook/.test(script);
  });
}

function forOutputs(tree: string, outputs: string[]): { builds: Build[]; orphans: string[] } {
  const builders = new Map<string, Package>();
  const orphans: string[] = [];
  for (const output of outputs) {
    const folder = dirname(join(tree, output));
    const builder = [folder, workspaceRoot(tree, folder)].map((each) => nearestPackage(tree, each)).find(buildScript);
    if (builder) builders.set(builder.folder, builder);
    else orphans.push(output);
  }
  const order = [...builders.keys()].slice(0, 1).flatMap((folder) => members(tree, folder).map((each) => each.folder));
  const sorted = [...builders.values()].sort((a, b) => order.indexOf(a.folder) - order.indexOf(b.folder));
  const builds = sorted.map((each) => ({ shell: `npm run ${buildScript(each)}`, cwd: fromRoot(tree, each.folder) }));
  return { builds, orphans };
}

const READS_TYPESCRIPT = /\b(tsx|ts-node|swc|esbuild|babel|jiti|strip-types|transform-types)\b|\.[cm]?ts\b/;

const compiles = (file: string): boolean => /\.[cm]?tsx?$/.test(file);

const compiledCopy: Builds["compiledCopy"] = (tree, runner, invocation, file) => {
  if (!compiles(file)) return undefined;
  const name = basename(file).replace(/\.([cm]?)tsx?$/, ".$1js");
  const options = { cwd: invocation.cwd, dot: true, absolute: true, ignore: ["**/node_modules/**", "**/.git/**"] };
  const copies = globSync(`**/${escapePath(name)}`, options).map((path) => fromRoot(tree, path));
  const depth = (path: string): number => namedDepth(invocation, join(tree, path));
  const likeness = (copy: string): number =>
    depth(copy) * 100 + copy.split("/").filter((part) => file.split("/").includes(part)).length;
  const [path] = copies.sort((a, b) => likeness(b) - likeness(a));
  if (!path) return undefined;
  const isNamed =
    depth(path) > depth(file) || (depth(path) === depth(file) && ["node:test", "tape"].includes(runner.name));
  return {
    path,
    isRead: isNamed && !READS_TYPESCRIPT.test([...invocation.argv, invocation.env.NODE_OPTIONS].join(" ")),
  };
};

export const builds: Builds = { forOutputs, isImported, compiles, compiledCopy };
