// Opens a review for `start`, `check` and the hook: settles what it is about, and sets its worker going.

import { hashFiles } from "../../base/hash.ts";
import { Stop } from "../../base/stop.ts";
import { findBuildCommand } from "../../command/declared-command.ts";
import { PrivateRepository } from "../../git/private-repository.ts";
import { currentBranch, openRepository } from "../../git/repository.ts";
import { snapshotOf } from "../../git/snapshot.ts";
import { findSecrets } from "../../jobs/secrets.ts";
import type { FileDiff } from "../../model/change.ts";
import type { Outline, Repository, ReviewedFile, Started } from "../../model/review.ts";
import { wordNotes } from "../../render/notes.ts";
import { renderDryRun } from "../../render/start.ts";
import { sandboxOf } from "../../runs/surroundings.ts";
import { keepLog, keepSnapshot, lastReviewOf } from "../../store/cache.ts";
import { createFolder, openStarted, removeFolder } from "../../store/folder.ts";
import { store } from "../../store/state.ts";
import { startWorker } from "../../worker/await.ts";
import { closeReview } from "../../worker/close.ts";
import { BACKGROUND, enqueue, jobOf } from "../../worker/job.ts";
import type { Output } from "../step.ts";
import { AT_ROOT, type Request, resolveRequest, type StartOptions } from "./request.ts";
import { sweep } from "./sweep.ts";

/** A review that stops, in `use` too, leaves nothing behind. */
export async function withNewReview(
  asked: string | undefined,
  options: StartOptions,
  use: (review: Started, privateRepo: PrivateRepository, request: Request) => Promise<Output>,
): Promise<Output> {
  const repository = await openRepository(process.cwd());
  const folder = createFolder(repository.root);
  try {
    if (!options.dryRun) startWorker(folder);
    const privateRepo = new PrivateRepository(repository, folder);
    const [branch] = await Promise.all([currentBranch(repository.root), privateRepo.create(folder)]);
    const request = await resolveRequest(
      privateRepo,
      asked,
      options,
      options.hook ?? lastReviewOf(repository.root, branch),
    );
    if (options.dryRun) {
      removeFolder(folder);
      const notes = wordNotes(request.notes);
      return {
        json: { ...summaryOf(request), review: null, baseline: "skipped", notes },
        text: renderDryRun(request.target, request.files, request.command, notes),
      };
    }
    await sweep();
    if (!options.network) sandboxOf({ noNetwork: true });
    await findSecrets({ folder, repo: repository.root, env: options.env });
    for (const kind of BACKGROUND) enqueue(folder, jobOf(kind, {}));
    store(folder, "outline", outlineOf(repository, request, options, branch));
    const review = openStarted(folder);
    const { head, diff, committed } = request.target;
    // A review of a part, or of other commits, has not seen this branch as it is.
    const seesBranch = !options.hook && request.outside.length === 0 && (!committed || diff === head);
    const seen = seesBranch && (await snapshotOf(privateRepo, head, diff));
    const output = await use(review, privateRepo, request);
    if (seen) keepSnapshot(lastReviewOf(repository.root, branch), repository.root, seen);
    return output;
  } catch (error) {
    const stop = error instanceof Stop ? withLogKept(error, repository.root) : error;
    await closeReview(folder);
    throw stop;
  }
}

function outlineOf(repository: Repository, request: Request, options: StartOptions, branch: string): Outline {
  const { target, paths, files, outside, command } = request;
  const build = findBuildCommand(repository.root, options.hook ? AT_ROOT : files.map((file) => file.path));
  return {
    repository,
    target: target.name,
    base: target.base,
    commits: { parent: target.parent, diff: target.diff },
    committed: target.committed,
    heads: target.committed ? undefined : { parent: target.parentHead ?? target.head, diff: target.head },
    branch: !target.committed || target.diff === target.head ? branch : undefined,
    currentBranch: branch,
    paths,
    files: files.map(reviewed),
    outside,
    requestNotes: request.notes,
    test: { command: command.command, cwd: command.cwd, source: command.source },
    build: build && { shell: build.command, cwd: build.cwd },
    setup: options.setup,
    env: options.env,
    sharesServices: request.sharesServices,
    noSandbox: !options.sandbox,
    noNetwork: !options.network,
    suite: options.suite ? (options.wholeSuite ? "whole" : options.isCheck ? "related" : "auto") : undefined,
    isCheck: options.isCheck,
    noInstalls: Boolean(options.hook),
    replaySeconds: options.replaySeconds,
    remembers: options.cache,
    timeoutSeconds: options.timeout,
    allowRed: Boolean(options.allowRedBaseline),
    // What `--setup` installs is not known beforehand, so such a baseline is never reused.
    cache: options.cache && !options.setup,
    hashes: hashFiles(
      repository.root,
      files.map((file) => file.path),
    ),
  };
}

function reviewed({ hunks, ...file }: FileDiff): ReviewedFile {
  return {
    ...file,
    spans: hunks.map((hunk) => ({
      parent: [hunk.parentLine, hunk.removed.length],
      diff: [hunk.diffLine, hunk.added.length],
    })),
  };
}

export function summaryOf({ target, files, command }: Request): object {
  return {
    target: target.name,
    base: target.base,
    testCommand: command.command,
    testCommandSource: command.source,
    files: files.map((file) => file.path),
    changes: files.map(({ hunks, ...file }) => file),
  };
}

/** A start that fails leaves no review, but its message may point at a log. */
function withLogKept(stop: Stop, repo: string): Stop {
  const { log, hint } = stop.detail;
  if (typeof log !== "string") return stop;
  const kept = keepLog(log, repo);
  return new Stop(stop.kind, {
    ...stop.detail,
    log: kept,
    hint: hint.replace(log, () => kept ?? "not kept; no cache folder is writable"),
  });
}
