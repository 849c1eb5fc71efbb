// Follows `just` into a recipe and the recipes that it depends on.

import { join } from "node:path";
import type { Env } from "../../base/command.ts";
import { readText } from "../../base/read.ts";
import { names, programName } from "../arguments.ts";
import { type CommandWrapper, child, type Scope, type Step, UNKNOWN, upwards, valuesIn, within } from "./step.ts";

export interface Justfile {
  variables: Map<string, string>;
  exported: Env;
  recipes: Map<string, { parameters: string[]; needs: string[]; body: string[] }>;
}

/** A quoted string's text. Any other expression is unknown. */
function evaluate(expression: string): string {
  return /^(["'])([^"']*)\1$/.exec(expression.trim())?.[2] ?? UNKNOWN;
}

export function parseJustfile(text: string): Justfile {
  const file: Justfile = { variables: new Map(), exported: {}, recipes: new Map() };
  let body: string[] = [];
  for (const line of text.replace(/\\\n\s*/g, " ").split("\n")) {
    const [, exported, variable, expression = ""] = /^(export\s+)?([\w-]+)\s*:=(.*)$/.exec(line) ?? [];
    const [, recipe, parameters = "", needs = ""] = /^@?([\w-]+)([^:]*):(?!=)([^#]*)/.exec(line) ?? [];
    if (/^\s+\S/.test(line)) body.push(line.trim());
    else if (variable) {
      file.variables.set(variable, evaluate(expression));
      if (exported) file.exported[variable] = evaluate(expression);
    } else if (recipe) {
      body = [];
      const listed = parameters.match(/[^\s=]+(=("[^"]*"|'[^']*'|\S+))?/g) ?? [];
      file.recipes.set(recipe, { parameters: listed, needs: names(needs.split("&&")[0] ?? "").filter(Boolean), body });
    }
  }
  return file;
}

export const just: CommandWrapper = (words, outer, follow) => {
  const [program, asked, ...given] = valuesIn(words);
  if (programName(program) !== "just") return undefined;
  for (const cwd of upwards(outer.tree, outer.cwd)) {
    const text = ["justfile", "Justfile", ".justfile"].map((name) => readText(join(cwd, name))).find(Boolean);
    if (!text) continue;
    const { variables, exported, recipes } = parseJustfile(text);
    const run = (name: string, args: string[], around: Scope): Step[] =>
      within(around, "just", name, (scope) => {
        const { parameters, needs, body } = recipes.get(name) ?? { parameters: [], needs: [], body: [UNKNOWN] };
        const values = new Map([...variables, ["justfile_directory()", cwd]]);
        for (const [at, parameter] of parameters.entries()) {
          const [, many, key = "", preset] = /^([*+])?\$?([^=]*)(?:=(.*))?$/.exec(parameter) ?? [];
          values.set(key, (many ? args.slice(at).join(" ") : args[at]) || (preset ? evaluate(preset) : ""));
        }
        const lines = body.map((line) => line.replace(/\{\{\s*(.*?)\s*\}\}/g, (_, key) => values.get(key) ?? UNKNOWN));
        const scripts = lines[0]?.startsWith("#!") ? [lines.join("\n")] : lines.map((line) => line.replace(/^@/, ""));
        const inner = (): Scope => child(scope, { args: [name, ...args], bash: /bash/.test(text) });
        return [
          ...needs.flatMap((need) => run(need, [], scope)),
          ...scripts.flatMap((line) => follow.line(line, inner())),
        ];
      });
    const scope = child(outer, { cwd, env: exported });
    if (/^set dotenv-load/m.test(text)) follow.line("set -a; . ./.env", scope);
    const steps = run(asked ?? [...recipes.keys()][0] ?? "", given, scope);
    return steps.some((step) => !follow.isRunner(step) && step.shell.includes(UNKNOWN)) ? undefined : steps;
  }
  return undefined;
};
