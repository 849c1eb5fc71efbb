// Makes, finds and removes review folders.

import { randomBytes, randomInt } from "node:crypto";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Place } from "../base/authority.ts";
import { isInside, locate, realPath } from "../base/authority.ts";
import { entryAt } from "../base/disk.ts";
import { makeFolder, remove } from "../base/files.ts";
import { alsoMask } from "../base/secrets.ts";
import { badInput, noVerdict, type Stop } from "../base/stop.ts";
import { stepCommand } from "../base/text.ts";
import { redRemedy } from "../model/red-baseline.ts";
import type { Marker, Review, Started, Tree } from "../model/review.ts";
import { FORMAT } from "../model/review.ts";
import { migrate } from "./migrate.ts";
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
  // Runners match their ignore patterns against a test's whole path, so the trees' folder has no word in its name.
  const space = String(randomInt(1e9, 1e10));
  try {
    store(folder, "review", { format: FORMAT, id, repo, created: new Date().toISOString(), space });
    locateSpace(folder, "review");
    makeFolder(join(dirname(folder), space), 0o700);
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
  if (!hasReviewName(folder) || !isOwnFolder(folder)) return false;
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
  const space = spaceOf(folder, marker);
  const trees = Object.values(load(folder, "scope")?.trees ?? {});
  if (!outline || !isOwnFolder(space) || !trees.every((tree) => existsSync(tree.path) && isInside(space, tree.path))) {
    throw badInput(
      "incomplete-review",
      "This review was interrupted while it started, or has lost files.",
      `Discard it and start again: ${stepCommand("discard", folder)}`,
    );
  }
  locate("review", folder);
  locate("review", space);
  if (marker.format < FORMAT) migrate(folder, marker);
  alsoMask(load(folder, "secrets") ?? []);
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

/** The folder that holds a review's trees and its runs' temp folders. */
export function spaceOf(folder: string, { space = "" }: Partial<Marker> = load(folder, "review") ?? {}): string {
  return /^\d+$/.test(space) ? join(dirname(folder), space) : folder;
}

export function locateSpace(folder: string, place: Place): void {
  locate(place, spaceOf(folder));
}

function isOwnFolder(path: string): boolean {
  const stats = entryAt(path);
  return Boolean(stats?.isDirectory()) && (!process.getuid || stats?.uid === process.getuid());
}

const TREES = ["parent", "diff", "fix", "spare-parent", "spare-diff"] as const;
export type TreeName = (typeof TREES)[number];

/** Every tree has the name of the user's folder, and a path of the same length. */
export function placeOf(review: Started, name: TreeName): Pick<Tree, "path" | "store"> {
  const number = String(TREES.indexOf(name) + 1);
  return {
    path: join(spaceOf(review.folder, review), number, basename(review.repo) || number),
    store: join(review.folder, "stores", name),
  };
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
  const space = spaceOf(folder);
  if (space !== folder && isOwnFolder(space)) remove(space);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) if (name !== MARKER) remove(join(folder, name));
  remove(folder);
}
