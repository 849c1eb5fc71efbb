// Leads of kind `api`: what a published package offered on the parent, and no longer does.

import { join, posix } from "node:path";
import { entryAt } from "../base/disk.ts";
import { readText } from "../base/read.ts";
import { count } from "../base/text.ts";
import type { Break } from "../languages/api.ts";
import { isTestFile } from "../languages/file-roles.ts";
import { foldersAbove } from "../languages/links.ts";
import { LANGUAGES, languageOf } from "../languages/list.ts";
import { outlineOf } from "../languages/syntax/outline.ts";
import type { NewLead } from "../model/lead.ts";
import type { Review, ReviewedFile } from "../model/review.ts";
import { compareWithParent, describeParent } from "../runs/api.ts";
import { inTree } from "../runs/in-tree.ts";
import type { JobContext } from "../runs/job-context.ts";
import { addProvenLeads } from "../store/leads.ts";
import { asBuilt } from "../trees/reset.ts";

const MAX_LEADS = 10;
const LIMIT_MS = 120_000;
const VERSION = /^\s*"?version"?\s*[:=]\s*"[^"]*"/m;

export async function findBrokenInterfaces(job: JobContext): Promise<void> {
  const { review } = job;
  const { diff } = review.trees;
  const limitMs = (): number => (review.timeoutSeconds ?? 0) * 1000 || LIMIT_MS;
  for (const [manifest, files] of await touchedPackages(review)) {
    const { value: before } = await inTree(job, diff, { control: true, limitMs }, ({ context }) =>
      describeParent(review, context, manifest),
    );
    const { breaks, missing, failed } = before.failed
      ? { ...before, breaks: [] }
      : (await inTree(job, diff, { limitMs }, ({ context }) => compareWithParent(review, context, manifest))).value;
    if (missing) job.notes.push({ code: "api-tool-missing", manifest, tool: missing });
    if (failed) job.notes.push({ code: "api-tool-failed", manifest, log: failed.log });

    const distinct = breaks.filter(({ name }, at) => breaks.findIndex((each) => each.name === name) === at);
    const found = distinct.slice(0, MAX_LEADS).map((each) => leadOf(review, manifest, files, each));
    const last = distinct.length > MAX_LEADS && found.at(-1);
    if (last) last.summary += `, and ${count(distinct.length - MAX_LEADS, "more name")} of the package broke`;
    // No code ran, so a second run would show the same.
    addProvenLeads(review.folder, found, ({ cause, diff }) => `${cause} ${diff}`);
  }
}

/** By their manifests, the published packages in which the diff changes a manifest or a public declaration. */
async function touchedPackages({ files, trees }: Review): Promise<Map<string, ReviewedFile[]>> {
  const touched = new Map<string, ReviewedFile[]>();
  for (const file of files) {
    const path = file.oldPath ?? file.path;
    if (file.status === "added" || isTestFile(path)) continue;
    const own = LANGUAGES.find(({ api }) => api?.manifests.includes(posix.basename(path)));
    const api = (own ?? languageOf(path))?.api;
    const manifest = foldersAbove(path)
      .flatMap((folder) => api?.manifests.map((name) => posix.join(folder, name)) ?? [])
      .find((each) => entryAt(asBuilt(trees.parent, each)));
    if (!api || !manifest || !api.isPublished(join(trees.parent.path, posix.dirname(manifest)))) continue;
    const [code = "", now = ""] = [trees.parent, trees.diff].map((tree) => readText(asBuilt(tree, path)));
    if (own && code.replace(VERSION, "") === now.replace(VERSION, "")) continue;
    if (!own) {
      const kept = new Set(await outlineOf(path, now));
      const changed = (await outlineOf(path, code)).filter((each) => !kept.has(each));
      if (!changed.some((each) => api.mayBePublic(each, { path, code }))) continue;
    }
    touched.set(manifest, [...(touched.get(manifest) ?? []), file]);
  }
  return touched;
}

function leadOf(review: Review, manifest: string, files: ReviewedFile[], { name, message }: Break): NewLead {
  const check = { kind: "api", path: manifest, name } as const;
  const location = placeOf(review, files, name);
  const summary = `${name} no longer works as it did for users of the package`;
  return {
    kind: "api",
    location,
    locatedBy: "guess",
    cause: name,
    summary,
    parent: "is offered",
    diff: message,
    check,
  };
}

/** The first changed line with the name, or else the change that follows it most closely. */
function placeOf({ trees }: Review, files: ReviewedFile[], name: string): string {
  const word = name.match(/\w+/g)?.at(-1) ?? "";
  const names = new RegExp(`\\b${word}\\b`);
  const isNamed = ({ path }: ReviewedFile): number => Number(name.split(/\W/).includes(posix.parse(path).name));
  const hunks = files
    .toSorted((one, other) => isNamed(other) - isNamed(one))
    .flatMap((file) => {
      const lines = readText(asBuilt(trees.parent, file.oldPath ?? file.path))?.split("\n") ?? [];
      return file.spans.map((span) => {
        const [from, length] = span.parent;
        const inside = lines.slice(from - 1, from - 1 + length).findIndex((line) => names.test(line));
        if (inside >= 0)
          return { file, line: span.diff[0] + Math.max(0, Math.min(inside, span.diff[1] - 1)), distance: 0 };
        const last = lines.slice(0, from).findLastIndex((line) => names.test(line));
        const elsewhere = Number.MAX_SAFE_INTEGER - Number(names.test(file.path));
        return { file, line: span.diff[0], distance: last < 0 ? elsewhere : from - last };
      });
    });
  const [{ file, line } = { file: files[0] as ReviewedFile, line: 1 }] = hunks.sort(
    (one, other) => one.distance - other.distance,
  );
  return `${file.path}:${Math.max(1, line)}`;
}
