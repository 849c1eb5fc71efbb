// Runs a shell script of `jit_case` lines, and reads what each case did: its exit status, its outputs and its files.

import { isUtf8 } from "node:buffer";
import { readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { Command, Env } from "../base/command.ts";
import { entriesOf, entryAt } from "../base/disk.ts";
import { writeFile } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import { shipped } from "../base/home.ts";
import { readBytes } from "../base/read.ts";
import { escapeRegExp, quote } from "../base/text.ts";
import type { ProbeSource } from "../languages/language.ts";
import { foldersAbove } from "../languages/links.ts";
import { partsOf } from "../languages/list.ts";
import { programsIn } from "../languages/programs.ts";
import type { RunContext } from "../languages/runner.ts";
import { TOOLS_OWN } from "../languages/tool-names.ts";
import type { Script } from "../model/check.ts";
import { HANGS, type Observation } from "../model/observation.ts";

const MAX_FILES = 200;
const MAX_TEXT_BYTES = 256 * 1024;
const MAX_READ_BYTES = 64 * 1024 * 1024;
/** They would lead a case from its scratch home back to the user's own. */
const USERS_FOLDERS = {
  XDG_CONFIG_HOME: undefined,
  XDG_DATA_HOME: undefined,
  XDG_STATE_HOME: undefined,
  XDG_CACHE_HOME: undefined,
};
const GIT_USER = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) =>
    Object.entries({ NAME: "Case", EMAIL: "case@example.invalid", DATE: "2020-01-01T00:00:00Z" }).map(
      ([field, value]) => [`GIT_${role}_${field}`, value],
    ),
  ),
);

export const isShellScript = ({ file, run }: Pick<Script, "file" | "run">): boolean => !run && /\.(ba)?sh$/i.test(file);

export const casesFolder = ({ env }: RunContext): string => join(env.TMPDIR ?? "", "cases");

/** `path` is the script's. The project's programs come first on PATH, as small scripts that start this tree's. */
export function shellCommand(context: RunContext, path: string, source: ProbeSource): Command {
  const { tree } = context;
  const [bin, folders] = [
    join(context.env.TMPDIR ?? "", "bin"),
    [...(source.changed ?? []).flatMap(foldersAbove), source.cwd, ""],
  ];
  const programs = programsIn(tree, folders).filter(({ name }) =>
    new RegExp(`(?<![\\w-])${escapeRegExp(name)}(?![\\w-])`).test(source.code),
  );
  for (const { name, start, before = "" } of programs)
    writeFile(join(bin, name), `#!/bin/sh\n${before}\nexec ${start} "$@"\n`, { mode: 0o755 });
  const env: Env = { ...context.env };
  for (const { env: more } of partsOf("commandLine"))
    Object.assign(env, more({ ...context, env }, source, env.HOME ?? homedir()));
  const compile = programs.flatMap(({ compile }) => (compile ? `(${compile}) || exit;` : []));
  const line = `${compile.join(" ")} . ${quote(shipped("templates/probes/jit-cases.sh"))}; . ./${quote(path)}; :`;
  return {
    argv: ["bash", "-c", line],
    cwd: tree,
    env: {
      ...env,
      ...USERS_FOLDERS,
      ...GIT_USER,
      PATH: [bin, env.PATH].join(delimiter),
      TREE: tree,
      JIT_BIN: bin,
      JIT_ONLY: source.only?.join("\n") ?? "",
      JIT_CASES: casesFolder(context),
    },
  };
}

export const labelOfCase = (context: RunContext, number: string): string =>
  contentAt(join(casesFolder(context), number, "label"));

/** The cases' observations, in the line format. */
export function readCases(context: RunContext): string {
  const all = casesFolder(context);
  const numbers = entriesOf(all).flatMap((entry) => (entry.isDirectory() ? Number(entry.name) : []));
  return numbers
    .sort((one, other) => one - other)
    .map((number) => {
      const folder = join(all, String(number));
      // Output must not depend on how many cases came before.
      const read = (path: string): string => contentAt(path).replaceAll(folder, "<case>");
      const [label, exit, stdout, stderr] = ["label", "exit", "stdout", "stderr"].map((name) =>
        read(join(folder, name)),
      );
      const left = [...filesIn(join(folder, "work"), ""), ...filesIn(join(folder, "home"), "~/")].slice(0, MAX_FILES);
      const parts = {
        exit,
        stdout,
        stderr,
        ...Object.fromEntries(left.map(([name, path]) => [`file ${name}`, read(path)])),
      };
      const seen: Observation = entryAt(join(folder, "hang"))
        ? HANGS
        : { status: "value", text: "", parts: parts as Env };
      return `${JSON.stringify(exit ? { label, ...seen } : { label, status: "begin" })}\n`;
    })
    .join("");
}

function filesIn(folder: string, prefix: string): [name: string, path: string][] {
  return entriesOf(folder)
    .filter(({ name }) => !TOOLS_OWN.test(name))
    .flatMap((entry): ReturnType<typeof filesIn> => {
      const [name, path] = [prefix + entry.name, join(folder, entry.name)];
      if (!entry.isDirectory())
        return [[(entryAt(path)?.mode ?? 0) & 0o100 && entry.isFile() ? `${name} (executable)` : name, path]];
      return entriesOf(path).length > 0 ? filesIn(path, `${name}/`) : [[`${name}/`, path]];
    });
}

function contentAt(path: string): string {
  const stats = entryAt(path);
  if (stats?.isSymbolicLink()) return `(a link to ${readlinkSync(path)})`;
  if (!stats?.isFile()) return "";
  const bytes = stats.size > MAX_READ_BYTES ? undefined : readBytes(path);
  if (bytes && bytes.length <= MAX_TEXT_BYTES && isUtf8(bytes)) return bytes.toString();
  return `(${stats.size} bytes${bytes ? `, digest ${hash(bytes)}` : ""})`;
}
