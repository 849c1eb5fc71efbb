// Recognises installed copies of this skill, which are never part of a diff.

import { join, relative } from "node:path";
import { isInside } from "../base/authority.ts";
import { HOME } from "../base/home.ts";
import { readText } from "../base/read.ts";

const USUAL_PLACE = /(^|\/)\.[\w-]+\/(skills|plugins)\/jit-review(\/|$)/;

/** Returns a test for whether a path belongs to a copy. Copies in other places are found among `paths`. */
export function skillCopyTest(root: string, paths: string[]): (path: string) => boolean {
  const folders = paths
    .filter((path) => path.endsWith("/SKILL.md") && /^name: jit-review$/m.test(readText(join(root, path)) ?? ""))
    .map((path) => path.slice(0, -"SKILL.md".length));
  if (HOME !== root && isInside(root, HOME)) folders.push(`${relative(root, HOME).replaceAll("\\", "/")}/`);
  return (path) =>
    USUAL_PLACE.test(path) ||
    folders.some((folder) => `${path}/`.startsWith(folder)) ||
    (path === "skills-lock.json" && /"jit-review"/.test(readText(join(root, path)) ?? ""));
}
