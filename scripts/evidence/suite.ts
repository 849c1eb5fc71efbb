// The project's own tests as candidates for leads: as the diff has them, and as the parent had those that it changed.

import { entryAt } from "../base/disk.ts";
import { readText } from "../base/read.ts";
import { listed } from "../base/text.ts";
import { holdsTests, isTestFile } from "../languages/file-roles.ts";
import { isProse } from "../model/file-kinds.ts";
import type { Review, ReviewedFile } from "../model/review.ts";
import type { Followed } from "../runs/routes.ts";
import { inSuite } from "../runs/selection.ts";
import { asBuilt } from "../trees/reset.ts";
import type { Candidate } from "./failing-checks.ts";

export function suiteTest(path: string): Candidate {
  return { kind: "suite", check: { kind: "project-test", path, fromParent: [] }, summary: `${path} fails on the diff` };
}

export function wholeSuite({ declared }: Review): Candidate {
  return { kind: "suite", check: { kind: "suite", fromParent: [] }, summary: `${declared.command} fails on the diff` };
}

/** Lines that only add tests leave the old ones as they were, unless they skip some. */
const SKIPS = /\b(skip\w*|xfail|xit|xtest|xdescribe|todo|only|pending|ignore|disabled|expectedFailure|return)\b/i;

function weakens({ trees }: Review, file: ReviewedFile): boolean {
  if (file.removed > 0 || file.binary || file.status === "deleted") return true;
  const lines = readText(asBuilt(trees.diff, file.path))?.split("\n") ?? [];
  return file.spans.some(({ diff: [from, length] }) =>
    lines.slice(from - 1, from - 1 + length).some((line) => SKIPS.test(line)),
  );
}

/** `related` are the tests to run when only their data changed, such as snapshots. */
export function oldTests(review: Review, followed: Followed, related: string[]): Candidate[] {
  const edited = review.files.filter(
    (file) =>
      file.status !== "added" && isTestFile(file.oldPath ?? file.path) && !isProse(file.path) && weakens(review, file),
  );
  if (edited.length === 0) return [];
  // All of them, since an old test may need its old helpers, and a new one may not compile beside it.
  const fromParent = review.changed.filter(isTestFile);
  const paths = edited.map((file) => file.oldPath ?? file.path);
  const own = inSuite(followed, paths.filter(holdsTests));
  if (followed.routes.length === 0 || (own.length === 0 && paths.some(holdsTests)))
    return [
      {
        kind: "old-test",
        check: { kind: "suite", fromParent },
        summary: `The parent's version of ${listed(paths, 3)} fails on the diff`,
      },
    ];
  const data = paths.filter((path) => !own.includes(path));
  const users =
    data.length > 0 ? related.filter((path) => !own.includes(path) && entryAt(asBuilt(review.trees.parent, path))) : [];
  return [
    ...own.map((path) => ({ path, summary: `The parent's version of ${path} fails on the diff` })),
    ...users.map((path) => ({ path, summary: `${path} fails on the diff with the parent's ${listed(data, 3)}` })),
  ].map(({ path, summary }) => ({ kind: "old-test", check: { kind: "project-test", path, fromParent }, summary }));
}
