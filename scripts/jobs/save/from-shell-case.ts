// Writes a `jit_case` as a test that runs its command.

import { type Command, parse } from "unbash";
import { escapeRegExp, quote } from "../../base/text.ts";
import type { Program } from "../../languages/language.ts";
import { neededBy } from "../../languages/syntax/needed.ts";
import type { Draft, Line, Writer } from "../../languages/writer.ts";
import type { Script } from "../../model/check.ts";
import { differingFields } from "../../model/difference.ts";
import type { Observation } from "../../model/observation.ts";
import { linesFor, linesForText, valued } from "./assertions.ts";

const VARIABLE = /\$\{?(\w+)\}?/g;
const GIT_USER = "export GIT_{AUTHOR,COMMITTER}_NAME=Test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.invalid";

const wordsIn = (code: string): Set<string> => new Set(code.match(/\w+/g));

function commandsIn(node: unknown): Command[] {
  const { type, command, commands = [], body, then } = (node ?? {}) as Record<string, unknown>;
  if (type === "Command") return [node as Command];
  return [command, body, then, ...(commands as unknown[])].filter(Boolean).flatMap(commandsIn);
}

/** The case's command, after the functions and variables that it uses. */
function scriptOf(code: string, label: string, hangs: boolean): string | undefined {
  const { commands } = parse(code);
  const texts = commands.map(({ pos, end }) => code.slice(pos, end));
  const all = commands.flatMap((statement, at) =>
    commandsIn(statement).map(({ name, args }) => ({
      at,
      words: [name, ...args].map((each) => (each && "value" in each ? String(each.value) : "")),
    })),
  );
  const cases = all
    .filter(({ words }) => words[0] === "jit_case")
    .flatMap((own) => {
      const wrapper = /^(?:function )?([\w-]+) ?\(\)/.exec(texts[own.at] ?? "")?.[1];
      const filled = (given: string[]): string[] =>
        own.words.map((word) => word.replace(/\$\{?(\d)\}?/g, (_, at) => given[at] ?? ""));
      return wrapper
        ? all.filter(({ words }) => words[0] === wrapper).map(({ at, words }) => ({ at, words: filled(words) }))
        : own;
    });
  const patternOf = (text = ""): RegExp =>
    new RegExp(
      `^${text
        .split(/\$\{?\w+\}?/)
        .map(escapeRegExp)
        .join("(.*)")}$`,
      "s",
    );
  const found =
    cases.find(({ words }) => words[1] === label) ?? cases.find(({ words }) => patternOf(words[1]).test(label));
  if (!found) return undefined;
  const [, name = "", command = "", seconds = "10"] = found.words;
  const values = name === label ? [] : (patternOf(name).exec(label) ?? []);
  const given = [...name.matchAll(VARIABLE)]
    .slice(0, values.length)
    .map(([, each], at) => `${each}=${quote(values[at + 1] ?? "")}`);
  // What the script does by itself, it does in the project's folder, where a test must not write.
  const settings = texts
    .slice(0, found.at)
    .filter((each) => /^(export |function |\w+(=| ?\(\)))/.test(each) || (/\$/.test(each) && !/TREE|^cd /.test(each)));
  const lines = neededBy(command, [...settings, ...given], [], (each) => each.includes("jit_case"), wordsIn);
  if (!hangs) return [...lines, command].join("\n");
  const limit = `(sleep ${seconds}; kill -KILL %1) >/dev/null 2>&1 &`.replace("%1", "-- -$job");
  return [
    ...lines,
    `# It must end within ${seconds} seconds.`,
    "set -m",
    `(${command}\n) & job=$!`,
    limit,
    "wait $job; status=$?; kill -- -$!; exit $status",
  ].join("\n");
}

function linesOfPart(part: string, parent: Observation[], diff: Observation, writer: Writer): Line[] {
  const { shell } = writer;
  const [before, after] = [parent.map(({ parts }) => parts?.[part]), diff.parts?.[part]];
  const [, home, name = ""] = /^file (~\/)?(.*?)(?: \(executable\))?$/s.exec(part) ?? [];
  const path = shell.path(home ? "home" : "work", name);
  const code = shell.outputs[part] ?? shell.read(path);
  if (before[0] === undefined || after === undefined) return [{ code: path, exists: after === undefined }];
  if (part === "exit") return [valued(code, before[0])];
  const fields = differingFields(parent, diff).filter((each) => each.part === part);
  if (!shell.json || !fields.every((each) => each.path) || !/^\s*[[{]/.test(after) || !/^\s*[[{]/.test(before[0]))
    return linesForText(code, before as string[], after);
  return linesFor(shell.json(code), before[0].replace(/\n\s*/g, ""), fields, writer);
}

export function shellTest(
  { code, build }: Script,
  [parent, diff]: [Observation[], Observation],
  offered: Program[],
  writer: Writer,
  draft: Draft,
): string | undefined {
  const hangs = diff.status !== "value";
  const own = scriptOf(code, draft.title, hangs);
  if (!own || parent[0]?.status !== "value") return undefined;
  const programs = offered.filter(({ name }) => new RegExp(`(?<![\\w./-])${escapeRegExp(name)}(?![\\w./-])`).test(own));
  const script = [
    ...(build ? [`# Needs a build: ${build}`] : []),
    ...programs.flatMap(({ name, start, compile }) => (compile ? [] : `${name}() { ${start} "$@"; }`)),
    ...(/\bgit\b.*\bcommit\b/.test(own) ? [GIT_USER] : []),
    own,
  ].join("\n");
  const parts = new Set(differingFields(parent, diff).map(({ part = "" }) => part));
  const lines = hangs
    ? [valued(writer.shell.outputs.exit ?? "", parent[0].parts?.exit ?? "0")]
    : [...parts].flatMap((part) => linesOfPart(part, parent, diff, writer));
  const assertions = lines.flatMap((line) => writer.statements(line, draft) ?? []).join("\n");
  const compiled = programs.filter(({ compile }) => compile);
  return assertions ? writer.file(draft, [], writer.shell.body(script, compiled, assertions, draft)) : undefined;
}
