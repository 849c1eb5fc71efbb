// Has the project's own compiler write each side's declarations, and say where the new cannot stand in for the old.

import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { isInside } from "../../../base/authority.ts";
import type { Exit } from "../../../base/command.ts";
import { ancestorsOf } from "../../../base/disk.ts";
import { writeFile } from "../../../base/files.ts";
import { readJson, readText } from "../../../base/read.ts";
import type { Compared } from "../../api.ts";
import type { RunContext } from "../../runner.ts";

/** An export that both sides have. Its files are sources, from the tree's root. */
export interface Kept {
  label: string;
  name: string;
  before: string;
  after: string;
}

const WORK = "jit_review_api";
const HELPERS = `declare function a<T>(): T;
type Wide<T> = T extends string ? string : T extends number ? number : T extends boolean ? boolean : T;
type Strict<T> = { [K in keyof T]: T[K] extends (...args: infer A) => infer R ? (...args: A) => R : T[K] };
const mustFail: number = "";`;

/**
 * Pairs of a type that is wanted and one that is given. Those that make no sense for a name, such as the parameters of
 * a constant, also fail when both sides are the parent, and are dropped for that.
 */
function demands(old: string, now: string): [wanted: string, given: string][] {
  return [
    [`Wide<typeof ${old}>`, `typeof ${now}`],
    [`Parameters<typeof ${now}>`, `Parameters<typeof ${old}>`],
    [`ConstructorParameters<typeof ${now}>`, `ConstructorParameters<typeof ${old}>`],
    // The compiler lets a method take less than before, unless it is compared as a function.
    [`Strict<InstanceType<typeof ${old}>>`, `InstanceType<typeof ${now}>`],
    ...["", "<any>", "<any, any>"].flatMap((args): [string, string][] => [
      [now + args, old + args],
      [`keyof ${now}${args}`, `keyof ${old}${args}`],
    ]),
  ];
}

export function compilerFor({ tree }: RunContext, folder: string): string | undefined {
  const folders = [folder, ...ancestorsOf(folder)].filter((each) => isInside(tree, each));
  return folders.map((each) => join(each, "node_modules/typescript/bin/tsc")).find(existsSync);
}

function compile(context: RunContext, folder: string, files: string[], options: object): Promise<Exit> {
  const own = [folder, context.tree].map((each) => join(each, "tsconfig.json")).find(existsSync);
  const plain = {
    composite: false,
    incremental: false,
    tsBuildInfoFile: null,
    skipLibCheck: true,
    rootDir: context.tree,
  };
  const compilerOptions = { ...(!own && { module: "nodenext", target: "esnext", strict: true }), ...plain, ...options };
  const config = join(folder, `${WORK}.json`);
  writeFile(config, JSON.stringify({ extends: own, compilerOptions, files, include: [] }));
  const argv = [process.execPath, compilerFor(context, folder) ?? "", "-p", config, "--pretty", "false"];
  return context.exec({ argv, cwd: folder, role: "support" });
}

const declarationOf = (source: string): string => source.replace(/(\.d)?\.([cm]?)tsx?$/, ".d.$2ts");

/** Errors in the code do not matter, as long as the declarations come. Returns the run when they do not. */
export async function declare(
  context: RunContext,
  folder: string,
  files: string[],
  into: string,
): Promise<Exit | undefined> {
  const { version = "" } =
    readJson<{ version?: string }>(join(compilerFor(context, folder) ?? "", "../../package.json")) ?? {};
  // From 5.6 on, the compiler can leave out checking the code, which is most of its time.
  const quick = version.localeCompare("5.6", "en", { numeric: true }) >= 0 && { noCheck: true };
  const emit = {
    ...quick,
    noEmit: false,
    noEmitOnError: false,
    declaration: true,
    emitDeclarationOnly: true,
    listFiles: true,
  };
  const exit = await compile(context, folder, files, {
    ...emit,
    outDir: into,
    declarationDir: into,
    removeComments: true,
  });
  // Declarations that were written by hand are read, but not emitted.
  for (const path of (exit.output.match(/^.*\.d\.[cm]?ts$/gm) ?? []).map((each) => resolve(folder, each)))
    if (isInside(context.tree, path) && !path.includes("node_modules"))
      writeFile(join(into, relative(context.tree, path)), readText(path) ?? "");
  return files.every((file) => existsSync(join(into, declarationOf(relative(context.tree, file))))) ? undefined : exit;
}

/** Without private members, which would keep any class from standing in for its own copy. */
function declarationsIn(folder: string): [path: string, text: string][] {
  return globSync("**/*.d.{ts,mts,cts}", { cwd: folder, dot: true })
    .sort()
    .map((path) => {
      const text = (readText(join(folder, path)) ?? "").replace(/^\s*(#private|private (?!constructor).*);$/gm, "");
      return [path, text.replace(/^(\s*)protected /gm, "$1")];
    });
}

export async function compareTypes(
  context: RunContext,
  folder: string,
  kept: Kept[],
  before: string,
  after: string,
): Promise<Compared> {
  const [old, now] = [declarationsIn(before), declarationsIn(after)];
  if (kept.length === 0 || String(old) === String(now)) return { breaks: [] };
  for (const [side, files] of Object.entries({ old, twin: old, now }))
    for (const [path, text] of files) writeFile(join(folder, WORK, side, path), text);

  const modules = new Map<string, string>();
  const nameIn = (side: string, source: string, name: string): string => {
    const path = `./${side}/${declarationOf(source).replace(/\.d\.([cm]?)ts$/, ".$1js")}`;
    modules.set(path, modules.get(path) ?? `m${modules.size}`);
    return `${modules.get(path)}.${name}`;
  };
  const cases = kept.flatMap(({ label, name, before: was, after: is }) => {
    const control = demands(nameIn("old", was, name), nameIn("twin", was, name));
    return demands(nameIn("old", was, name), nameIn("now", is, name)).map((real, at) => ({
      label,
      pairs: [real, control[at] ?? real],
    }));
  });
  const head = [
    ...[...modules].map(([path, alias]) => `import type * as ${alias} from "${path}";`),
    ...HELPERS.split("\n"),
  ];
  const lines = cases.flatMap(({ pairs }) =>
    pairs.map(([wanted, given]) => `{ const it: ${wanted} = a<${given}>(); }`),
  );
  const file = join(folder, WORK, "check.ts");
  writeFile(file, [...head, ...lines].join("\n"));
  const options = { noEmit: true, emitDeclarationOnly: false, noUnusedLocals: false, strictFunctionTypes: true };
  const exit = await compile(context, folder, [file], options);

  const errors = new Map(
    [...exit.output.matchAll(/check\.ts\((\d+),\d+\): error TS\d+: (.*(?:\r?\n .*)*)/g)].map(([, line, text = ""]) => [
      Number(line) - head.length,
      text.replace(/import\("[^"]*"(, \{.*?\} \})?\)\./g, "").split(/\s*\n\s*/),
    ]),
  );
  if (!errors.has(0)) return { breaks: [], failed: exit };
  const breaks = cases.flatMap(({ label }, at) => {
    const reasons = errors.has(2 * at + 2) ? undefined : errors.get(2 * at + 1);
    return reasons && !isOnlyGrowth(reasons, old)
      ? [{ name: label, message: `has another type: ${reasons.slice(-2).join(" ")}` }]
      : [];
  });
  return { breaks };
}

/** A class that gains a member breaks nobody, since its instances come from the package. */
function isOnlyGrowth(reasons: string[], old: [string, string][]): boolean {
  const text = reasons.join("\n");
  const { member, type } =
    (
      /Property '(?<member>\w+)' is missing in type '(?<type>\w+)/.exec(text) ??
      /Type '(?<type>\w+)\S*' is missing the following properties from type '.*': (?<member>\w+)/.exec(text)
    )?.groups ?? {};
  const body =
    type && new RegExp(`\\bclass ${type}\\b[^]*?^\\}`, "m").exec(old.map(([, each]) => each).join("\n"))?.[0];
  return Boolean(body && !new RegExp(`^\\s*(\\w+ )*${member}[?(<:;]`, "m").test(body));
}
