// Makes the TypeScript runnable: as one compiled copy with its libraries inside, or as it is through tsx.

import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { HOME, LaunchError, sourceDigest, writableCache } from "../base/places.mjs";
import { publish } from "./publish.mjs";

/** Bundled CommonJS libraries still call `require` for Node's own modules. */
const REQUIRE = 'import{createRequire as __jitRequire}from"node:module";const require=__jitRequire(import.meta.url);';

const requireFrom = (installed) => createRequire(join(installed, "package.json"));

/** Compiles into `parent`, and returns the entry file. */
export async function compile(installed, parent) {
  const folder = await publish(join(parent, sourceDigest()), (outdir) =>
    requireFrom(installed)("esbuild").build({
      absWorkingDir: HOME,
      entryPoints: ["scripts/cli.ts"],
      outdir,
      outExtension: { ".js": ".mjs" },
      bundle: true,
      splitting: true,
      minifyWhitespace: true,
      minifySyntax: true,
      format: "esm",
      platform: "node",
      target: "node20",
      // The CommonJS build of jsonc-parser hides its `require` calls from a bundler.
      mainFields: ["module", "main"],
      tsconfig: join(HOME, "tsconfig.json"),
      banner: { js: REQUIRE },
      plugins: [resolveFrom(installed)],
      logLevel: "silent",
    }),
  );
  return join(folder, "cli.mjs");
}

/** A bare copy lies inside the user's project, whose own `zod` or `yaml` would otherwise be found first. */
function resolveFrom(installed) {
  return {
    name: "resolve-from-installed",
    setup(build) {
      build.onResolve({ filter: /^[^./]/ }, ({ path, kind, importer, pluginData }) => {
        if (pluginData || kind === "entry-point" || !importer.startsWith(join(HOME, "scripts"))) return undefined;
        return build.resolve(path, { kind, resolveDir: installed, pluginData: true });
      });
    },
  };
}

/** Returns nothing when there is nowhere to write or it does not compile; tsx then runs the source, and says why. */
export async function compileIntoCache(installed) {
  const cache = writableCache();
  return cache && compile(installed, join(cache, "compiled")).catch(() => undefined);
}

/** Registers tsx with the skill's own tsconfig, and returns the source's entry file. */
export async function sourceThroughTsx(installed) {
  const copySource = (draft) => {
    for (const name of ["scripts", "package.json", "tsconfig.json"])
      cpSync(join(HOME, name), join(draft, name), { recursive: true });
  };
  // Node looks for a file's dependencies in the folders above it.
  const root = installed === HOME ? HOME : await publish(join(installed, "source", sourceDigest()), copySource);
  process.env.TSX_TSCONFIG_PATH = join(root, "tsconfig.json");
  try {
    await import(pathToFileURL(requireFrom(installed).resolve("tsx")).href);
  } catch (error) {
    throw new LaunchError("tsx-missing", `tsx did not load: ${error.message}`, `Run npm ci in ${HOME}.`);
  }
  return join(root, "scripts", "cli.ts");
}
