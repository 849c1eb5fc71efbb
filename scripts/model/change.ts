// The shape of a diff, once it has been read from git.

export type Side = "parent" | "diff";
export const SIDES: readonly Side[] = ["parent", "diff"];

/** One run of changed lines, with no context. Line numbers start at 1. */
export interface Hunk {
  parentLine: number;
  removed: string[];
  diffLine: number;
  added: string[];
  /** The enclosing function as git sees it; may be empty. */
  context: string;
}

export interface ChangedFile {
  /** From the repository's root, with forward slashes. For a deleted file, its path on the parent. */
  path: string;
  /** The path on the parent, when the file was renamed. */
  oldPath?: string;
  status: "added" | "modified" | "deleted" | "renamed";
  added: number;
  removed: number;
  binary: boolean;
  /** A lockfile or generated file, which the size guard leaves aside. */
  generated: boolean;
  submodule: boolean;
}

export interface FileDiff extends ChangedFile {
  hunks: Hunk[];
}

/** A changed file's path on one side, or undefined when it does not exist there. */
export function pathOn(side: Side, file: ChangedFile): string | undefined {
  if (file.status === (side === "parent" ? "added" : "deleted")) return undefined;
  return side === "parent" ? (file.oldPath ?? file.path) : file.path;
}
