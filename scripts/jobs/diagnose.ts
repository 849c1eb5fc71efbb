// Finds out whether a red baseline is the fault of our tree, and mends that where a copy from the checkout will do.

import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { entryAt, pathsIn } from "../base/disk.ts";
import { readText } from "../base/read.ts";
import { clip } from "../base/text.ts";
import { isTestFile } from "../languages/file-roles.ts";
import type { Language } from "../languages/language.ts";
import { languageOf } from "../languages/list.ts";
import { isProse } from "../model/file-kinds.ts";
import { noteOn } from "../model/note.ts";
import type { Baseline, Obstacle, Review, SuiteRun } from "../model/review.ts";
import { sandboxOf } from "../runs/surroundings.ts";

/** The most that one path may hold, since it is copied anew for every run. */
const COPY_CAP = { files: 20_000, bytes: 1024 ** 3 };

type Diagnosed = SuiteRun & Pick<Baseline, "copied" | "obstacle">;

/** `runWith` runs the baseline again, with these paths copied from the user's checkout. */
export async function diagnose(
  review: Review,
  red: SuiteRun,
  runWith: (paths: string[]) => Promise<SuiteRun>,
): Promise<Diagnosed> {
  const log = readText(red.log) ?? "";
  const obstacle = obstacleIn(review, log);
  if (obstacle) return { ...red, status: "red", obstacle };

  const isNamed = (path: string): boolean => log.includes(posix.basename(path));
  const { outputs } = review.declared;
  const stale = outputs.filter((path) => mayAffect(review, path));
  const overCap = review.notes.flatMap((note) => (note.code === "inputs-too-large" ? note.paths : []));
  const absent = [...new Set([...outputs, ...overCap, ...(review.leftOut ?? []).filter(isNamed)])];
  const huge = absent.filter((path) => !isWithin(join(review.repo, path), { ...COPY_CAP }));
  const all = absent.filter((path) => !huge.includes(path));
  const safe = all.filter((path) => !stale.includes(path));
  let tried = 0;
  // Each set holds the one before, so that no more is copied than it takes.
  for (const paths of [safe.filter(isNamed), safe, all]) {
    if (paths.length === tried) continue;
    tried = paths.length;
    const again = await runWith(paths);
    if (again.status !== "green") continue;
    if (tried > safe.length) return { ...red, status: "red", obstacle: { code: "output-missing", names: stale } };
    const notes = again.notes.filter((note) => note.code !== "no-build");
    return { ...again, copied: paths, notes: [...notes, ...noteOn("left-out-copied", paths)] };
  }
  const misses = log.split("\n").filter((line) => /ENOENT|no such file/i.test(line));
  const names = huge.filter((path) => misses.some((line) => line.includes(path)));
  return names.length > 0 ? { ...red, status: "red", obstacle: { code: "input-too-large", names } } : red;
}

/** Uses up `room`, and stops looking once it is gone. */
function isWithin(path: string, room: typeof COPY_CAP): boolean {
  const stats = entryAt(path);
  if (stats?.isDirectory()) return pathsIn(path).every((each) => isWithin(each, room));
  room.bytes -= stats?.size ?? 0;
  return --room.files >= 0 && room.bytes >= 0;
}

/** An output is taken to be made from the folder that holds it, and from any code in a language that it contains. */
function mayAffect({ changed, repo }: Review, output: string): boolean {
  const owner = posix.dirname(output);
  const languages = new Set(
    globSync("**", { cwd: join(repo, output), deep: 3 }).flatMap((path) => languageOf(path) ?? []),
  );
  return changed
    .filter((path) => !isTestFile(path) && !isProse(path))
    .some((path) => owner === "." || path.startsWith(`${owner}/`) || languages.has(languageOf(path) as Language));
}

function obstacleIn(review: Review, log: string): Obstacle | undefined {
  const refused = log.split("\n").filter((line) => /EROFS|Read-only file system|Operation not permitted/i.test(line));
  if (refused.length > 0 && !review.noSandbox && sandboxOf(review)) {
    const ours = [review.repo, ...review.trees.parent.borrowed];
    const lines = refused.filter((line) => /EROFS|read-only/i.test(line) || ours.some((path) => line.includes(path)));
    if (lines.length > 0)
      return { code: "sandbox-in-the-way", names: lines.slice(0, 1).map((line) => clip(line.trim(), 300)) };
  }
  const submodules = review.notes.flatMap((note) =>
    note.code === "submodule-missing" && log.includes(note.path) ? note.path : [],
  );
  return submodules.length > 0 ? { code: "submodule-missing", names: [...new Set(submodules)] } : undefined;
}
