// Tells a missing third-party package, which says nothing about the diff, from a missing module of the project's own.

import type { Failure } from "../model/outcome.ts";

const NOT_FOUND = [
  /(?:Cannot find (?:module|package)|Failed to resolve import|Could not resolve|Could not find (?:npm )?package|Failed to load url):? ['"]?([^'"\s]+)/,
  /No module named '?([\w.]+)/,
  /(?:no required module provides package|missing go\.sum entry for module providing package|cannot find module providing package) ([^\s;:]+)/,
  /no matching package named `([\w-]+)`/,
  /failed to download `([\w-]+)/,
  /Could not resolve (?:dependencies for project|all (?:files|dependencies) for configuration) ()/,
];

/** A path, or an alias for one. */
const LOCAL = /^([./~#$]|@\/|[A-Za-z]:|file:|node:)/;

/** `isOwn` says whether the project has a package, module or source root of that name on either side. */
export function missingPackage(failure: Failure, isOwn: (specifier: string) => boolean): string | undefined {
  if (failure.kind === "timeout") return undefined;
  for (const pattern of NOT_FOUND) {
    const specifier = pattern.exec(failure.message)?.[1];
    if (specifier === "") return "a dependency";
    if (specifier !== undefined) return LOCAL.test(specifier) || isOwn(specifier) ? undefined : specifier;
  }
  return undefined;
}
