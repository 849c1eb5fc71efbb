// Turns an agent's probe file into the files to place in a tree, and the command that runs them.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, extname, join, posix, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { isInside, realPath } from "../base/authority.ts";
import type { Command } from "../base/command.ts";
import { isFolder } from "../base/disk.ts";
import { shipped } from "../base/home.ts";
import { readText } from "../base/read.ts";
import { badInput } from "../base/stop.ts";
import { quote } from "../base/text.ts";
import type { RunContext } from "../languages/runner.ts";

export interface ProbeScript {
  /** Where the script goes, from a tree's root. */
  path: string;
  /** The script and its helper, by path from a tree's root. */
  files: Record<string, string>;
  command(context: RunContext): Command;
}

export interface ProbeOptions {
  tree: string;
  /** The command that runs the script; `{}` stands for its path. */
  run?: string;
  /** The folder of the tree that the script is placed and run in. */
  at?: string;
  testCommand: string;
  /** Where the test command runs. */
  cwd: string;
}

/** How one language lays out and starts a probe. Paths are from the probe's folder. */
interface Layout {
  name: string;
  helper?: [path: string, content: string];
  env?: Record<string, string>;
  argv?(context: RunContext): string[];
}

const MAX_SCRIPT_BYTES = 4 * 1024 * 1024;
const SCRIPT = "jit_probe_script";

const template = (name: string): string => readText(shipped(`templates/probes/${name}`)) ?? "";

export function readProbe(file: string, options: ProbeOptions): ProbeScript {
  const code = readText(file, MAX_SCRIPT_BYTES);
  if (!code?.trim()) {
    const problem = code === undefined ? "is not a file" : "is empty";
    throw badInput(
      "probe-missing",
      `The probe ${file} ${problem}.`,
      `Start from a starter in ${shipped("templates/probes")}.`,
    );
  }
  const ending = extname(file.replace(/\.go\.txt$/, ".go")).toLowerCase();
  const inModule = ending === ".go" && !existsSync(join(options.tree, "go.mod"));
  const folder = folderIn(options.tree, options.at ?? (inModule ? options.cwd : ""));
  const { name, helper, env, argv } = layoutOf(ending, code, options);
  const { run } = options;
  if (!run && !argv) {
    throw badInput(
      "probe-language",
      `There is no built-in way to run ${file}.`,
      `Pass one, such as --run 'ruby {}', and print the line format of ${shipped("references/probes.md")}.`,
    );
  }
  const path = posix.join(folder, name);
  const files = { [path]: code, ...(helper && { [posix.join(folder, helper[0])]: helper[1] }) };
  const taken = Object.keys(files).find((each) => existsSync(join(options.tree, each)));
  if (taken)
    throw badInput("probe-path-taken", `The project already has ${taken}.`, "Choose another folder with --at.");
  return {
    path,
    files,
    command(context: RunContext): Command {
      const cwd = join(context.tree, folder);
      if (!run) return { argv: argv?.(context) ?? [], cwd, env: { ...env, ...tsconfigFor(context, cwd, options) } };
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

function layoutOf(ending: string, code: string, options: ProbeOptions): Layout {
  if (/^\.[cm]?[jt]sx?$/.test(ending)) return javascript(ending, code, options);
  if (ending === ".go") return go(code);
  const name = `${SCRIPT}${ending}`;
  if (ending !== ".py") return { name };
  return {
    name,
    helper: ["jit_probe.py", template("jit_probe.py")],
    env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
    argv: (context) => [python(context, options), name],
  };
}

function javascript(ending: string, code: string, options: ProbeOptions): Layout {
  // The script's own syntax decides its module system, whatever the project's package.json says.
  const system = /^\s*(import[\s{*"']|export\s)/m.test(code) || !/\brequire\(/.test(code) ? "m" : "c";
  const name = `${SCRIPT}${/^\.[jt]s$/.test(ending) ? `.${system}${ending.slice(1)}` : ending}`;
  const layout: Layout = {
    name,
    helper: ["jit-probe.cjs", template("jit-probe.cjs")],
    env: { TSX_DISABLE_CACHE: "1" },
  };
  if (options.run) return layout;
  if (/(^|[\s/])deno /.test(options.testCommand))
    return { ...layout, argv: () => ["deno", "run", "-A", "--no-check", name] };
  if (/(^|[\s/])bun test\b/.test(options.testCommand)) return { ...layout, argv: () => ["bun", "run", `./${name}`] };
  const flags = nodeFlags(/ts|x$/.test(ending) || /\.[cm]?tsx?["']/.test(code), options);
  return { ...layout, argv: () => [process.execPath, ...flags, name] };
}

function nodeFlags(typed: boolean, options: ProbeOptions): string[] {
  const own = process.env.JIT_REVIEW_TSX;
  if (own) return ["--import", own];
  if (!typed) return [];
  try {
    const tsx = createRequire(resolve(options.tree, options.cwd, "package.json")).resolve("tsx");
    return ["--import", pathToFileURL(tsx).href];
  } catch {
    if (process.allowedNodeEnvironmentFlags.has("--experimental-strip-types")) return ["--experimental-strip-types"];
    throw badInput(
      "probe-typescript",
      "This probe needs TypeScript, and neither tsx nor Node's type stripping is available.",
      "Run it through scripts/jit.mjs, use Node 22.6 or later, or pass a command with --run.",
    );
  }
}

/** tsx reads path aliases from the tsconfig.json where it starts; a project in a subfolder keeps its own. */
function tsconfigFor(context: RunContext, cwd: string, options: ProbeOptions): Record<string, string> {
  const project = resolve(context.tree, relative(options.tree, resolve(options.tree, options.cwd)), "tsconfig.json");
  return !options.at && !existsSync(join(cwd, "tsconfig.json")) && existsSync(project)
    ? { TSX_TSCONFIG_PATH: project }
    : {};
}

function python(context: RunContext, options: ProbeOptions): string {
  const declared = /(?:^|\s)(\/\S*\/python[\d.]*|python[\d.]*)\s/.exec(options.testCommand)?.[1];
  const names = process.platform === "win32" ? ["python.exe"] : ["python3", "python"];
  const onPath = (context.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return declared ?? onPath.find((path) => existsSync(path)) ?? "python3";
}

/** A program gets a folder of its own. A `TestJitProbe` joins the package it names, and sees its private names. */
function go(code: string): Layout {
  const name = /^package (\w+)/m.exec(code)?.[1];
  const helper = template("jit-probe.go.txt").replace(/^package main/m, `package ${name}`);
  if (name && /^func TestJitProbe\(/m.test(code)) {
    const argv = ["go", "test", "-count=1", "-vet=off", "-v", "-run", "^TestJitProbe$", "."];
    return { name: `${SCRIPT}_test.go`, helper: ["jit_probe_helper_test.go", helper], argv: () => argv };
  }
  if (name !== "main") {
    throw badInput(
      "probe-go-entry",
      "A Go probe needs an entry point.",
      "Write `package main` with `func main()`, or the probed package's name with `func TestJitProbe(t *testing.T)` and --at.",
    );
  }
  return { name: "jitprobe/main.go", helper: ["jitprobe/helper.go", helper], argv: () => ["go", "run", "./jitprobe"] };
}
