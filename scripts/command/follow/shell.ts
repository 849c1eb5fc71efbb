// Walks shell text in order, keeping track of its folder and its variables.

import { dirname, resolve } from "node:path";
import { type AndOr, type Assignment, type Command, type PipelineNode, parse, type Statement } from "unbash";
import { readText } from "../../base/read.ts";
import { type Follower, pathWith, type Scope, type ShellStep, textOf, UNKNOWN, valuesIn, within } from "./step.ts";
import { expandValue, expandWord } from "./words.ts";

interface Walk {
  source: string;
  scope: Scope;
  follow: Follower;
  /** `set -a` */
  exportAll?: boolean;
}

const snapshot = (scope: Scope): Scope => ({ ...scope, env: { ...scope.env }, vars: { ...scope.vars } });

export function followShell(source: string, scope: Scope, follow: Follower, exportAll: boolean = false): ShellStep[] {
  const script = parse(source);
  const walk = { source, scope, follow, exportAll };
  const unreadable = script.errors?.length || script.commands.some(({ command }) => command.type === "Function");
  return unreadable ? [opaque({ pos: 0, end: source.length }, walk)] : statements(script.commands, walk);
}

function opaque(range: { pos: number; end: number }, walk: Walk): ShellStep {
  return { argv: [], shell: walk.source.slice(range.pos, range.end), scope: snapshot(walk.scope) };
}

function statements(list: readonly Statement[], walk: Walk): ShellStep[] {
  return list.flatMap(({ command, background }) => {
    const steps = node(command, walk);
    return background ? steps.map((step) => ({ ...step, background })) : steps;
  });
}

function node(syntax: PipelineNode | AndOr, walk: Walk): ShellStep[] {
  switch (syntax.type) {
    case "Command":
      return simple(syntax, walk);
    case "AndOr":
      return chain(syntax, walk);
    case "Subshell":
      return statements(syntax.body.commands, { ...walk, scope: snapshot(walk.scope) });
    case "BraceGroup":
      return statements(syntax.body.commands, walk);
    case "Pipeline": {
      // What follows a runner in a pipe only formats its output. Any other pipe is kept whole.
      const [first] = syntax.commands;
      const steps = first ? node(first, { ...walk, scope: snapshot(walk.scope) }) : [];
      const only = steps.length === 1 && steps[0]?.scope.trail.length === walk.scope.trail.length && steps[0];
      return only && syntax.commands.length > 1 ? [{ ...only, shell: opaque(syntax, walk).shell }] : steps;
    }
    default:
      return [opaque(syntax, walk)];
  }
}

function chain(syntax: AndOr, walk: Walk): ShellStep[] {
  const texts = syntax.commands.map((each) => opaque(each, walk).shell);
  const handlers = texts.filter((_, at) => syntax.operators[at - 1] === "||");
  const isCondition = /^(\[|test |command -v|which )/.test(texts[0] ?? "");
  if (isCondition || !handlers.every((text) => /^(true|:|echo|exit|[{(]|\w+=)/.test(text))) {
    return [{ ...opaque(syntax, walk), optional: isCondition }];
  }
  return syntax.commands.flatMap((each, at) => {
    if (syntax.operators[at - 1] === "||") return [];
    const optional = syntax.operators[at] === "||" && !/exit(?! 0)/.test(texts[at + 1] ?? "");
    return node(each, walk).map((step) => (optional ? { ...step, optional } : step));
  });
}

function assigned({ value }: Assignment, scope: Scope): string {
  return value.type === "Word" ? expandValue(value, scope) : UNKNOWN;
}

function assign(name: string, value: string, scope: Scope, exported: boolean): void {
  delete scope.vars[name];
  (exported || name in scope.env || name in scope.base ? scope.env : scope.vars)[name] = value;
}

function simple(command: Command, walk: Walk): ShellStep[] {
  const { scope } = walk;
  const assignments = command.prefix.filter((each) => each.type === "Assignment");
  if (!command.name) {
    for (const each of assignments) assign(each.name, assigned(each, scope), scope, Boolean(walk.exportAll));
    return [];
  }
  const words = [command.name, ...command.args].flatMap((word) =>
    word.type === "Word"
      ? expandWord(word, scope)
      : [{ value: `${word.name}=${assigned(word, scope)}`, text: word.text }],
  );
  const done = builtIn(valuesIn(words), walk);
  if (done) return done;
  const inner = snapshot(scope);
  for (const each of assignments) assign(each.name, assigned(each, inner), inner, true);
  const steps = walk.follow.words(words, inner);
  const [only] = steps;
  if (!only || steps.length > 1 || command.redirects.length === 0) return steps;
  const redirects = walk.source.slice(command.redirects[0]?.pos, command.redirects.at(-1)?.end);
  return [{ ...only, shell: `${only.shell || textOf(words)} ${redirects}` }];
}

/** Carries out a command that changes the shell itself. */
function builtIn([program, ...args]: string[], walk: Walk): ShellStep[] | undefined {
  const { scope } = walk;
  switch (program) {
    case "cd":
    case "pushd": {
      const to = args[0] === "-" ? scope.vars.OLDPWD : args.at(-1);
      scope.vars.OLDPWD = scope.cwd;
      scope.cwd = resolve(scope.cwd, to ?? ".");
      return [];
    }
    case "popd":
      scope.cwd = scope.vars.OLDPWD ?? scope.cwd;
      return [];
    case "export":
    case "readonly":
    case "declare":
      for (const arg of args.filter((each) => !each.startsWith("-"))) {
        const [name = "", ...rest] = arg.split("=");
        const value = rest.length > 0 ? rest.join("=") : scope.vars[name];
        if (value !== undefined) assign(name, value, scope, program === "export");
      }
      return [];
    case "set":
      for (const arg of args) if (/^[-+]\w*a/.test(arg)) walk.exportAll = arg.startsWith("-");
      return [];
    case "source":
    case ".":
      return source(resolve(scope.cwd, args[0] ?? ""), walk);
    case undefined:
    case "trap":
    case "shopt":
    case "unset":
    case "exit":
    case "true":
    case ":":
      return [];
    default:
      return undefined;
  }
}

function source(path: string, walk: Walk): ShellStep[] {
  const { scope } = walk;
  if (/[/\\](bin|Scripts)[/\\]activate$/.test(path)) {
    // The script itself names the folder that it was made in, which is not in this tree.
    Object.assign(scope.env, { VIRTUAL_ENV: dirname(dirname(path)), PATH: pathWith(scope, [dirname(path)]) });
    return [];
  }
  return within(scope, "source", path, (inner) =>
    followShell(readText(path) ?? "", inner, walk.follow, walk.exportAll),
  );
}
