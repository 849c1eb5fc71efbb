// Turns a verified fix into a patch, and into the lines that it replaces.

import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from "diff";
import { readBytes } from "../../base/read.ts";
import type { Caught } from "../../model/report-schema.ts";
import type { Review } from "../../model/review.ts";
import type { VerifiedTest } from "../../store/verified.ts";
import { mutate } from "../../trees/mutant.ts";
import { asBuilt } from "../../trees/reset.ts";

export function fixOf({ trees }: Review, { fix = [], result }: VerifiedTest): Caught["fix"] {
  if (!result.fix?.verified) return result.fix;
  const files = [...mutate(trees.diff, fix).overlay].map(([path, content]) => {
    const file = path.replaceAll("\\", "/");
    const [before, after] = [String(readBytes(asBuilt(trees.diff, path))), String(content)];
    const compare = (context: number) => structuredPatch(`a/${file}`, `b/${file}`, before, after, "", "", { context });
    const lines = before.split(/\r?\n/);
    const changes = compare(0).hunks.map(({ oldStart, oldLines, lines: changed }) => {
      const added = changed.filter((line) => line.startsWith("+")).map((line) => line.slice(1).replace(/\r$/, ""));
      if (oldLines > 0) return { file, from: oldStart, to: oldStart + oldLines - 1, lines: added };
      // An insertion replaces the line next to it, since a suggestion has to replace something.
      const from = Math.max(1, oldStart - 1);
      const kept = lines[from - 1] ?? "";
      return { file, from, to: from, lines: oldStart > 1 ? [kept, ...added] : [...added, kept] };
    });
    return {
      changes,
      patch: formatPatch({ ...compare(3), oldHeader: undefined, newHeader: undefined }, FILE_HEADERS_ONLY),
    };
  });
  return {
    ...result.fix,
    patch: files.map(({ patch }) => patch).join(""),
    changes: files.flatMap(({ changes }) => changes),
  };
}
