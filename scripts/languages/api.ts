// How a language tells what a published package no longer offers.

import type { Exit } from "../base/command.ts";
import type { RunContext } from "./runner.ts";

/** Something that a user of the package relied on. */
export interface Break {
  /** As the user writes it, such as `shop.price`. */
  name: string;
  message: string;
}

export interface Compared {
  breaks: Break[];
  /** The tool that is not installed, so that a part was not compared. */
  missing?: string;
  /** The run of a tool that failed. */
  failed?: Exit;
}

/** `folder` is a package's, and is absolute. */
export interface Api {
  manifests: string[];
  isPublished(folder: string): boolean;
  /** Whether a top-level declaration of this file may be part of what a package offers. */
  mayBePublic(declaration: string, file: { path: string; code: string }): boolean;
  /** Writes what the package offers into an empty folder. It runs none of the project's code. */
  describe(context: RunContext, folder: string, into: string): Promise<Omit<Compared, "breaks">>;
  /** Compares two folders that `describe` wrote. */
  compare(context: RunContext, folder: string, before: string, after: string): Promise<Compared>;
}

/** For what a manifest lists, such as commands. */
export function lost(before: string[], after: string[]): Break[] {
  return before.filter((name) => !after.includes(name)).map((name) => ({ name, message: "is gone" }));
}
