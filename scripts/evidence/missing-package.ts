// Tells which failures only say that a third-party package is not installed.

import { PrivateRepository } from "../git/private-repository.ts";
import { missingPackage } from "../languages/missing-package.ts";
import type { Failure } from "../model/outcome.ts";
import type { Review } from "../model/review.ts";
import type { MissingPackage } from "../model/verdict.ts";
import { ownModules } from "../trees/own-modules.ts";

/** Listing the project's modules costs a little, so it is done only when some import has failed. */
export async function missingPackageAmong(review: Review, failures: Failure[]): Promise<MissingPackage> {
  if (!failures.some((failure) => missingPackage(failure, () => false))) return () => undefined;
  const isOwn = await ownModules(new PrivateRepository(review.repository, review.folder), Object.values(review.trees));
  return (failure) => missingPackage(failure, isOwn);
}
