// Finds the JavaScript that a build made from a TypeScript test, for runners that are pointed at the build's output.

import { basename, join, relative } from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { namedDepth, type Route } from "../../runs/routes.ts";

/** The compiled copy of a test, from the tree's root. */
export function compiledCopy(tree: string, { builds, invocation }: Route, file: string): string | undefined {
  if (builds.length === 0 || !/\.[cm]?tsx?$/.test(file)) return undefined;
  const name = basename(file).replace(/\.([cm]?)tsx?$/, ".$1js");
  const options = { cwd: invocation.cwd, dot: true, absolute: true, ignore: ["**/node_modules/**", "**/.git/**"] };
  const copies = globSync(`**/${escapePath(name)}`, options).map((path) => relative(tree, path));
  const folders = file.split("/");
  const likeness = (copy: string): number =>
    namedDepth(invocation, join(tree, copy)) * 100 + copy.split("/").filter((part) => folders.includes(part)).length;
  return copies.sort((a, b) => likeness(b) - likeness(a))[0];
}

/** Whether the runner reads the copy and not the source. */
export function runsCopy(tree: string, { runner, invocation }: Route, file: string, copy: string): boolean {
  const readsTypeScript = /\b(tsx|ts-node|swc|esbuild|babel|jiti|strip-types|transform-types)\b|\.[cm]?ts\b/;
  if (readsTypeScript.test([...invocation.argv, invocation.env.NODE_OPTIONS].join(" "))) return false;
  const named = namedDepth(invocation, join(tree, copy)) - namedDepth(invocation, join(tree, file));
  return named > 0 || (named === 0 && ["node:test", "tape"].includes(runner.name));
}
