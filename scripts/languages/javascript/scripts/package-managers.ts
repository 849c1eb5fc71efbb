// Follows npm, pnpm, yarn, bun and deno into the scripts and programs that they start.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { firstPositional, names, programName, sift, valuesOf } from "../../../command/arguments.ts";
import {
  type CommandWrapper,
  child,
  type Follower,
  literal,
  pathWith,
  type Scope,
  type ShellStep,
  textOf,
  upwards,
  valuesIn,
  type Word,
  within,
} from "../../../command/follow/step.ts";
import { binFolders, members, nearestPackage, type Package, readConfig, select, workspaceRoot } from "./packages.ts";

const usesPlugAndPlay = ({ tree, cwd }: Scope): boolean =>
  upwards(tree, cwd).some((folder) => existsSync(join(folder, ".pnp.cjs")));

/** The scope in which a package manager starts a program. */
function withBins(scope: Scope, cwd: string = scope.cwd): Scope {
  const prefix = usesPlugAndPlay(scope) && !scope.prefix.includes("yarn") ? ["yarn", "exec"] : [];
  const env = { PATH: pathWith(scope, binFolders(scope.tree, cwd)) };
  return child(scope, { cwd, env, prefix: [...scope.prefix, ...prefix] });
}

/** One script of a package, with its pre- and post-script. */
export function followScript(owner: Package, name: string, args: Word[], scope: Scope, follow: Follower): ShellStep[] {
  const { folder, manifest } = owner;
  if (typeof manifest.scripts?.[name] !== "string") return [];
  const config = Object.entries(manifest.config ?? {}).map(([key, value]) => [`npm_package_config_${key}`, `${value}`]);
  // Yarn 2 and later run no pre- and post-scripts.
  const hooks = !upwards(scope.tree, folder).some((each) => existsSync(join(each, ".yarnrc.yml")));
  return (hooks ? [`pre${name}`, name, `post${name}`] : [name]).flatMap((event) => {
    const script = manifest.scripts?.[event];
    if (typeof script !== "string") return [];
    const env = {
      ...Object.fromEntries(config),
      INIT_CWD: scope.cwd,
      npm_lifecycle_event: event,
      npm_lifecycle_script: script,
      npm_package_json: join(folder, "package.json"),
      npm_package_name: manifest.name ?? "",
      npm_package_version: manifest.version ?? "",
    };
    const line = event === name ? `${script} ${textOf(args)}` : script;
    return within(child(withBins(scope, folder), { env }), "npm", event, (inner) => follow.line(line, inner));
  });
}

const FOLDER_OPTIONS = names("--prefix -C --dir --cwd");
const FILTER_OPTIONS = names("--workspace --filter -F --include --from");
const VALUED = [
  ...FOLDER_OPTIONS,
  ...FILTER_OPTIONS,
  ...names("--loglevel --reporter --workspace-concurrency --exclude -j --jobs --package"),
];
const NOT_SCRIPTS = /^(install|i|ci|add|audit|pack|publish|link|rebuild|dedupe|outdated|ls)$/;

interface Call {
  /** The package manager's own options. */
  options: string[];
  verb: "run" | "exec" | "either";
  /** The script or program, and its arguments. */
  rest: Word[];
}

function readCall(manager: string, words: Word[]): Call | undefined {
  const argv = valuesIn(words);
  const valued = manager === "npm" ? [...VALUED, "-w"] : VALUED;
  const implied: string[] = [];
  let at = firstPositional(argv, valued);
  if (manager === "yarn" && argv[at] === "workspace") {
    implied.push("--filter", argv[at + 1] ?? "");
    at = firstPositional(argv, valued, at + 2);
  } else if (argv[at] === "workspaces" || argv[at] === "recursive") {
    implied.push("--recursive");
    at = firstPositional(argv, valued, at + (argv[at + 1] === "foreach" ? 2 : 1));
  }
  const word = argv[at] ?? "install";
  const verb = /^run(-script)?$/.test(word) ? "run" : /^(exec|x|dlx)$/.test(word) ? "exec" : "either";
  if (verb !== "either") at = firstPositional(argv, valued, at + 1);
  else if (NOT_SCRIPTS.test(word) || (manager === "bun" && /^(test|build)$/.test(word))) return undefined;
  const options = [...implied, ...argv.slice(1, at)];
  const [name, ...after] = words.slice(at);
  if (!name) return undefined;
  const script = verb === "either" && /^(t|tst)$/.test(word) ? literal("test") : name;
  if (manager !== "npm") return { options, verb, rest: [script, ...after.slice(after[0]?.value === "--" ? 1 : 0)] };
  // npm takes every option before `--` for itself.
  const dashes = options.includes("--") ? -1 : [...valuesIn(after), "--"].indexOf("--");
  const own = sift(valuesIn(after.slice(0, Math.max(dashes, 0))), { valued });
  const rest = [script, ...own.positionals.map(literal), ...after.slice(dashes + 1)];
  return { options: [...options, ...own.options], verb, rest };
}

function chosenPackages(manager: string, options: string[], scope: Scope): Package[] {
  const { tree } = scope;
  const cwd = resolve(scope.cwd, valuesOf(options, ...FOLDER_OPTIONS)[0] ?? ".");
  const has = (list: string): boolean => names(list).some((flag) => options.includes(flag));
  const filters = [
    ...valuesOf(options, ...FILTER_OPTIONS, ...(manager === "npm" ? ["-w"] : [])),
    ...valuesOf(options, "--exclude").map((name) => `!${name}`),
  ];
  const atRoot = manager === "pnpm" && has("-w --workspace-root");
  const here = nearestPackage(tree, atRoot ? workspaceRoot(tree, cwd) : cwd);
  const own = here ? [here] : [];
  if (filters.length === 0 && !has("--workspaces -ws --ws -r --recursive")) return own;
  return [...(has("--include-workspace-root") ? own : []), ...select(members(tree, cwd), filters, cwd)];
}

const packageManager: CommandWrapper = (words, scope, follow) => {
  const manager = programName(words[0]?.value);
  const call = /^(npm|pnpm|yarn|bun)$/.test(manager) ? readCall(manager, words) : undefined;
  if (!call) return undefined;
  const [{ value: name } = literal(""), ...args] = call.rest;
  const chosen = chosenPackages(manager, call.options, scope);
  if (call.verb !== "exec" && chosen.some(({ manifest }) => manifest.scripts?.[name])) {
    return chosen.flatMap((owner) => followScript(owner, name, args, scope, follow));
  }
  if (call.options.includes("--if-present")) return [];
  const runsFile = manager === "bun" && /\.\w+$/.test(name);
  if (call.verb !== "exec" && (manager === "npm" || name === "test" || runsFile)) return undefined;
  const isHere = chosen.length === 0 || chosen[0]?.folder === nearestPackage(scope.tree, scope.cwd)?.folder;
  const folders = isHere && chosen.length < 2 ? [scope.cwd] : chosen.map(({ folder }) => folder);
  return folders.flatMap((folder) => follow.words(withoutVersion(call.rest), withBins(scope, folder)));
};

function withoutVersion([program, ...args]: Word[]): Word[] {
  return program ? [literal(program.value.replace(/(?<=.)@[^/]*$/, "")), ...args] : [];
}

const packageRunner: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  if (!/^(npx|pnpx|bunx)$/.test(programName(argv[0]))) return undefined;
  const at = firstPositional(argv, names("-p --package -w --workspace --prefix"));
  if (/^(-c|--call)$/.test(argv[at - 1] ?? "")) return follow.line(argv[at] ?? "", withBins(scope));
  const [member] = valuesOf(argv.slice(0, at), "-w", "--workspace");
  const [owner] = member ? select(members(scope.tree, scope.cwd), [member], scope.cwd) : [];
  return follow.words(withoutVersion(words.slice(at)), withBins(scope, owner?.folder));
};

type DenoTask = string | { command?: string; dependencies?: string[] };

const denoTask: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  if (programName(argv[0]) !== "deno" || argv[1] !== "task") return undefined;
  const at = firstPositional(argv, names("--cwd -c --config"), 2);
  const name = argv[at] ?? "";
  for (const cwd of upwards(scope.tree, scope.cwd)) {
    const read = (file: string) => readConfig<{ tasks?: Record<string, DenoTask> }>(join(cwd, file))?.tasks;
    const tasks = read("deno.json") ?? read("deno.jsonc") ?? {};
    const run = (each: string, args: Word[], outer: Scope): ShellStep[] =>
      within(withBins(outer, cwd), "deno", each, (inner) => {
        const task = tasks[each];
        const { command = "", dependencies = [] } = typeof task === "string" ? { command: task } : (task ?? {});
        const before = dependencies.flatMap((dependency) => run(dependency, [], inner));
        return [...before, ...follow.line(`${command} ${textOf(args)}`, inner)];
      });
    if (tasks[name]) return run(name, words.slice(at + 1), scope);
  }
  const owner = nearestPackage(scope.tree, scope.cwd);
  return owner?.manifest.scripts?.[name] ? followScript(owner, name, words.slice(at + 1), scope, follow) : undefined;
};

const nodeRun: CommandWrapper = ([program, flag, name, , ...args], scope, follow) => {
  const owner = program?.value === "node" && flag?.value === "--run" && nearestPackage(scope.tree, scope.cwd);
  if (!owner || !name) return undefined;
  const scripts = { ...owner.manifest.scripts, [`pre${name.value}`]: "", [`post${name.value}`]: "" };
  return followScript({ ...owner, manifest: { ...owner.manifest, scripts } }, name.value, args, scope, follow);
};

export const SCRIPT_RUNNERS: CommandWrapper[] = [packageManager, packageRunner, denoTask, nodeRun];
