// Follows make into the recipes of a target and its prerequisites. Every recipe counts as out of date.
// make itself cannot be asked: even under -n or -pq it runs `$(shell)` and remakes included files, and `doctor` follows
// commands in the user's own checkout.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Env } from "../../base/command.ts";
import { readText } from "../../base/read.ts";
import { quote } from "../../base/text.ts";
import { names, programName, sift, valuesOf } from "../arguments.ts";
import { type CommandWrapper, child, lookUp, type Scope, type ShellStep, UNKNOWN, valuesIn, within } from "./step.ts";

interface Makefile {
  variables: Map<string, string>;
  exported: Set<string>;
  rules: Map<string, { needs: string[]; recipe: string[]; variables: Env }>;
  /** Special targets that change how recipes run, such as `.ONESHELL`, are rules like any other. */
  expand(text: string, automatic?: Env): string;
}

const MAX_NESTING = 12;
const MAX_EXPANSIONS = 20_000;
const REFERENCE = /\$(?:\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)|\{([^{}]*)\}|(.))/gs;
const ASSIGNMENT = /^(export\s+|override\s+)?([\w.-]+)\s*(\?|\+|:{1,3}|!)?=\s*(.*)$/;

/** Reads what test targets commonly use. A function that it does not know expands to `UNKNOWN`. */
function parseMakefile(text: string, overrides: Env, scope: Scope): Makefile {
  const variables = new Map(Object.entries({ MAKE: "make", RM: "rm -f", CC: "cc", CURDIR: scope.cwd, ...overrides }));
  let budget = MAX_EXPANSIONS;
  const expand = (source: string, automatic: Env = {}, depth: number = 0): string =>
    source.replace(REFERENCE, (_, round?: string, curly?: string, single?: string) => {
      if (single === "$") return "$";
      if (depth > MAX_NESTING || budget-- < 0) return UNKNOWN;
      const name = expand(round ?? curly ?? single ?? "", automatic, depth + 1);
      if (name.startsWith("shell ")) return `$(${name.slice("shell ".length)})`;
      if (/[\s:]/.test(name)) return UNKNOWN;
      const value = Object.hasOwn(automatic, name) ? automatic[name] : (variables.get(name) ?? lookUp(scope, name));
      return typeof value === "string" ? expand(value, automatic, depth + 1) : "";
    });
  const file: Makefile = { variables, exported: new Set(Object.keys(overrides)), rules: new Map(), expand };
  const branches: { active: boolean; taken: boolean }[] = [];
  const holds = (condition: string): boolean => {
    const [, not, kind, operand = ""] = /^if(n)?(eq|def)\s*(.*)$/.exec(condition) ?? [];
    const sides = expand(operand)
      .replace(/^\(|\)$/g, "")
      .split(/,|["']\s+["']/);
    const [left, right] = sides.map((side) => side.trim().replace(/["']/g, ""));
    return !kind || (kind === "eq" ? left === right : expand(`$(${operand})`) !== "") !== Boolean(not);
  };
  let current: string[][] = [];
  const read = (source: string, depth: number): void => {
    for (const raw of source
      .replace(/^define\b[\s\S]*?^endef/gm, "")
      .replace(/\\\n\s*/g, " ")
      .split("\n")) {
      const line = raw.startsWith("\t") ? raw : raw.replace(/(^|\s)#.*/, "").trim();
      const branch = branches.at(-1);
      if (/^ifn?(eq|def)\b/.test(line)) branches.push({ active: holds(line), taken: holds(line) });
      else if (branch && /^else\b/.test(line)) {
        branch.active = !branch.taken && holds(line.slice("else".length).trim());
        branch.taken ||= branch.active;
      } else if (line === "endif") branches.pop();
      else if (!line || branches.some(({ active }) => !active)) continue;
      else if (line.startsWith("\t") && current.length > 0) for (const recipe of current) recipe.push(line.trim());
      else if (/^[-s]?include\s/.test(line) && depth < 3) {
        for (const path of names(expand(line)).slice(1)) read(readText(resolve(scope.cwd, path)) ?? "", depth + 1);
      } else current = statement(line.trim(), file, overrides, scope);
    }
  };
  read(text, 0);
  return file;
}

/** Takes in an assignment, an export or a rule, and returns the recipes that the next lines belong to. */
function statement(line: string, file: Makefile, overrides: Env, scope: Scope): string[][] {
  const { variables, expand } = file;
  const [, keyword, name, operator = "", value = ""] = ASSIGNMENT.exec(line) ?? [];
  if (name) {
    if (keyword?.startsWith("export")) file.exported.add(name);
    const before = variables.get(name) ?? lookUp(scope, name);
    if (Object.hasOwn(overrides, name) || (operator === "?" && before !== undefined)) return [];
    if (operator.startsWith(":")) variables.set(name, expand(value).replaceAll("$", "$$$$"));
    else variables.set(name, operator === "+" ? `${before ?? ""} ${value}` : operator === "!" ? UNKNOWN : value);
    return [];
  }
  if (/^export\b/.test(line)) {
    for (const each of line === "export" ? ["*"] : names(line).slice(1)) file.exported.add(each);
    return [];
  }
  const [, targets, rest = "", inline] = /^([^:]+)::?([^;]*)(?:;(.*))?$/.exec(line) ?? [];
  return (targets ? names(expand(targets)) : []).map((target) => {
    const rule = file.rules.get(target) ?? { needs: [], recipe: [], variables: {} };
    file.rules.set(target, rule);
    const [, exported, variable, , setting = ""] = ASSIGNMENT.exec(rest.trim()) ?? [];
    if (variable && exported) file.exported.add(variable);
    if (variable) rule.variables[variable] = setting;
    else rule.needs.push(...names(expand(rest)).filter((need) => need && need !== "|"));
    if (inline) rule.recipe.push(inline.trim());
    return rule.recipe;
  });
}

export const make: CommandWrapper = (words, outer, follow) => {
  const [program = "", ...args] = valuesIn(words);
  if (!/^g?make$/.test(programName(program))) return undefined;
  const { positionals } = sift(args, { valued: names("-C --directory -f --file") });
  const scope = child(outer, { cwd: resolve(outer.cwd, ...valuesOf(args, "-C", "--directory")) });
  const candidates = [...valuesOf(args, "-f", "--file"), "GNUmakefile", "makefile", "Makefile"];
  const name = candidates.find((each) => existsSync(resolve(scope.cwd, each)));
  if (!name) return undefined;
  const settings = positionals.filter((word) => word.includes("="));
  const overrides = Object.fromEntries(settings.map((word) => word.split(/=(.*)/s, 2)));
  const file = parseMakefile(readText(resolve(scope.cwd, name)) ?? "", overrides, scope);
  const { rules, exported, expand } = file;
  const done = new Set<string>();
  const leftToMake = (target: string, inner: Scope): ShellStep => {
    const argv = [program, "-f", name, ...settings, target];
    return { argv, shell: argv.map(quote).join(" "), scope: inner };
  };
  const build = (target: string, inherited: Env, around: Scope): ShellStep[] => {
    if (done.has(target)) return [];
    done.add(target);
    const rule = rules.get(target);
    if (!rule)
      return existsSync(join(scope.cwd, target)) || target.includes(UNKNOWN) ? [] : [leftToMake(target, around)];
    return within(around, "make", target, (inner) => {
      const own = { ...inherited, ...rule.variables };
      const automatic = { ...own, "@": target, "<": rule.needs[0] ?? "", "^": rule.needs.join(" ") };
      const all = exported.has("*") || rules.has(".EXPORT_ALL_VARIABLES");
      const shown = [...file.variables.keys(), ...exported].filter(
        (each) => all || exported.has(each) || each in scope.base,
      );
      const env = Object.fromEntries(
        shown.filter((each) => /^\w+$/.test(each)).map((each) => [each, expand(`$(${each})`, own)]),
      );
      const lines = rule.recipe.map((line) => expand(line, automatic).trim());
      const bash = file.variables.get("SHELL")?.includes("bash");
      const steps = (rules.has(".ONESHELL") ? [lines.join("\n")] : lines).flatMap((line) =>
        follow
          .line(line.replace(/^[@+-]+/gm, ""), child(inner, { env, bash }))
          .map((step) => (/^[@+]*-/.test(line) ? { ...step, optional: true } : step)),
      );
      const unreadable = !steps.some(follow.isRunner) && [...lines, ...rule.needs].join().includes(UNKNOWN);
      if (unreadable) return [leftToMake(target, inner)];
      return [...rule.needs.flatMap((need) => build(need, own, inner)), ...steps];
    });
  };
  const asked = positionals.filter((word) => !word.includes("=") && !/^\d+$/.test(word));
  const first = file.variables.get(".DEFAULT_GOAL") ?? [...rules.keys()].find((target) => !/^\.|%/.test(target));
  return (asked.length > 0 ? asked : [first ?? "all"]).flatMap((target) => build(target, {}, scope));
};
