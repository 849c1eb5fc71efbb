// What JavaScript projects keep outside git: installed packages, caches and compiled files.

import { existsSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { realPath } from "../../../base/authority.ts";
import { ancestorsOf, pathsIn } from "../../../base/disk.ts";
import { names } from "../../../command/arguments.ts";
import type { DependencyRules, IgnoredRole } from "../../lending.ts";
import { readTsconfig } from "../tsconfig.ts";
import { CACHE, packagesIn } from "./installed-packages.ts";
import { installer } from "./installer.ts";
import { isModules, lendModules } from "./node-modules.ts";
import { carryPlugAndPlay } from "./plug-and-play.ts";

const CACHE_FOLDER =
  /^\.(turbo|nx|parcel-cache|vite|vitest|swc|wireit|tap|nyc_output|npm|pnpm-store|stryker-tmp)$|^playwright-report$/;
const YARN_ARCHIVES = /(^|\/)\.yarn\/(cache|unplugged)$/;
const COMPILED_SCRIPT = /\.(d\.[cm]?ts|[cm]?jsx?)(\.map)?$/;
const SCRIPT_SOURCES = [".ts", ".tsx", ".mts", ".cts", ".coffee"];

function roleOf(repo: string, path: string, isFolder: boolean): IgnoredRole | undefined {
  const [full, name] = [join(repo, path), posix.basename(path)];
  if (!isFolder) {
    const isCompiled =
      COMPILED_SCRIPT.test(name) && SCRIPT_SOURCES.some((ending) => existsSync(full.replace(COMPILED_SCRIPT, ending)));
    return isCompiled || name.endsWith(".tsbuildinfo") ? "outputs" : undefined;
  }
  if (isModules(path)) return "installed";
  if (CACHE_FOLDER.test(name) || YARN_ARCHIVES.test(path)) return "unrelated";
  const outDir = readTsconfig(join(dirname(full), "tsconfig.json")).compilerOptions?.outDir;
  return /^\.(next|tshy.*)$/.test(name) || outDir?.replace(/^\.\//, "").split("/")[0] === name ? "outputs" : undefined;
}

/** The installer's own records, and each package's manifest. A link to the project's code has none. */
function marksOf(folder: string): string[] {
  const records = pathsIn(folder).filter((path) => basename(path)[0] === "." && !CACHE.test(basename(path)));
  const packages = packagesIn(folder).filter(({ path, isLink }) => !isLink || realPath(path).includes("node_modules"));
  return [...records, ...packages.map(({ path }) => join(path, "package.json"))];
}

export const dependencies: DependencyRules = {
  roleOf,
  installState: /(^|\/)(\.pnp\.[^/]+|\.yarn\/install-state\.gz)$/,
  carry: carryPlugAndPlay,
  lend: lendModules,
  installer,
  namedBy: /node_modules|["'`](node|npm|npx|pnpm|yarn|bun|deno)["'` ]|^ *(node|npm|npx|pnpm|yarn) [^=:]/,
  programs: names("node npm pnpm yarn bun deno"),
  variables: /^NODE_(ENV|OPTIONS|PATH)$/,
  marks(repo, installed) {
    const above = [repo, ...ancestorsOf(repo)].map((folder) => join(folder, "node_modules"));
    return [...new Set([...installed.filter(isModules).map((path) => join(repo, path)), ...above])].flatMap(marksOf);
  },
};
