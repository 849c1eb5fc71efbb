// Compares what a package offers in a tree with what it offered on the parent.

import { join, posix } from "node:path";
import { makeFolder, remove } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import type { Api, Compared } from "../languages/api.ts";
import { LANGUAGES } from "../languages/list.ts";
import type { RunContext } from "../languages/runner.ts";
import type { Review } from "../model/review.ts";

export function apiOf(manifest: string): Api {
  return LANGUAGES.find(({ api }) => api?.manifests.includes(posix.basename(manifest)))?.api as Api;
}

const parentsFolder = ({ folder }: Review, manifest: string): string => join(folder, "api", hash(manifest));

/** The context must have the parent's code. */
export function describeParent(review: Review, context: RunContext, manifest: string): ReturnType<Api["describe"]> {
  const into = parentsFolder(review, manifest);
  remove(into);
  makeFolder(into);
  return apiOf(manifest).describe(context, join(context.tree, posix.dirname(manifest)), into);
}

export async function compareWithParent(review: Review, context: RunContext, manifest: string): Promise<Compared> {
  const [api, folder, now] = [apiOf(manifest), join(context.tree, posix.dirname(manifest)), context.scratch()];
  const described = await api.describe(context, folder, now);
  if (described.failed) return { ...described, breaks: [] };
  return { ...described, ...(await api.compare(context, folder, parentsFolder(review, manifest), now)) };
}
