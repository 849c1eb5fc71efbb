// The words for each note.

import { count, listed } from "../base/text.ts";
import type { Note, NoteFields, NoteOf } from "../model/note.ts";

const WORDS: { [Code in keyof NoteFields]: (note: NoteOf<Code>) => string } = {
  "submodule-missing": ({ path, commit }) =>
    `Submodule ${path} at ${commit.slice(0, 12)} is not in this clone, so it is empty. git submodule update --init fetches it.`,
  "files-filtered": ({ paths }) =>
    `These files go through a git filter, such as LFS, and are in their stored form on one side: ${listed(paths)}.`,
  "inputs-too-large": ({ paths }) =>
    `Ignored files over the size cap are left out of the trees, unless the baseline needs them: ${listed(paths)}.`,
  "inputs-unreadable": ({ paths }) =>
    `Ignored files that could not be copied are missing from the trees: ${listed(paths)}.`,
  "database-shared": ({ migration, names }) =>
    `The diff has a migration (${migration}), and both sides use one database (${listed(names)}).`,
  "native-code-shared": ({ paths }) =>
    `Both sides use the native code last built in your checkout, unless the test command rebuilds it: ${listed(paths)}.`,
  "neighbour-unreachable": ({ paths }) => `The path dependency ${listed(paths)} cannot be reached from the trees.`,
  "packages-linked": ({ paths }) =>
    `The installed packages are too large to copy whole, so the trees read some of yours, which only the sandbox keeps from being written: ${listed(paths, 3)}.`,
  "dependencies-changed": ({ paths }) =>
    `The diff may change dependencies (${listed(paths, 3)}), but both sides ran on the installed dependencies. A review started with --setup CMD installs each side's own.`,
  "outside-path": ({ paths }) =>
    `--path left ${count(paths.length, "changed file")} out of the review; the diff tree still holds those changes.`,
  "last-commit-only": ({ name, branch }) =>
    `This is only the last commit of ${name}, not the work on ${branch}. For that, run start branch.`,
  "edits-hidden": ({ paths }) =>
    `Git hides the edits in ${listed(paths)} (assume-unchanged or skip-worktree), so they are not reviewed.`,
  "submodule-dirty": ({ paths }) => `The uncommitted changes in submodule ${listed(paths)} are not reviewed.`,
  "leads-failed": ({ message }) =>
    `The search for leads ended early, so the project's own tests may not all have run on the diff: ${message}`,
  "rebuild-failed": ({ paths, message }) => `${listed(paths)} could not be rebuilt. ${message}`,
  "no-build": ({ paths }) => `No declared build command or build script remakes the ignored ${listed(paths)}.`,
  "left-out-copied": ({ paths }) =>
    `The suite needs ${listed(paths)}, which git does not track and the diff cannot affect, so both sides use a copy from your checkout.`,
  "install-left-out": () =>
    "The test command's install step was left out: both sides ran on the dependencies already installed.",
  "no-tests-yet": () => "The project has no tests yet, so the baseline shows only that the runner starts.",
  "baseline-retried": ({ names }) =>
    `The baseline failed once and passed on a retry${names.length ? `: ${listed(names, 5, "; ")}` : ""}.`,
  "baseline-red": ({ names, log }) =>
    `The parent's baseline is red, and the review went on under --allow-red-baseline. Failing there: ${listed(names, 10, "; ") || `see ${log}`}.`,
  fallback: ({ isWhole }) =>
    `The test command's runner is not one that jit-review knows, so each test ran ${isWhole ? "with the whole suite" : "alone"} and was judged by exit code, ` +
    "after proof that the command picks it up. A skipped or empty test, or one that exits early with 0, looks like a pass.",
  "suite-not-run": ({ ran, baselineMs }) =>
    `Of the project's own tests, ${ran.length > 0 ? `only ${count(ran.length, "related file")} (${listed(ran, 3)})` : "none"} ran on the diff, since the whole suite takes ${Math.round(baselineMs / 1000)} s. start --whole-suite runs the rest.`,
  "fallback-slow": ({ baselineMs }) =>
    `The runner is unknown, so each test takes 8 to 16 runs of the test command. If that cannot run one file alone, expect about ${Math.ceil((baselineMs * 12) / 1000)} s a test.`,
  "suite-red-after-fix": ({ message }) => `The project's suite fails on the working tree: ${message}`,
  "out-of-time": ({ seconds, left }) =>
    `The ${seconds} s ran out. Left out: ${left}, and all after it. --seconds gives more.`,
  "replay-cut-short": () => "Replay ran out of time, and --replay-seconds gives it more.",
  "suite-off": () => "The project's own tests did not run on the diff: --no-suite was given.",
  "api-tool-missing": ({ manifest, tool }) =>
    `The diff may change what the package of ${manifest} offers, but its signatures were not compared: that needs ${tool}.`,
  "api-tool-failed": ({ manifest, log }) =>
    `The diff may change what the package of ${manifest} offers, but the tool that compares its signatures failed; see ${log}.`,
  withdrawn: ({ name, reason }) => `${name} was shown before its proof, and is withdrawn: ${reason}.`,
  text: ({ text }) => text,
  "files-changed": ({ paths }) =>
    `Warning: files in your repository changed during the review: ${listed(paths)}. The verdicts are about the diff as it was. With no sandbox in force, it is not known what wrote them.`,
  "no-control": () =>
    "--setup failed when it was repeated for the control run, so a catch may come from the tree's place and not from its code.",
  disturbed: ({ names }) =>
    `${count(names.length, "test")} changed beside other tests or the other side, so runs alone gave the verdict (${listed(names, 15)}). The cause is shared state: a global, a port or a database.`,
  "possible-race": ({ name }) => `${name} is steady on the parent and flips only on the diff. It may be a new race.`,
  "mutants-skipped": ({ count: skipped, slowTestMs, limitSeconds }) => {
    const why = slowTestMs
      ? `a warm run of one test took ${(slowTestMs / 1000).toFixed(1)} s, over the limit of ${limitSeconds} s`
      : "--no-mutants was given";
    return `${skipped > 0 ? count(skipped, "mutant") : "Mutants"} skipped, and tests that passed on both sides were not rerun: ${why}.`;
  },
  "mutants-pending": () =>
    "The mutants and the search for causes have not finished, and need no wait: they change no verdict of a catch.",
  "leads-pending": () =>
    "A bug is proven, so this did not wait for the end of the search for leads, which cannot change the answer.",
  "probe-warning": ({ file, warning }) => `Probe ${file}: ${warning}`,
  "no-intent": () => "Self-check: the plan states no intent.",
  "no-mutant": () => "Self-check: the plan has no mutant, although the diff is not a pure deletion.",
  "no-risk-in-diff": () => "Self-check: no risk is located in a changed file.",
  "plan-edited": () => "Self-check: plan.yaml was edited after verify, and this report shows the earlier plan.",
  "log-missing": ({ names }) => `Self-check: a run's log is missing for ${listed(names, 10)}.`,
  "edited-since-start": ({ paths }) =>
    `Self-check: ${count(paths.length, "reviewed file")} changed in the working tree after start (${listed(paths, 10)}); the verdicts are about the diff as it was.`,
  "tests-in-repository": ({ paths }) =>
    `Self-check: these test paths now exist in the repository, as they should only after save: ${listed(paths, 10)}.`,
};

/** One sentence a note, each once. */
export function wordNotes(notes: Note[]): string[] {
  return [...new Set(notes.map((note) => WORDS[note.code](note as never)))];
}
