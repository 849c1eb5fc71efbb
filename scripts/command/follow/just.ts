// Follows `just` into a recipe and the recipes that it depends on, as just itself parses them.

import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Env } from "../../base/command.ts";
import { dumpJustfile } from "../../base/processes.ts";
import { parseJson } from "../../base/read.ts";
import { programName } from "../arguments.ts";
import { type CommandWrapper, child, type Scope, type ShellStep, UNKNOWN, upwards, valuesIn, within } from "./step.ts";

/** A string, or an operator with its operands. */
type Expression = string | Expression[];

interface Recipe {
  parameters: { name: string; kind: string; default: Expression | null }[];
  /** The first `priors` of them run before the recipe. */
  dependencies: { recipe: string; arguments: Expression[] }[];
  priors: number;
  /** Lines of text and interpolations. */
  body: Expression[][];
  shebang: boolean;
}

interface Justfile {
  first: string;
  recipes: Record<string, Recipe>;
  assignments: Record<string, { export: boolean; value: Expression }>;
  settings: { dotenv_load?: boolean; working_directory?: string; shell?: { command: string } };
}

export const just: CommandWrapper = (words, outer, follow) => {
  const [program, asked, ...given] = valuesIn(words);
  if (programName(program) !== "just") return undefined;
  const path = upwards(outer.tree, outer.cwd)
    .flatMap((folder) => ["justfile", "Justfile", ".justfile"].map((name) => join(folder, name)))
    .find(existsSync);
  const file = path && parseJson<Justfile>(dumpJustfile(path, { ...outer.base, ...outer.env }));
  if (!file) return undefined;
  const { recipes, assignments, settings } = file;

  const evaluate = (expression: Expression, parameters: Env = {}): string => {
    if (typeof expression === "string") return expression;
    const [operator, name = ""] = expression;
    if (expression.length === 1 && operator !== undefined) return evaluate(operator, parameters);
    if (operator === "variable") return parameters[`${name}`] ?? evaluate(assignments[`${name}`]?.value ?? UNKNOWN);
    return operator === "call" && name === "justfile_directory" ? dirname(path) : UNKNOWN;
  };
  const run = (name: string, args: string[], around: Scope): ShellStep[] =>
    within(around, "just", name, (scope) => {
      const recipe = recipes[name];
      if (!recipe?.body) return follow.line(UNKNOWN, scope);
      const values: Env = {};
      for (const [at, { name, kind, default: preset }] of recipe.parameters.entries()) {
        values[name] = (kind === "singular" ? args[at] : args.slice(at).join(" ")) || evaluate(preset ?? "", values);
      }
      const expand = (parts: Expression[]): string[] => parts.map((part) => evaluate(part, values));
      const text = recipe.body.map((parts) => expand(parts).join("")).join("\n");
      const scripts = recipe.shebang ? [text] : text.split(/(?<!\\)\n/).map((line) => line.replace(/^@/, ""));
      const bash = /bash/.test(recipe.shebang ? text : (settings.shell?.command ?? ""));
      return [
        ...recipe.dependencies
          .slice(0, recipe.priors)
          .flatMap((need) => run(need.recipe, expand(need.arguments), scope)),
        ...scripts.flatMap((script) => follow.line(script, child(scope, { args: [name, ...args], bash }))),
      ];
    });

  const exported = Object.entries(assignments).filter(([, assignment]) => assignment.export);
  const env = Object.fromEntries(exported.map(([name, { value }]) => [name, evaluate(value)]));
  const scope = child(outer, { cwd: dirname(path), env });
  if (settings.dotenv_load) follow.line("set -a; . ./.env", scope);
  const steps = run(asked ?? file.first, given, {
    ...scope,
    cwd: resolve(scope.cwd, settings.working_directory ?? ""),
  });
  return steps.some((step) => !follow.isRunner(step) && step.shell.includes(UNKNOWN)) ? undefined : steps;
};
