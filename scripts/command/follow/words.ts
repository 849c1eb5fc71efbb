// Expands a shell word as far as that is possible without running anything.

import { dirname, join, resolve } from "node:path";
import type { ParsedScript, Word as ShellWord, WordPart } from "unbash";
import { PRINTS_BIN } from "../../languages/tool-names.ts";
import { literal, lookUp, type Scope, UNKNOWN, type Word } from "./step.ts";

export function expandValue(word: ShellWord, scope: Scope): string {
  return word.parts ? word.parts.map((part) => expandPart(part, scope)).join("") : word.value;
}

/** The words that one word becomes. Globs stay as they are written. */
export function expandWord(word: ShellWord, scope: Scope): Word[] {
  if (/^"?\$(@|\*|\{[@*]\})"?$/.test(word.text)) return scope.args.slice(1).map(literal);
  const value = expandValue(word, scope);
  const splits = word.parts?.length === 1 && word.text.startsWith("$") && !word.text.startsWith("$'");
  if (!splits || value.includes(UNKNOWN)) return [{ value, text: word.text }];
  const fields = value.split(/\s+/).filter(Boolean);
  return fields.map((field) => (/^[\w./*?-]+$/.test(field) ? { value: field, text: field } : literal(field)));
}

function expandPart(part: WordPart, scope: Scope): string {
  switch (part.type) {
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.map((inner) => expandPart(inner, scope)).join("");
    case "SimpleExpansion":
      return variable(part.text.slice(1), scope) ?? "";
    case "ParameterExpansion": {
      const value = variable(part.parameter, scope);
      const { operation } = part;
      if (!operation) return part.prefix ? UNKNOWN : (value ?? "");
      if (operation.type !== "Default") return UNKNOWN;
      const isSet = operation.operator.startsWith(":") ? Boolean(value) : value !== undefined;
      const useOperand = operation.operator.endsWith("+") ? isSet : !isSet;
      return useOperand ? expandValue(operation.operand, scope) : (value ?? "");
    }
    case "CommandExpansion":
      return substitute(part.script, scope);
    case "ArithmeticExpansion":
    case "ProcessSubstitution":
      return UNKNOWN;
    case "BraceExpansion":
    case "ExtendedGlob":
      return part.text;
    default:
      return part.value;
  }
}

function variable(name: string, scope: Scope): string | undefined {
  if (name === "BASH_SOURCE") return scope.args[0];
  if (name === "@" || name === "*") return scope.args.slice(1).join(" ") || undefined;
  return /^\d+$/.test(name) ? scope.args[Number(name)] : lookUp(scope, name);
}

/** The output of the few commands that scripts use to find their folder. */
function substitute(script: ParsedScript | undefined, scope: Scope): string {
  let { cwd } = scope;
  let output = UNKNOWN;
  for (const { command } of script?.commands ?? []) {
    for (const node of command.type === "AndOr" ? command.commands : [command]) {
      if (node.type !== "Command" || !node.name) return UNKNOWN;
      const argv = [node.name, ...node.args].map((word) => (word.type === "Word" ? expandValue(word, scope) : ""));
      const last = argv.at(-1) ?? "";
      if (last.includes(UNKNOWN)) return UNKNOWN;
      if (argv[0] === "cd") cwd = resolve(cwd, last);
      else if (argv[0] === "pwd") output = cwd;
      else if (argv[0] === "dirname") output = dirname(last);
      else if (argv[0] === "realpath" || argv[0] === "readlink") output = resolve(cwd, last);
      else if (argv[0] === "which") output = last;
      else if (argv.join(" ") === "git rev-parse --show-toplevel") output = scope.tree;
      else if (PRINTS_BIN.command.test(argv.join(" "))) output = join(cwd, PRINTS_BIN.folder);
      else return UNKNOWN;
    }
  }
  return output;
}
