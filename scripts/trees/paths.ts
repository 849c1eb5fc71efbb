// Checks that a path from a plan or a flag stays inside a tree, through links too.

import { lstatSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, win32 } from "node:path";
import { isInside, realPath } from "../base/authority.ts";
import { IN_PACKAGES } from "../languages/tool-names.ts";

const IN_GIT = /(^|[\\/])\.git([\\/]|$)/i;
const MAX_NAME_BYTES = 200;

/** Why this path may not be used, or nothing. */
export function pathProblem(root: string, path: string): string | undefined {
  if (isAbsolute(path) || win32.isAbsolute(path)) return `${path} is absolute; give it from the repository's root`;
  if (/\p{Cc}/u.test(path)) return "the path has a control character; use a plain name";
  if (path.split("/").some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES)) return "the path has too long a name";
  const real = realPath(join(root, path));
  if (path.split("/").includes("..") || !isInside(root, real))
    return `${path} leads outside the repository; keep it inside`;
  if ([path, relative(root, real)].some((each) => IN_GIT.test(each) || IN_PACKAGES.test(each)))
    return `${path} is inside .git or installed packages; choose a project path`;
  return undefined;
}

/** Why no new file can be made at this path, or nothing. `full` is where to look for one that exists. */
export function newFileProblem(root: string, path: string, full: string = join(root, path)): string | undefined {
  const unsafe = pathProblem(root, path);
  if (unsafe) return unsafe;
  if (/(^|\/)-/.test(path)) return `${path} has a name that starts with a dash, which a runner takes for a flag`;
  if (path.endsWith("/")) return `${path} names a folder; give a file`;
  try {
    if (lstatSync(full, { throwIfNoEntry: false })) return `${path} already exists; choose a new file`;
    for (let above = dirname(path); above !== "."; above = dirname(above)) {
      if (statSync(join(root, above), { throwIfNoEntry: false })?.isFile()) return `${above} is a file, not a folder`;
    }
    return undefined;
  } catch {
    return `${path} lies below a file, not a folder`;
  }
}
