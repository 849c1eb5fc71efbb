// C and C++.

import { posix } from "node:path";
import { atTop, namedLike } from "../conventions.ts";
import type { Language } from "../language.ts";
import { builds, dependencies, MANIFEST } from "./build-folder.ts";
import { ctest } from "./ctest.ts";

export const c: Language = {
  name: "c",
  source: /\.(c|cc|cpp|cxx|h|hh|hpp|hxx)$/,
  runners: [ctest],
  files: {
    tests: /(_unittest|Tests?)\.(c|cc|cpp|cxx)$/,
    settings: new RegExp(`${MANIFEST.source}|\\.cmake$|CMake\\w*Presets\\.json$`),
  },
  testPath(stem, source, neighbour) {
    const name = `${stem}_test${(neighbour ?? source).endsWith(".c") ? ".c" : ".cpp"}`;
    return neighbour && ctest.accepts(neighbour)
      ? namedLike(neighbour, stem, name)
      : posix.join(posix.dirname(neighbour ?? "tests/any"), name);
  },
  canary: (text, mark) => atTop(text, `#error ${mark}`),
  commands: { checks: /^(clang-(format|tidy)|cppcheck|cpplint|gcovr|lcov)(-\d+)?( |$)/ },
  dependencies,
  builds,
};
