// Stage 10, for tests worth keeping: the only step that writes to the user's repository, and only under --yes.

import { isAbsolute, join, posix, relative } from "node:path";
import { locate, realPath } from "../base/authority.ts";
import { isFolder } from "../base/disk.ts";
import { writeFile } from "../base/files.ts";
import { badInput, Stop } from "../base/stop.ts";
import { clip, oneLine, shellLine, stepCommand } from "../base/text.ts";
import { placeOfCase } from "../evidence/case-place.ts";
import { git } from "../git/git.ts";
import { requireRepository } from "../git/repository.ts";
import { type MovedTest, type Tried, wouldLeak } from "../jobs/try-save.ts";
import { fileOf } from "../model/check.ts";
import { NO_HISTORY } from "../model/history.ts";
import type { TestFile } from "../model/plan.ts";
import type { Review } from "../model/review.ts";
import { isEvidence } from "../model/verdict.ts";
import { rememberSaved } from "../store/cache.ts";
import { openReview } from "../store/folder.ts";
import { testNamed, verifiedTests } from "../store/verified.ts";
import { newFileProblem } from "../trees/paths.ts";
import { deadlineOf } from "../worker/await.ts";
import { ask, awaitProofs } from "./ask.ts";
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
  await awaitProofs(review, deadlineOf(options));
  const chosen = choose(review, names, Boolean(options.all));
  const placed = chosen.map((test) => ({
    ...test,
    path: test.path && destination(review, test, chosen.length > 1 || Boolean(options.all), options.to),
  }));
  for (const [index, file] of placed.entries()) {
    if (!file.path) continue;
    const shared =
      placed.findIndex((other) => other.path === file.path) < index && `two tests would go to ${file.path}`;
    const problem = shared || newFileProblem(review.repo, file.path);
    if (problem)
      throw badInput(
        "bad-destination",
        `${file.name} cannot be saved: ${problem}.`,
        "Nothing was written. Give another place with --to.",
      );
  }
  const moved = placed.filter(({ path, isUntried }, index) => path && (isUntried || path !== chosen[index]?.path));
  const tried = moved.length > 0 ? await ask(review.folder, "try-save", moved, deadlineOf(options)) : [];
  const files: MovedTest[] = [];
  const refusals: Stop[] = [];
  for (const file of placed) {
    const problem = file.should ? "neither side gives the right result" : "none can be written for this lead";
    const result = tried[moved.indexOf(file)] ?? (file.path ? file : { problem });
    if ("code" in result && !wouldLeak(file)) files.push({ ...file, code: result.code });
    else {
      const refusal = refusalOf(file, result);
      if (names.includes(file.name) || refusal.detail.code === "does-not-load") throw refusal;
      refusals.push(refusal);
    }
  }
  if (files.length === 0 && refusals[0]) throw refusals[0];
  const leftOut = refusals.map(({ detail }) => `${detail.message} ${detail.hint.replace(NOTHING, "")}`);

  const listed = files.map(({ name, path: to }) => ({ name, path: to }));
  const lines = listed.map((file) => `  ${file.name} → ${file.path}`).concat(leftOut);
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
      json: { saved: [], proposed: listed, leftOut },
      text: ["Nothing is written yet. These would be:", ...lines, `Next: once the user confirms, ${again}`].join("\n"),
    };
  }

  for (const file of files) {
    locate("saved-test", join(review.repo, file.path));
    writeFile(join(review.repo, file.path), file.code, { exclusive: true });
  }
  const warning = await stage(review, files);
  rememberSaved(
    review.repo,
    files.map((file) => relative(review.repo, realPath(join(review.repo, file.path)))),
  );
  const saved = listed.map((file) => ({ ...file, staged: !warning }));
  return {
    json: { saved, warning, leftOut },
    text: [warning ? "Saved:" : "Saved and staged:", ...lines, ...(warning ? [warning] : []), discard].join("\n"),
  };
}

const NOTHING = "Nothing was written. ";

function refusalOf({ name, path, isUntried, should }: MovedTest, result: Tried): Stop {
  if ("code" in result || result.isSecret)
    return badInput(
      "holds-secret",
      `${name} cannot be saved: the test would hold a secret from your environment or an ignored file.`,
      `${NOTHING}Give its risk a \`test\` that leaves that value out, and verify again.`,
    );
  if (!isUntried)
    return badInput(
      "does-not-load",
      `${name} does not work at ${path}: ${result.problem}`,
      `${NOTHING}Change its path and imports in plan.yaml and verify again, or save it where it is.`,
    );
  return new Stop("needsDecision", {
    code: "test-needed",
    message: `${name} could not be made a test of the project's framework: ${clip(oneLine(result.problem), 300)}.`,
    hint: `${NOTHING}In the plan, replace \`lead: ${name}\` with a \`test\` that asserts ${should ? `the right result (${oneLine(should)}), a \`promise\` and a \`fix\`` : "what the parent gives"}. Then verify and save that.`,
  });
}

/** One with no path cannot be written. */
function choose(review: Review, names: string[], all: boolean): MovedTest[] {
  const tests = verifiedTests(review);
  const open = all ? findingsOf(review, tests, NO_HISTORY).filter((finding) => finding.judgement !== "intended") : [];
  // The project has its own tests already, and a time measured here would not hold elsewhere.
  const unsaved = open
    .flatMap((finding) => finding.tests)
    .filter((name) => ["test", "case"].includes(testNamed(tests, name).check.kind));
  return [...new Set([...unsaved, ...names])].map((name) => {
    const test = testNamed(tests, name);
    const { check, lead } = test;
    if (check.kind === "api" || check.kind === "timing")
      throw badInput(
        "not-savable",
        `${name} is a comparison of the two sides, and no test.`,
        "To keep it, give its risk a `test` in place of the lead, and verify again.",
      );
    if (test.should) return { name, path: "", code: "", isUntried: true, should: test.should };
    const place = lead?.test ? undefined : placeOfCase(review, lead);
    const unwritten = check.kind === "case" ? { path: place?.path ?? "", code: "" } : undefined;
    const file = check.kind === "test" ? check : (lead?.test ?? unwritten);
    const from: MovedTest["from"] = place && check.kind === "case" ? [check, place] : undefined;
    if (!file)
      throw badInput(
        "not-savable",
        `${name} is one of the project's own tests.`,
        `There is nothing to save: git has ${fileOf(check) || "them"}.`,
      );
    const onDiffWith = test.promise && ((test.result.fix && test.fix) ?? []);
    if (isEvidence(test.result))
      return { name, path: file.path, code: file.code, onDiffWith, from, isUntried: check.kind === "case" };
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
