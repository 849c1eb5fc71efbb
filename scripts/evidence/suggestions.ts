// Test commands that the project's manifests and CI files point to. They are offered to the user, and never run unasked.

import { join } from "node:path";
import { globSync } from "tinyglobby";
import { parse } from "yaml";
import { attempt } from "../base/disk.ts";
import { readText } from "../base/read.ts";
import { shellLine } from "../base/text.ts";
import type { Suggestion } from "../command/choose-command.ts";
import { shapeOf } from "../command/instructions/command-shape.ts";
import { foldersAbove, joined } from "../languages/links.ts";
import { partsOf } from "../languages/list.ts";

const MAX_SUGGESTIONS = 5;
const MAX_BYTES = 200_000;
const CI_FILES = [
  ".{github,gitea}/workflows/*.y{a,}ml",
  ".{gitlab-ci,travis}.yml",
  ".circleci/config.yml",
  "{azure,bitbucket}-pipelines.yml",
];
const TASK_FILES = { Makefile: "make", makefile: "make", GNUmakefile: "make", justfile: "just", Justfile: "just" };

export function suggestCommands(root: string, changed: string[]): Suggestion[] {
  const read = (path: string): string | undefined => attempt(() => readText(join(root, path), MAX_BYTES));
  const inFolder = (folder: string): Suggestion[] => {
    const tasks = Object.entries(TASK_FILES).flatMap(([source, tool]) =>
      /^@?test\b[^\n=:-]*:(?!=)/m.test(read(joined(folder, source)) ?? "") ? { command: `${tool} test`, source } : [],
    );
    const fileAbove = (name: string): boolean =>
      foldersAbove(joined(folder, name)).some((each) => read(joined(each, name)) !== undefined);
    return [
      ...partsOf("suggest").flatMap((suggest) =>
        suggest({ read: (name) => read(joined(folder, name)), has: fileAbove }),
      ),
      ...tasks,
    ].map(({ command, source }) => ({
      command: folder ? `cd ${shellLine([folder])} && ${command}` : command,
      source: joined(folder, source),
    }));
  };
  const inCi = globSync(CI_FILES, { cwd: root, dot: true })
    .sort()
    .flatMap((source) =>
      linesRun(attempt(() => parse(read(source) ?? "", { logLevel: "silent" })))
        .filter(
          (command) =>
            !/[$\\]/.test(command) && shapeOf(command).kind === "test" && shapeOf(command).variant !== "special",
        )
        .map((command) => ({ command, source })),
    );
  const folders = [...new Set(["", ...changed.flatMap(foldersAbove)])];
  const all = [...folders.flatMap(inFolder).slice(0, MAX_SUGGESTIONS - 2), ...inCi];
  return all
    .filter((each, at) => all.findIndex(({ command }) => command === each.command) === at)
    .slice(0, MAX_SUGGESTIONS);
}

/** The shell lines of a CI file's steps. */
function linesRun(value: unknown, isRun: boolean = false, depth: number = 0): string[] {
  if (typeof value === "string")
    return isRun
      ? value
          .replace(/\s*\\\n\s*/g, " ")
          .split("\n")
          .map((line) => line.trim())
      : [];
  // An alias can make a document hold itself.
  if (!value || typeof value !== "object" || depth > 8) return [];
  const folder = (value as Record<string, unknown>)["working-directory"];
  return Object.entries(value)
    .flatMap(([key, inner]) =>
      linesRun(inner, Array.isArray(value) ? isRun : /^(run|script|command)$/.test(key), depth + 1),
    )
    .map((line) => (typeof folder === "string" ? `cd ${shellLine([folder])} && ${line}` : line));
}
