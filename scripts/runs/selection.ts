// Tells which of the project's test files the declared command selects.

import { extname, join, resolve } from "node:path";
import { entryAt, isFolder } from "../base/disk.ts";
import { valuesOf } from "../command/arguments.ts";
import { holdsTests, isTestFile } from "../languages/file-roles.ts";
import { fromRoot } from "../languages/units.ts";
import { type Followed, type Route, routesFor } from "./routes.ts";

const EXCLUDES = ["--ignore", "--ignore-glob", "--exclude", "--deselect", "--testPathIgnorePatterns"];
const LOADS = ["--require", "-r", "--import", "--preload", "--file", "--config", "-c", "--settings"];

/** Those of these files that a known runner of the declared command would take. Others may be left out for a reason. */
export function inSuite(followed: Followed, files: string[]): string[] {
  const { tree } = followed;
  const takes = ({ invocation: { argv, cwd } }: Route, file: string): boolean => {
    // A glob stands for its folder, and a name with dots may be a module's.
    const placesOf = (word: string): string[] =>
      [
        word.replace(/::.*|[^/]*([*?{[]|\.\.\.).*$/s, ""),
        ...["", extname(file)].map((ending) => word.replaceAll(".", "/") + ending),
      ]
        .map((path) => fromRoot(tree, resolve(cwd, path)))
        .filter((place) => place !== fromRoot(tree, cwd) && place[0] !== "." && entryAt(join(tree, place)));
    const holds = (place: string, path: string): boolean => `${path}/`.startsWith(`${place}/`);
    const selects = (place: string): boolean =>
      isFolder(join(tree, place))
        ? isTestFile(`${place}/any`) || files.some((each) => holds(place, each))
        : holdsTests(place);
    const [excluded, loaded] = [valuesOf(argv, ...EXCLUDES), valuesOf(argv, ...LOADS)];
    // A bare `test` is more often a subcommand than a folder.
    const words = argv.slice(1).filter((word) => word[0] !== "-" && !["test", ...excluded, ...loaded].includes(word));
    const named = words.flatMap(placesOf).filter(selects);
    const leftOut = excluded.filter((word) => /^[^*?{[]*(\/[*/]+)?$/.test(word)).flatMap(placesOf);
    const isIn = (places: string[]): boolean => places.some((place) => holds(place, file));
    return !isIn(leftOut) && (named.length === 0 || isIn(named));
  };
  return files.filter((file) => routesFor(followed, file).some((route) => takes(route, file)));
}
