// Tells a missing third-party package, which says nothing about the diff, from a missing module of the project's own.

import type { Failure } from "../model/outcome.ts";
import { partsOf } from "./list.ts";

/** A path, or an alias for one. */
const LOCAL = /^([./~#$]|@\/|[A-Za-z]:|file:|node:)/;

/** `isOwn` says whether the project has a package, module or source root of that name on either side. */
export function missingPackage(failure: Failure, isOwn: (specifier: string) => boolean): string | undefined {
  if (failure.kind === "timeout") return undefined;
  for (const { notFound } of partsOf("imports")) {
    const specifier = notFound
      .exec(failure.message)
      ?.slice(1)
      .find((group) => group !== undefined);
    if (specifier === "") return "a dependency";
    if (specifier !== undefined) return LOCAL.test(specifier) || isOwn(specifier) ? undefined : specifier;
  }
  return undefined;
}
