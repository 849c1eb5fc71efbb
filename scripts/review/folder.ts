// Makes, finds and removes review folders.

import { randomBytes } from "node:crypto";
import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { isInside, locate, realPath } from "../guard/authority.ts";
import { makeFolder, remove } from "../guard/files.ts";
import { stepCommand } from "../render/text.ts";
import { badInput, noVerdict, type Stop } from "../stop.ts";
import { FORMAT, load, type Marker, type Scope, store } from "./state.ts";

export interface Review extends Marker, Scope {
  folder: string;
}

const NAME = /^jit-review-[0-9a-f]{8}$/;
const MARKER = "review.json";

export function createFolder(repo: string): { folder: string; id: string } {
  const id = randomBytes(4).toString("hex");
  const folder = join(realPath(tmpdir()), `jit-review-${id}`);
  if (isInside(repo, folder)) {
    throw noVerdict(
      "temp-in-repository",
      `The temp folder ${tmpdir()} is inside the repository.`,
      "Set TMPDIR to a folder outside it.",
    );
  }
  locate("review", folder);
  makeFolder(folder, 0o700);
  try {
    store(folder, "review", { format: FORMAT, id, repo, created: new Date().toISOString() });
  } catch (error) {
    remove(folder);
    throw error;
  }
  return { folder, id };
}

export function hasReviewName(path: string): boolean {
  return NAME.test(basename(resolve(path)));
}

/** Whether this is a review of this user's, whole or not. A kill can leave one that is still, or already, empty. */
export function isReviewFolder(folder: string): boolean {
  const stat = hasReviewName(folder) ? lstatSync(folder, { throwIfNoEntry: false }) : undefined;
  if (!stat?.isDirectory() || (process.getuid && stat.uid !== process.getuid())) return false;
  const marker = load(folder, "review");
  if (marker) return basename(folder) === `jit-review-${marker.id}`;
  return readdirSync(folder).every((name) => name.startsWith(`${MARKER}.`));
}

export function notAReview(path: string): Stop {
  const state = existsSync(path)
    ? "is not a review folder"
    : "does not exist; the review was discarded or swept, or never was there";
  return badInput(
    "no-review",
    `${path} ${state}.`,
    `Give the path that start printed. To list the open reviews: ${stepCommand("status")}`,
  );
}

/** Opens a review that `start` finished, and lets this step write in it. */
export function openReview(path: string): Review {
  const folder = existsSync(path) ? realpathSync(path) : resolve(path);
  const marker = isReviewFolder(folder) && load(folder, "review");
  if (!marker) throw notAReview(path);
  if (marker.format > FORMAT) {
    throw badInput(
      "newer-format",
      `This review has format ${marker.format}, from a newer jit-review.`,
      "Update the skill, or discard the review and start again.",
    );
  }
  const scope = load(folder, "scope");
  if (!scope || !Object.values(scope.trees).every((tree) => existsSync(tree.path) && isInside(folder, tree.path))) {
    throw badInput(
      "incomplete-review",
      "This review was interrupted while it started, or has lost files.",
      `Discard it and start again: ${stepCommand("discard", folder)}`,
    );
  }
  locate("review", folder);
  return { ...marker, ...scope, folder };
}

export function listFolders(): string[] {
  const parent = realPath(tmpdir());
  const names = existsSync(parent) ? readdirSync(parent).filter((name) => NAME.test(name)) : [];
  return names
    .map((name) => join(parent, name))
    .filter((folder) => {
      try {
        return isReviewFolder(folder);
      } catch {
        // Another process removed it meanwhile.
        return false;
      }
    });
}

/** From here on only `discard` accepts the folder, and a waiting step starts no further worker. */
export function retire(folder: string): void {
  remove(join(folder, "scope.json"));
}

/** The marker goes last, so that `discard` can finish after a kill half-way. */
export function removeFolder(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) if (name !== MARKER) remove(join(folder, name));
  remove(folder);
}
