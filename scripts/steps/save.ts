// Stage 10, for tests worth keeping: the only step that writes to the user's repository, and only under --yes.

import { isAbsolute, join, posix, relative } from "node:path";
import { locate, realPath } from "../base/authority.ts";
import { isFolder } from "../base/disk.ts";
import { writeFile } from "../base/files.ts";
import { badInput } from "../base/stop.ts";
import { oneLine, shellLine, stepCommand } from "../base/text.ts";
import { git } from "../git/git.ts";
import { requireRepository } from "../git/repository.ts";
import { NO_HISTORY } from "../model/history.ts";
import type { TestFile } from "../model/plan.ts";
import type { Review } from "../model/review.ts";
import { isEvidence } from "../model/verdict.ts";
import { openReview } from "../store/folder.ts";
import { requireResults, testNamed, type VerifiedTest, verifiedTests } from "../store/verified.ts";
import { newFileProblem } from "../trees/paths.ts";
import { awaitJob, deadlineOf } from "../worker/await.ts";
import type { Lab } from "../worker/lab.ts";
import { findingsOf } from "./report/findings.ts";
import type { Output, Waiting } from "./step.ts";

interface SaveOptions extends Waiting {
  all?: boolean;
  to?: string;
  yes?: boolean;
}

export async function save(path: string, names: string[], options: SaveOptions): Promise<Output> {
  const review = openReview(path);
  if (names.length === 0 && !options.all)
    throw badInput("usage", "save needs to know which tests.", "Give their names, or --all.");
  requireRepository(review.repo);
  const chosen = choose(review, names, Boolean(options.all));
  const files = chosen.map((test) => ({
    name: test.name,
    code: test.code,
    path: destination(review, test, chosen.length > 1 || Boolean(options.all), options.to),
  }));
  for (const [index, file] of files.entries()) {
    const shared = files.findIndex((other) => other.path === file.path) < index && `two tests would go to ${file.path}`;
    const problem = shared || newFileProblem(review.repo, file.path);
    if (problem)
      throw badInput(
        "bad-destination",
        `${file.name} cannot be saved: ${problem}.`,
        "Nothing was written. Give another place with --to.",
      );
  }
  const moved = files.filter((file, index) => file.path !== chosen[index]?.path);
  if (moved.length > 0) await awaitJob(review.folder, "try-save", moved, deadlineOf(options));

  const listed = files.map(({ name, path: to }) => ({ name, path: to }));
  const lines = listed.map((file) => `  ${file.name} → ${file.path}`);
  const discard = `Next: ${stepCommand("discard", review.folder)}`;
  if (files.length === 0)
    return {
      json: { saved: [], proposed: [] },
      text: `No catching test is open, so --all saves nothing. Others are saved by name.\n${discard}`,
    };
  if (!options.yes) {
    const again = stepCommand(
      "save",
      review.folder,
      ...names,
      ...(options.all ? ["--all"] : []),
      ...(options.to ? ["--to", options.to] : []),
      "--yes",
    );
    return {
      json: { saved: [], proposed: listed },
      text: ["Nothing is written yet. These would be:", ...lines, `Next: once the user confirms, ${again}`].join("\n"),
    };
  }

  for (const file of files) {
    locate("saved-test", join(review.repo, file.path));
    writeFile(join(review.repo, file.path), file.code, { exclusive: true });
  }
  const warning = await stage(review, files);
  const saved = listed.map((file) => ({ ...file, staged: !warning }));
  return {
    json: { saved, warning },
    text: [warning ? "Saved:" : "Saved and staged:", ...lines, ...(warning ? [warning] : []), discard].join("\n"),
  };
}

function choose(review: Review, names: string[], all: boolean): VerifiedTest[] {
  const tests = verifiedTests(requireResults(review));
  const open = all ? findingsOf(review, tests, NO_HISTORY).filter((finding) => finding.judgement !== "intended") : [];
  return [...new Set([...open.flatMap((finding) => finding.tests), ...names])].map((name) => {
    const test = testNamed(tests, name);
    if (isEvidence(test.result)) return test;
    throw badInput(
      "not-savable",
      `${name} is ${test.result.verdict}: ${test.result.reason}.`,
      "Mend it in plan.yaml and verify again, or save another test.",
    );
  });
}

function destination({ repo }: Review, test: TestFile, several: boolean, to: string | undefined): string {
  if (to === undefined) return test.path;
  const given = posix.normalize((isAbsolute(to) ? relative(repo, realPath(to)) : to).replaceAll("\\", "/"));
  const namesFolder = /[\\/]$/.test(to) || several || !posix.extname(given) || isFolder(join(repo, given));
  return namesFolder ? posix.join(given, posix.basename(test.path)) : given;
}

/** Returns a warning when the files could not be staged, as where `.git` is read-only. */
async function stage({ repo }: Review, files: TestFile[]): Promise<string | undefined> {
  const paths = files.map((file) => relative(repo, realPath(join(repo, file.path))));
  try {
    await git(repo, ["add", "--sparse", "--", ...paths], { as: "git-stage", env: { GIT_LITERAL_PATHSPECS: "1" } });
    return undefined;
  } catch (error) {
    return `Written, but save could not stage it (${oneLine((error as Error).message)}). To stage it yourself: ${shellLine(["git", "add", "--", ...paths])}`;
  }
}

/** A test's imports are relative to its place, so at a new one it has to pass on the parent again. */
export async function trySaveJob(lab: Lab, files: TestFile[]): Promise<true> {
  const tree = lab.review.trees.parent;
  const refuse = (file: TestFile, why: string): Error =>
    badInput(
      "does-not-load",
      `${file.name} does not work at ${file.path}: ${why}`,
      "Nothing was written. Change its path and imports in plan.yaml and verify again, or save it where it is.",
    );
  for (const file of files) {
    const problem = newFileProblem(tree.path, file.path);
    if (problem) throw refuse(file, `on the parent, ${problem}`);
  }
  const ran = await lab.stage("try save", () => lab.run(tree, files));
  for (const file of files) {
    const outcome = ran.get(file.name)?.outcome;
    if (outcome?.status === "passed") continue;
    throw refuse(
      file,
      outcome?.status === "failed"
        ? outcome.failure.message
        : outcome?.status === "absent"
          ? outcome.reason
          : "it is skipped",
    );
  }
  return true;
}
