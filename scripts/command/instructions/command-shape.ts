// What a command's own words say about it, whatever the text around it claims.

import { type AndOr, type PipelineNode, parse } from "unbash";
import { attempt } from "../../base/disk.ts";
import * as known from "../../languages/tool-names.ts";

/** Most telling first. `test` names a runner or a test task, `check` a general gate, and `text` is no command. */
const KINDS = ["test", "check", "program", "unknown", "text"] as const;

export interface Shape {
  kind: (typeof KINDS)[number];
  /** It selects some tests by file, name or package. */
  narrowed?: boolean;
  /** What follows `test` in its task's name, or the special mode that its flags ask for. */
  variant?: string;
}

const TEST_TASK =
  /^(?:.*\/)?(?::?[\w-]+:(?=test$))?(?:run[-_]?)?(?:(unit|all)[-_]?)?(?:tests?|specs?)(?:[:_.-](.+))?$/i;
const CHECK_TASK = /^(?:.*\/)?(?:check|verify|validate|ci|qa|preflight)(?:[:_-]all)?(?:\.sh)?$/;
const SCRIPT = /^(?!.*(\*|\.(md|json)$))(\.\/.*[^/]|(.*\/)?(bin|scripts?|tools)\/[\w-]+|.*\.(sh|bat|ps1))$/;
const WHOLE_SUITE = /^(run|discover|\d+|\.|(\.\/)?(\.\.\.|(tests?|specs?|src|t)\/?)|\/\/\.\.\.|.*\*.*)$/;
const PLACEHOLDER =
  /<[^<>]*>|\{\{|(?<!\$)\{[\w -]+\}|(?:^|\s)\[[^\]]*\]|…|\s\.\.\.(\s|$)|path\/to|\b(TODO|TBD|N\/A)\b|\bYOUR_/;
/** A call, data, a chat command, an assignment or a drawing of folders. */
const NOT_SHELL = /\w\(|^[{@#"'*-]|^\/[\w:.-]+(\s|$)|\s=\s|[├└│]/;

/** A command that holds a placeholder, or asks for a barred mode, counts as text. */
export function shapeOf(command: string): Shape {
  const unquoted = command.replace(/\s(["']).*\1/, "");
  if (PLACEHOLDER.test(command) || known.BARRED_MODES.test(command) || NOT_SHELL.test(unquoted))
    return { kind: "text" };
  const steps = attempt(() => parse(command).commands.flatMap((statement) => stepsOf(statement.command))) ?? [];
  const shapes = steps.filter(([first = ""]) => !/^(cd|export|source|\.)$/.test(first)).map(shapeOfStep);
  const [main = { kind: "text" }] = shapes.sort((one, other) => KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind));
  return known.SPECIAL_MODES.test(command) ? { ...main, variant: "special" } : main;
}

/** The words of each simple command. Of a loop or a condition, only its keyword. */
function stepsOf(node: PipelineNode | AndOr): string[][] {
  if (node.type === "AndOr" || node.type === "Pipeline") return node.commands.flatMap(stepsOf);
  if (node.type === "Subshell") return node.body.commands.flatMap((statement) => stepsOf(statement.command));
  if (node.type !== "Command") return [[node.type.toLowerCase()]];
  return node.name ? [[node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text))] : [];
}

const nameOf = (word: string): string => word.replace(/^.*[/\\]|(\.bat|[\d.]+)$/g, "").toLowerCase();
const isRunner = (word: string): boolean => known.RUNNERS.has(nameOf(word));
const isTestTask = (word: string): boolean => TEST_TASK.test(word) && !/^-|\/$|\.(test|spec)\.|^make:/.test(word);
const runsNothing = (word: string): boolean => known.SETUP.has(word) || known.LINTERS.has(word) || /^make:/.test(word);

function shapeOfStep(words: string[]): Shape {
  const [first = ""] = words;
  if (!SCRIPT.test(first) && !isRunner(first)) {
    if (!known.PROGRAMS.has(nameOf(first))) {
      const isPath = words.length > 1 && /^[\w./-]*\/[\w.-]+$/.test(first);
      return { kind: isPath || /^(?!(none|test|check|no)$)[a-z][\w-]*$/.test(first) ? "unknown" : "text" };
    }
    if (words.length === 1 && !known.COMPLETE_ALONE.has(first)) return { kind: "text" };
  }
  const line = words.join(" ");
  const at = words.findIndex(
    (word) => isRunner(word) || isTestTask(word) || (word === "--test" && known.HAS_TEST_FLAG.has(nameOf(first))),
  );
  if (words.slice(1, at < 0 ? 4 : at).some(runsNothing)) return { kind: "program" };
  if (at < 0) {
    return { kind: words.some((word) => CHECK_TASK.test(word)) && !known.FALSE_GATES.test(line) ? "check" : "program" };
  }
  const narrows = (word: string, index: number): boolean => {
    // In front of the task, `-t` names a target.
    if (word.startsWith("-"))
      return index !== at && known.FILTERS.has(word.replace(/=.*/, "")) && (word !== "-t" || index > at);
    const option = /^--?(.*)/.exec(words[index - 1] ?? "")?.[1] ?? "";
    return index > at && !known.VALUED.has(option) && !WHOLE_SUITE.test(word);
  };
  const [, scope, suffix] = TEST_TASK.exec((words[at] ?? "").replace(/\.(sh|ps1|bat|[cm]?[jt]s|py|rb)$/, "")) ?? [];
  return {
    kind: "test",
    narrowed: words.some(narrows) || known.SELECTS.test(line),
    variant: (suffix ?? scope)?.toLowerCase(),
  };
}
