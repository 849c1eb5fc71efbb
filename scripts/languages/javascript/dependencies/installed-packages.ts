// Reads the layout of `node_modules`.

import { basename, dirname, join } from "node:path";
import { entriesOf } from "../../../base/disk.ts";

export interface Installed {
  /** The name it is imported by. */
  name: string;
  path: string;
  isLink: boolean;
}

/** Where pnpm, bun, deno and Yarn's pnpm mode keep one folder for each version of each package. */
export const STORE: RegExp = /^\.(pnpm|bun|deno|store)$/;
/** What tools write into `node_modules` as they run. */
export const CACHE: RegExp = /^\.(cache|vite.*|tmp|temp|astro|mf|nx|ignored.*|.*-cache)$/;

export function nameAt(path: string): string {
  const scope = basename(dirname(path));
  return scope.startsWith("@") ? `${scope}/${basename(path)}` : basename(path);
}

/** The packages directly in one `node_modules`, or in a scope of it. */
export function packagesIn(folder: string): Installed[] {
  return entriesOf(folder).flatMap((entry): Installed[] => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.isFile()) return [];
    if (entry.name.startsWith("@") && entry.isDirectory()) return packagesIn(path);
    return [{ name: nameAt(path), path, isLink: entry.isSymbolicLink() }];
  });
}

/** The packages at every depth. Links are not followed. */
export function packagesBelow(folder: string): Installed[] {
  const direct = packagesIn(folder);
  return [
    ...direct,
    ...direct.flatMap(({ path, isLink }) => (isLink ? [] : packagesBelow(join(path, "node_modules")))),
  ];
}
