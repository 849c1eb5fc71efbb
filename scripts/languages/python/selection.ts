// Leaves out the test files that a Python command's paths and labels plainly do. Its runner decides on the rest.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isInside } from "../../base/authority.ts";
import { valuesOf } from "../../command/arguments.ts";
import type { Invocation } from "../runner.ts";

export function maySelect({ argv, cwd }: Invocation, path: string): boolean {
  // A name with dots may be a module's.
  const placesOf = (word: string): string[] =>
    [word.replace(/::.*/s, ""), word.replaceAll(".", "/"), `${word.replaceAll(".", "/")}.py`]
      .map((each) => resolve(cwd, each))
      .filter((place) => place !== "/" && existsSync(place));
  const holds = (place: string): boolean => isInside(place, path);
  const ignored = valuesOf(argv, "--ignore");
  // A bare `test` is more often a subcommand than a folder.
  const noTests = ["test", ...ignored, ...valuesOf(argv, "-t", "--top-level-directory", "--rootdir")];
  const words = argv.slice(1).filter((word) => word[0] !== "-" && !noTests.includes(word));
  // Any plugin may bring an option that takes a path, so the word after a long one does not plainly name tests.
  const mayBeValue = (word: string): boolean => /^(--[\w-]+|-[kp])$/.test(argv[argv.indexOf(word) - 1] ?? "");
  const namesTests = words.some(
    (word) =>
      !mayBeValue(word) &&
      /(^|[/._])tests?(\b|_)/.test(word) &&
      !/conf|settings|\.(ini|toml|cfg|xml)$/.test(word) &&
      placesOf(word).length > 0,
  );
  return !ignored.flatMap(placesOf).some(holds) && (!namesTests || words.flatMap(placesOf).some(holds));
}
