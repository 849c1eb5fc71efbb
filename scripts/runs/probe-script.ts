// Turns an agent's probe file into the files to place in a tree, and the command that runs them.

import { existsSync } from "node:fs";
import { extname, join, posix, relative, resolve, sep } from "node:path";
import { isInside, realPath } from "../base/authority.ts";
import type { Command } from "../base/command.ts";
import { isFolder } from "../base/disk.ts";
import { shipped } from "../base/home.ts";
import { readText } from "../base/read.ts";
import { badInput } from "../base/stop.ts";
import { quote } from "../base/text.ts";
import { holdsTests } from "../languages/file-roles.ts";
import type { ProbeLayout, ProbeSource } from "../languages/language.ts";
import { languageOf } from "../languages/list.ts";
import type { RunContext } from "../languages/runner.ts";
import { EXAMPLE_RUN } from "../languages/tool-names.ts";
import type { Script } from "../model/check.ts";
import { type Followed, runnerOf } from "./routes.ts";
import { isShellScript, readCases, shellCommand } from "./shell-cases.ts";

export interface ProbeScript {
  /** Where the script goes, from a tree's root. */
  path: string;
  /** The script and its helper, by path from a tree's root. */
  files: Record<string, string>;
  command(context: RunContext): Command;
  /** Observations that it leaves elsewhere than in the usual file, in the line format. */
  read?(context: RunContext): string;
  /** Present when the project's runner runs it, in place of `command`. */
  inRunner?: ProbeLayout["inRunner"];
}

export type ProbeOptions = Omit<ProbeSource, "stem" | "ending" | "code">;

const MAX_SCRIPT_BYTES = 4 * 1024 * 1024;
const SCRIPT = "jit_probe_script";

export function whereProbesRun({ tree, declared, steps }: Followed): ProbeOptions {
  return { tree, steps: [...steps.filter(runnerOf), ...steps], cwd: declared.cwd };
}

export function readProbe(file: string): string {
  const code = readText(file, MAX_SCRIPT_BYTES);
  if (!code?.trim()) {
    const problem = code === undefined ? "is not a file" : "is empty";
    throw badInput(
      "probe-missing",
      `The probe ${file} ${problem}.`,
      `Start from a starter in ${shipped("templates/probes")}.`,
    );
  }
  return code;
}

/** Whether a script is one of the project's tests by its name. A bare name is not enough, unless it declares a test. */
export function isNamedAsTest({ file, code, at, run }: Script): boolean {
  const { probe, testTitle } = languageOf(file) ?? {};
  if (!probe || at !== undefined || run || !holdsTests(file)) return false;
  return file.includes("/") || Boolean(testTitle && code.match(testTitle));
}

export function layOutProbe(file: string, code: string, options: ProbeOptions): ProbeScript {
  // A starter that a compiler must not pick up has `.txt` after its own ending.
  const ending = extname(file.replace(/(?<=\.\w+)\.txt$/, "")).toLowerCase();
  const isTest = isNamedAsTest({ ...options, file, code });
  const source = { ...options, stem: SCRIPT, ending, code, isTest };
  const isShell = isShellScript({ file, run: options.run });
  const layout = languageOf(ending)?.probe?.(source) ?? {
    name: `${SCRIPT}${ending}`,
  };
  const { name, helper, argv } = layout;
  const folder = isTest ? posix.dirname(file) : folderIn(options.tree, options.at ?? layout.at ?? "");
  const { run } = options;
  if (!run && !argv && !isShell) {
    throw badInput(
      "probe-language",
      `There is no built-in way to run ${file}.`,
      `Pass one, such as --run '${EXAMPLE_RUN}', and print the line format of ${shipped("references/probes.md")}.`,
    );
  }
  const path = isTest ? file : posix.join(folder, name);
  const files = { [path]: code, ...(helper && { [posix.join(folder, helper[0])]: helper[1] }) };
  const taken = Object.keys(files).find((each) => existsSync(join(options.tree, each)));
  if (taken)
    throw badInput(
      "probe-path-taken",
      `The project already has ${taken}.`,
      isTest ? "Give the probe another name." : "Choose another folder with --at.",
    );
  return {
    path,
    files,
    inRunner: isTest ? (layout.inRunner ?? {}) : undefined,
    read: isShell ? readCases : undefined,
    command(context: RunContext): Command {
      if (isShell) return shellCommand(context, path, source);
      const cwd = join(context.tree, folder);
      const env = layout.env?.(context, cwd);
      if (!run) return { argv: argv?.(context) ?? [], cwd, env };
      const script = quote(`./${name}`);
      return { shell: run.includes("{}") ? run.replaceAll("{}", script) : `${run} ${script}`, cwd, env };
    },
  };
}

function folderIn(tree: string, at: string): string {
  const [root, full] = [realPath(tree), realPath(resolve(tree, at))];
  if (!isInside(root, full) || !isFolder(full)) {
    throw badInput(
      "probe-folder",
      `${at} is not a folder of the repository.`,
      "Give --at a folder from the repository's root.",
    );
  }
  return relative(root, full).replaceAll(sep, "/");
}
