// Tells which of the project's test files the declared command selects. What is not known to be selected is left out.

import { join } from "node:path";
import { languageOf } from "../languages/list.ts";
import { PICKS_BY_STATE } from "../languages/path-arguments.ts";
import { type Followed, type Route, routesFor } from "./routes.ts";

/** Whether this route may be asked to run one of the project's own test files. */
export function selects(tree: string, { runner, invocation, isKnown }: Route, file: string): boolean {
  const picksByState = invocation.argv.some((word) => PICKS_BY_STATE.test(word));
  return isKnown && !picksByState && runner.selects(invocation, join(tree, file), tree);
}

/** Those of these files that are worth a run. A runner may still find that the command takes no test of one. */
export function inSuite(followed: Followed, files: string[]): string[] {
  const { tree } = followed;
  const takes = (route: Route, file: string): boolean => {
    if (selects(tree, route, file)) return true;
    const builds = route.builds.length > 0 ? languageOf(file)?.builds : undefined;
    // Whether its compiled copy is selected shows only after the build.
    return route.isKnown && Boolean(builds?.compiles(file));
  };
  return files.filter((file) => routesFor(followed, file).some((route) => takes(route, file)));
}
