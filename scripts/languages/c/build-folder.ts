// Configures a side's own build folder like the user's, for a command that expects one to be there.

import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { writeFile } from "../../base/files.ts";
import { readText } from "../../base/read.ts";
import { quote } from "../../base/text.ts";
import type { Builds } from "../language.ts";
import type { DependencyRules } from "../lending.ts";
import { tracks } from "../lending.ts";
import type { EnvChanges } from "../relocation.ts";
import { moveText } from "../relocation.ts";

export const MANIFEST: RegExp = /(^|\/)CMakeLists\.txt$/;

const FOLDER = /(^|\/)_?build$/;
/** What a person sets. The rest of a cache is what CMake found or made, and names the user's build. */
const CHOSEN =
  /^(?!CMAKE_|FETCHCONTENT_)(\w+):(?:BOOL|STRING|UNINITIALIZED)=(.*)$|^(CMAKE_(?:BUILD_TYPE|PREFIX_PATH|TOOLCHAIN_FILE|(?:C|CXX)_(?:COMPILER|FLAGS|STANDARD))):\w+=(.+)$/gm;

export const dependencies: DependencyRules = {
  roleOf: (repo, path, isFolder) =>
    isFolder && existsSync(join(repo, path, "CMakeCache.txt")) ? "outputs" : undefined,
  lend(lending): EnvChanges {
    if (!tracks(lending, MANIFEST)) return {};
    const { repo, store, ignored, moves } = lending;
    const options = join(store, "cmake-options");
    for (const folder of ignored.map((path) => path.replace(/\/$/, "")).filter((path) => FOLDER.test(path))) {
      const cache = moveText(moves, readText(join(repo, folder, "CMakeCache.txt")) ?? "");
      const lines = [...cache.matchAll(CHOSEN)].map(
        ([, a, b, name = a, value = b]) => `set(${name} [==[${value}]==] CACHE STRING "")\n`,
      );
      writeFile(join(options, `${folder}.cmake`), lines.join(""));
    }
    return { JIT_REVIEW_CMAKE_OPTIONS: options };
  },
  programs: ["cmake", "cc", "c++"],
  variables: /^(CC|CXX|(C|CXX|CPP|LD)FLAGS|CMAKE_\w+)$/,
};

export const builds: Builds = {
  forOutputs(tree, outputs) {
    const ours = outputs.filter((path) => FOLDER.test(path) && existsSync(join(tree, path, "../CMakeLists.txt")));
    const steps = ours.map((path) => {
      const name = posix.basename(path);
      const shell = `cmake -C "$JIT_REVIEW_CMAKE_OPTIONS"/${quote(path)}.cmake -S . -B ${name} && cmake --build ${name}`;
      return { shell, cwd: posix.dirname(path) };
    });
    return { builds: steps, orphans: outputs.filter((path) => !ours.includes(path)) };
  },
  isImported: () => false,
  compiles: () => false,
  compiledCopy: () => undefined,
};
