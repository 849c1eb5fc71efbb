// Carries Yarn's Plug'n'Play map, whose relative paths must still reach the archives from the tree.

import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isInside } from "../../../base/authority.ts";
import { writeFile } from "../../../base/files.ts";
import { readText } from "../../../base/read.ts";

const MAP = /^\.pnp\.(c?js|data\.json)$/;

const LOCATION = /(packageLocation"?: ?(?:path\.resolve\(__dirname, )?")([^"]+)"/g;
/** A package with peers is at `BASE/__virtual__/NAME/N/REST`, which stands for REST, N folders above BASE. */
const VIRTUAL = /^(.*?)\/__virtual__\/([^/]+)\/(\d+)\/(.*)$/;
const ARCHIVES = /[\\/]\.yarn[\\/](cache|unplugged)[\\/]/;

/** Workspaces stay relative, and so resolve into the tree. Third-party packages are read where they are. */
export function carryPlugAndPlay(repo: string, from: string, to: string): boolean {
  if (!MAP.test(basename(from))) return false;
  const isThirdParty = (path: string): boolean => !isInside(repo, path) || ARCHIVES.test(path);
  const reach = (start: string, path: string): string => `${relative(start, path).split(sep).join("/")}/`;
  const relocate = (location: string): string => {
    const [, base, name, depth, rest] = VIRTUAL.exec(location) ?? [];
    if (base === undefined) {
      const path = resolve(dirname(from), location);
      return isThirdParty(path) ? reach(dirname(to), path) : location;
    }
    const path = resolve(dirname(from), base, "../".repeat(Number(depth)), rest ?? "");
    if (!isThirdParty(path)) return location;
    const route = reach(join(dirname(to), base), path);
    const below = route.replace(/^(\.\.\/)+/, "");
    return `${base}/__virtual__/${name}/${(route.length - below.length) / "../".length}/${below}`;
  };
  const text = (readText(from) ?? "").replace(LOCATION, (_, key: string, path: string) => `${key}${relocate(path)}"`);
  writeFile(to, text);
  return true;
}
