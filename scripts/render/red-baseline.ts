// The stop for a baseline that is not green: exit 6 when our tree is the cause, and exit 5 otherwise.

import { Stop } from "../base/stop.ts";
import { clip, listed, oneLine } from "../base/text.ts";
import type { Note } from "../model/note.ts";
import type { Baseline, Obstacle, Started } from "../model/review.ts";
import { wordNotes } from "./notes.ts";

const RED =
  "Pre-existing test failures on the parent revision. JIT review requires a green parent baseline — please fix those first.";
const MAX_LISTED = 20;

const OBSTACLES: Record<Obstacle["code"], (names: string) => [cause: string, remedy: string]> = {
  "package-missing": (names) => [
    `The parent needs ${names}, which the diff removes and which is no longer installed.`,
    "Start again with --setup and the project's install command, so that each side gets its own packages.",
  ],
  "output-missing": (names) => [
    `The parent's tests need the ignored build output ${names}. They pass with your copy of it, but the diff may change it.`,
    "Declare the command that builds it as `Build:` in AGENTS.md, or start again with that command as --setup.",
  ],
  "input-too-large": (names) => [
    `The parent's tests need ${names}, which git does not track and which is too large to copy.`,
    "Start again with a --setup command that installs the project's packages and links to it.",
  ],
  "submodule-missing": (names) => [
    `The parent's tests need the submodule ${names} at a commit that this clone lacks.`,
    "Fetch it with git submodule update --init, or git fetch in the submodule, then start again.",
  ],
  "sandbox-in-the-way": (line) => [
    `The parent's tests try to write to your checkout or its installed packages, which the sandbox keeps read-only: ${line}`,
    "Tell the user. Only if they accept those writes, start again with --no-sandbox.",
  ],
};

export function baselineStop({ test }: Started, { failures, log, notes, obstacle }: Baseline, treeNotes: Note[]): Stop {
  if (obstacle) {
    const [message, remedy] = OBSTACLES[obstacle.code](listed(obstacle.names));
    return new Stop("noVerdict", { code: obstacle.code, message, hint: `${remedy}\nLog: ${log}`, log });
  }
  const shown = failures.slice(0, MAX_LISTED).map((name) => `  - ${clip(oneLine(name), 200)}`);
  if (failures.length > MAX_LISTED) shown.push(`  - and ${failures.length - MAX_LISTED} more`);
  const lines = [
    `${test.command} failed on the parent${failures.length ? ":" : "."}`,
    ...shown,
    ...wordNotes([...notes, ...treeNotes]),
    `Log: ${log}`,
    "It ran in a copy of the parent revision, not in the checkout itself.",
    "Tell the user. Only if they say to go on anyway, repeat this step with --allow-red-baseline.",
  ];
  return new Stop("redBaseline", { code: "red-baseline", message: RED, hint: lines.join("\n"), failures, log });
}
