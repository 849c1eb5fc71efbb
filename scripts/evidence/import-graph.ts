// Which of the diff's files import which, read from git's objects.

import { posix } from "node:path";
import { listIds, readSources } from "../git/contents.ts";
import { PrivateRepository } from "../git/private-repository.ts";
import { isProductFile, looksGenerated } from "../languages/file-roles.ts";
import { indexBy, type Link, type Project } from "../languages/links.ts";
import { LANGUAGES, languageOf } from "../languages/list.ts";
import type { ChangedFile, Side } from "../model/change.ts";
import type { Started } from "../model/review.ts";

export interface ImportGraph extends Project {
  /** The diff's files. `paths` also has those that it removed, which may still be imported. */
  tracked: string[];
  imports: Map<string, Link[]>;
  importers: Map<string, string[]>;
}

export const familyOf = (path: string): string => languageOf(path)?.name ?? posix.extname(path);

/** How many leading folders two paths have in common. */
export function sharedFolders(one: string, other: string): number {
  const parts = other.split("/").slice(0, -1);
  return [...one.split("/").slice(0, -1), ""].findIndex((folder, index) => folder !== parts[index]);
}

let graph: Promise<ImportGraph> | undefined;

/** Read once, since a worker has one review. */
export function graphOf({ repository, folder, commits, files }: Started): Promise<ImportGraph> {
  graph ??= readImportGraph(new PrivateRepository(repository, folder), commits, files);
  return graph;
}

export async function readImportGraph(
  privateRepo: PrivateRepository,
  commits: Record<Side, string>,
  changed: ChangedFile[],
): Promise<ImportGraph> {
  const ids = await listIds(privateRepo, commits.diff);
  const tracked = [...ids.keys()];
  const paths = changed.flatMap((file) => (file.binary ? [] : file.path));
  const families = new Set(paths.map(familyOf));
  // Any language may import a data file.
  const hasData = paths.some((path) => isProductFile(path) && !languageOf(path));
  const languages = LANGUAGES.filter(({ name }) => hasData || families.has(name));
  const endings = new Set(paths.filter(isProductFile).map((path) => posix.extname(path) || path));
  const isWanted = (path: string): boolean =>
    endings.has(posix.extname(path) || path) ||
    languages.some(({ source, embeddedIn, files }) =>
      [source, embeddedIn, files.manifests, files.settings].some((each) => each?.test(path)),
    );
  // Only so much is read, so in a very large repository the nearest files come first.
  const near = paths.slice(0, 10);
  const wanted = tracked
    .filter((path) => isWanted(path) && !looksGenerated(path))
    .map((path) => ({ path, nearness: Math.max(0, ...near.map((each) => sharedFolders(each, path))) }))
    .sort((one, other) => other.nearness - one.nearness)
    .map(({ path }) => path);
  const read = await readSources(
    privateRepo,
    wanted.map((path) => ids.get(path) as string),
  );
  const texts = new Map(wanted.flatMap((path, at) => (read[at] === undefined ? [] : [[path, read[at]] as const])));
  return importGraph(tracked, texts, changed);
}

export function importGraph(tracked: string[], texts: Map<string, string>, changed: ChangedFile[]): ImportGraph {
  const project = { paths: new Set([...tracked, ...changed.map((file) => file.oldPath ?? file.path)]), texts };
  const imports = new Map<string, Link[]>();
  for (const { source, embeddedIn, links } of LANGUAGES) {
    const own = [...texts].filter(([path]) => source.test(path) || embeddedIn?.test(path));
    const linksOf = own.length > 0 ? links?.(project) : undefined;
    if (linksOf) for (const [path, code] of own) imports.set(path, linksOf(path, code));
  }
  const importers = indexBy(imports.keys(), (path) => [...new Set(imports.get(path)?.flatMap((link) => link.files))]);
  return { ...project, tracked, imports, importers };
}

/** Every file that loads one of these, with the number of imports in between. They themselves have 0. */
export function distancesFrom({ importers }: ImportGraph, paths: string[]): Map<string, number> {
  const distances = new Map(paths.map((path) => [path, 0]));
  for (const [path, distance] of distances) {
    for (const importer of importers.get(path) ?? [])
      if (!distances.has(importer)) distances.set(importer, distance + 1);
  }
  return distances;
}
