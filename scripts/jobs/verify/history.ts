// Enters the catches in the history, each with the files that it depends on.

import { hash, hashFiles } from "../../base/hash.ts";
import { isProductFile } from "../../languages/file-roles.ts";
import type { History } from "../../model/history.ts";
import { NO_HISTORY, withCatches } from "../../model/history.ts";
import type { Review } from "../../model/review.ts";
import { isCatch } from "../../model/verdict.ts";
import { load, store } from "../../store/state.ts";
import type { VerifiedTest } from "../../store/verified.ts";

export function trackCatches(review: Review, tests: VerifiedTest[]): History {
  const changed = review.files.map((file) => file.path).filter(isProductFile);
  const found = tests.flatMap(({ name, check, risk, fix = [], result }) => {
    if (!isCatch(result)) return [];
    const named = [risk.location.file, ...[...(risk.mutant ?? []), ...fix].map((edit) => edit.file)];
    // A location outside the diff is a caller, and any changed file may be what broke it.
    const involved = changed.filter(
      (path) => !changed.includes(risk.location.file) || result.failure?.detail?.includes(path),
    );
    const files = Object.entries(hashFiles(review.repo, [...named, ...involved])).map(([path, now]) => [
      path,
      review.hashes[path] ?? now,
    ]);
    return [
      {
        name,
        test: hash(check.kind === "test" ? check.code : name),
        files: Object.fromEntries(files) as Record<string, string>,
      },
    ];
  });
  const history = withCatches(load(review.folder, "history") ?? NO_HISTORY, found);
  store(review.folder, "history", history);
  return history;
}
