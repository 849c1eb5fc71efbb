// Follows tools that run many package scripts. Their caches are passed by, so none can hide an edit.

import { join } from "node:path";
import picomatch from "picomatch";
import { names, programName, sift, valuesOf } from "../../../command/arguments.ts";
import {
  type CommandWrapper,
  child,
  type Follower,
  literal,
  type Scope,
  type ShellStep,
  valuesIn,
} from "../../../command/follow/step.ts";
import { followScript } from "./package-managers.ts";
import { dependsOn, members, nearestPackage, type Package, readConfig, select, workspaceRoot } from "./packages.ts";

type Tasks = Record<string, { dependsOn?: unknown[] } | undefined>;

/** Runs tasks in packages, each after what it `dependsOn`: `^build` in its dependencies, `build` in itself. */
function taskGraph(wanted: string[], filters: string[], scope: Scope, follow: Follower): ShellStep[] | undefined {
  const root = workspaceRoot(scope.tree, scope.cwd);
  const turbo = readConfig<{ tasks?: Tasks; pipeline?: Tasks }>(join(root, "turbo.json"));
  const nx = readConfig<{ targetDefaults?: Tasks }>(join(root, "nx.json"));
  const tasks = turbo?.tasks ?? turbo?.pipeline ?? nx?.targetDefaults ?? {};
  const all = members(scope.tree, scope.cwd);
  const done = new Set<string>();
  const run = (owner: Package, task: string): ShellStep[] => {
    const id = `${owner.manifest.name ?? owner.folder}#${task}`;
    if (done.has(id)) return [];
    done.add(id);
    const needs = ((tasks[id] ?? tasks[task])?.dependsOn ?? []).filter((each) => typeof each === "string");
    const before = needs.flatMap((need) => {
      const [, upstream, named, name = ""] = /^(\^)?(?:(.*)#)?(.*)$/s.exec(need) ?? [];
      const owners = all.filter((each) =>
        upstream ? dependsOn(owner, each) : named ? each.manifest.name === named : each === owner,
      );
      return owners.flatMap((each) => run(each, name));
    });
    return [...before, ...followScript(owner, task, [], scope, follow)];
  };
  const steps = wanted.flatMap((task) => select(all, filters, root).flatMap((owner) => run(owner, task)));
  return steps.length > 0 ? steps : undefined;
}

const FILTERS = names("--filter -F --scope -p --projects");
const TARGETS = names("-t --target --targets");

const monorepoTool: CommandWrapper = (words, scope, follow) => {
  const [program, ...all] = valuesIn(words);
  if (!/^(turbo|lerna|nx)$/.test(programName(program))) return undefined;
  const args = all.slice(0, [...all, "--"].indexOf("--"));
  const valued = [...FILTERS, ...names("--concurrency --ignore --exclude --cache-dir --base --head")];
  const { options, positionals } = sift(args, { valued, lists: TARGETS });
  const split = (values: string[]): string[] => values.flatMap((value) => value.split(","));
  const excluded = split(valuesOf(options, "--ignore", "--exclude")).map((name) => `!${name}`);
  const filters = [...split(valuesOf(options, ...FILTERS)), ...excluded];
  const [first = "", second = ""] = positionals;
  if (programName(program) !== "nx")
    return taskGraph(positionals.slice(first === "run" ? 1 : 0), filters, scope, follow);
  if (/^(run-many|affected)$/.test(first)) {
    const listed = options.filter((word, at) => !word.startsWith("-") && !valued.includes(options[at - 1] ?? ""));
    return taskGraph(split([...valuesOf(options, ...TARGETS), ...listed]), filters, scope, follow);
  }
  const [project = "", ...target] = first === "run" ? second.split(":") : [second, first];
  return taskGraph([target.join(":")], project ? [project] : [], scope, follow);
};

const scriptList: CommandWrapper = (words, scope, follow) => {
  const [program, ...args] = valuesIn(words);
  const tool = programName(program);
  const owner = /^(run-[sp]|npm-run-all2?|concurrently)$/.test(tool) && nearestPackage(scope.tree, scope.cwd);
  if (!owner) return undefined;
  const valued = names("--max-parallel --names --prefix-colors --success -m");
  const { positionals } = sift(args, {
    valued: tool === "concurrently" ? [...valued, ...names("-n -c -s -p")] : valued,
  });
  return positionals.flatMap((task) => {
    const shorthand = /^(npm|pnpm|yarn|bun):/;
    if (tool === "concurrently" && !shorthand.test(task)) return follow.line(task, child(scope));
    const [pattern = "", ...rest] = names(task.replace(shorthand, "")).filter((word) => word !== "--");
    const matches = picomatch(pattern.replaceAll(":", "/") || "/");
    const scripts = Object.keys(owner.manifest.scripts ?? {}).filter((name) => matches(name.replaceAll(":", "/")));
    return scripts.flatMap((name) => followScript(owner, name, rest.map(literal), scope, follow));
  });
};

export const ORCHESTRATORS: CommandWrapper[] = [monorepoTool, scriptList];
