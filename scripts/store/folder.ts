// Makes, finds and removes review folders.

import { randomBytes } from "node:crypto";
import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { isInside, locate, realPath } from "../base/authority.ts";
import { makeFolder, remove } from "../base/files.ts";
import { badInput, noVerdict, type Stop } from "../base/stop.ts";
import { stepCommand } from "../base/text.ts";
import type { Side } from "../model/change.ts";
import { redRemedy } from "../model/red-baseline.ts";
import type { Review, Started } from "../model/review.ts";
import { FORMAT } from "../model/review.ts";
import { load, store } from "./state.ts";

const NAME = /^jit-review-[0-9a-f]{8}$/;
const MARKER = "review.json";
const OUTLINE = "outline.json";

export function createFolder(repo: string): string {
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
  return folder;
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
export function openStarted(path: string): Started {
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
  const outline = load(folder, "outline");
  const trees = Object.values(load(folder, "scope")?.trees ?? {});
  if (!outline || !trees.every((tree) => existsSync(tree.path) && isInside(folder, tree.path))) {
    throw badInput(
      "incomplete-review",
      "This review was interrupted while it started, or has lost files.",
      `Discard it and start again: ${stepCommand("discard", folder)}`,
    );
  }
  locate("review", folder);
  return { ...marker, ...outline, folder };
}

/** The whole review, once its trees are built. */
export function withTrees(started: Started): Review | undefined {
  const scope = load(started.folder, "scope");
  return scope && { ...started, ...scope };
}

/** Opens a review for a step that comes after `verify`. */
export function openReview(path: string): Review {
  const started = openStarted(path);
  const review = withTrees(started);
  if (!review) throw notVerified(started);
  return review;
}

export function notVerified(review: Started): Stop {
  return badInput(
    "not-verified",
    "This review has no verified plan yet.",
    redRemedy(load(review.folder, "baseline"), review) ??
      `Write its plan.yaml, then run ${stepCommand("verify", review.folder)}`,
  );
}

export function treeFolder({ folder, id }: Started, name: Side | "fix"): string {
  return join(folder, `jit-${name}-${id}`);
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
  remove(join(folder, OUTLINE));
}

export function lacksOutline(folder: string): boolean {
  return !existsSync(join(folder, OUTLINE));
}

/** The marker goes last, so that `discard` can finish after a kill half-way. */
export function removeFolder(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) if (name !== MARKER) remove(join(folder, name));
  remove(folder);
}
