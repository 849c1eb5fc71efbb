// Turns the arguments of `start` into a diff and a test command, or stops with what has to be decided.

import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { isInside, realPath } from "../../base/authority.ts";
import type { Env } from "../../base/command.ts";
import { findSandbox, sandboxAdvice } from "../../base/sandbox.ts";
import { badInput, Stop } from "../../base/stop.ts";
import { chooseCommand } from "../../command/choose-command.ts";
import type { Candidate } from "../../command/declared-command.ts";
import { readImportGraph } from "../../evidence/import-graph.ts";
import { suggestCommands } from "../../evidence/suggestions.ts";
import { readChanges } from "../../git/diff.ts";
import { hiddenEdits } from "../../git/hidden-edits.ts";
import { fetchMissing } from "../../git/partial-clone.ts";
import type { PrivateRepository } from "../../git/private-repository.ts";
import { namesPullRequest } from "../../git/pull-request.ts";
import { resolveTarget, type Target } from "../../git/target.ts";
import { looksGenerated } from "../../languages/file-roles.ts";
import type { FileDiff } from "../../model/change.ts";
import { type Note, noteOn } from "../../model/note.ts";
import { wordNotes } from "../../render/notes.ts";
import { keptSnapshot, savedTests } from "../../store/cache.ts";
import type { Waiting } from "../step.ts";
import { guardDatabase } from "./shared-database.ts";
import { guardSize } from "./size-guard.ts";

export interface StartOptions extends Waiting {
  base?: string;
  request?: string;
  path?: string[];
  testCommand?: string;
  setup?: string;
  confirmLarge?: boolean;
  allowRedBaseline?: boolean;
  timeout?: number;
  cache: boolean;
  dryRun?: boolean;
  env?: Env;
  sandbox: boolean;
  network: boolean;
  sharedServices?: boolean;
  suite: boolean;
  wholeSuite?: boolean;
  replaySeconds: number;
  isCheck?: boolean;
  /** For the hook: the key of its session's snapshot. It runs what the root declares, and nothing else. */
  hook?: string;
}

/** Stands for a change at the repository's root, when a command is looked up. */
export const AT_ROOT: string[] = ["any"];

/** What was asked for, resolved. */
export interface Request {
  target: Target;
  paths: string[];
  files: FileDiff[];
  outside: string[];
  command: Candidate;
  notes: Note[];
  sharesServices: boolean;
}

export async function resolveRequest(
  privateRepo: PrivateRepository,
  asked: string | undefined,
  options: StartOptions,
  snapshotKey: string,
): Promise<Request> {
  const { root } = privateRepo.repository;
  const paths = (options.path ?? []).map((path) => fromRoot(root, path));
  if (asked && namesPullRequest(asked) && options.sandbox && !options.dryRun && !findSandbox()) {
    throw new Stop("needsDecision", {
      code: "no-sandbox",
      message: `${asked} is someone else's code, and no sandbox works on this machine, so it would run with all of the user's rights.`,
      hint: `Nothing was fetched or run. Ask the user whether they trust it, and only then run start again with --no-sandbox. ${sandboxAdvice()}`,
      choices: ["--no-sandbox"],
    });
  }
  const target = await resolveTarget(
    privateRepo,
    asked,
    paths,
    options.base,
    () => keptSnapshot(snapshotKey),
    savedTests(root),
  );
  await fetchMissing(privateRepo, target);
  const [{ files, outside }, notes] = await Promise.all([
    readChanges(privateRepo, target, paths),
    notesOn(privateRepo, target),
  ]);
  for (const file of files) file.generated ||= looksGenerated(file.path);
  if (files.length === 0) {
    const under = paths.length ? ` under ${paths.join(", ")}` : "";
    const what = asked === undefined ? "There are no staged or unstaged changes" : `${target.name} has no changes`;
    const hint = outside.length
      ? `Give a --path that holds a changed file, such as ${outside[0]}.`
      : "Name another target: staged, unstaged, working, branch, a commit such as HEAD, or a range such as main..HEAD.";
    throw badInput(
      "empty-diff",
      `${what}${under}, so there is nothing to review.`,
      [...wordNotes(notes), hint].join(" "),
    );
  }
  const command = chooseCommand(
    root,
    options.hook ? AT_ROOT : files.map((file) => file.path),
    options.testCommand,
    suggestCommands,
  );
  if (!options.confirmLarge) await guardSize(files, () => readImportGraph(privateRepo, target, files));
  const run = { changed: [...files.map((file) => file.path), ...outside], test: command, env: options.env ?? {} };
  const database = await guardDatabase(privateRepo, target.diff, run, Boolean(options.sharedServices));
  return {
    target,
    paths,
    files,
    outside,
    command,
    notes: [...notes, ...database.notes],
    sharesServices: database.isShared,
  };
}

/** Says where the diff may not be what the user has in mind. */
async function notesOn(privateRepo: PrivateRepository, { name, committed, askedFrom }: Target): Promise<Note[]> {
  const { marked = [], submodules = [] } = committed ? {} : await hiddenEdits(privateRepo);
  return [
    ...(askedFrom ? [{ code: "last-commit-only", name, branch: askedFrom } as const] : []),
    ...noteOn("edits-hidden", marked),
    ...noteOn("submodule-dirty", submodules),
  ];
}

/** As in git, a path is taken from the current folder. One that exists only from the root, as offered splits do, is too. */
function fromRoot(root: string, path: string): string {
  const here = resolve(realPath(process.cwd()), path);
  const full = existsSync(here) ? here : resolve(root, path);
  const inside = isInside(root, full) ? full : realPath(full);
  if (!isInside(root, inside))
    throw badInput("path-outside", `--path ${path} is outside the repository.`, `Give a path inside ${root}.`);
  return relative(root, inside).replaceAll("\\", "/");
}
