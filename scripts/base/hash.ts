// Short digests that tell whether something has changed.

import { createHash } from "node:crypto";
import { join } from "node:path";
import { readBytes } from "./read.ts";

export function hash(content: string | Buffer): string {
  return createHash("sha1").update(content).digest("hex").slice(0, 20);
}

/** A digest for each file under `root`; a file that is not there has one of its own. */
export function hashFiles(root: string, paths: string[]): Record<string, string> {
  return Object.fromEntries(
    paths.map((path) => {
      const content = readBytes(join(root, path));
      return [path, content ? hash(content) : "absent"];
    }),
  );
}
