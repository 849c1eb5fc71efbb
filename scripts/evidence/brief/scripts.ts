// Finds the scripts that load the change and that no manifest offers as a program.

import { posix } from "node:path";
import { inTree, interpreterOf } from "../../languages/conventions.ts";
import { isProductFile, isTestFile } from "../../languages/file-roles.ts";
import { languageOf } from "../../languages/list.ts";
import { distancesFrom, type ImportGraph } from "../import-graph.ts";

const MAX_SCRIPTS = 4;
const SPAWNS = /spawn|exec|subprocess/;

/** The command that starts each, the nearest to the change first. A script says that it is one, or a test spawns it. */
export function scriptsLoading(changed: string[], graph: ImportGraph): string[] {
  const { texts, importers, paths } = graph;
  const spawning = [...texts].flatMap(([path, code]) => (isTestFile(path) && SPAWNS.test(code) ? code : []));
  return [...distancesFrom(graph, changed).keys()]
    .filter(isProductFile)
    .flatMap((path) => {
      const code = texts.get(path) ?? "";
      const script = languageOf(path)?.commandLine?.script;
      const interpreter = interpreterOf(code);
      const isSpawned = (): boolean =>
        !importers.get(path)?.length && spawning.some((test) => test.includes(posix.basename(path)));
      if (!(interpreter || script?.mark.test(code) || isSpawned())) return [];
      return script?.start(path, code, paths) ?? (interpreter ? `${interpreter} ${inTree(path)}` : []);
    })
    .slice(0, MAX_SCRIPTS);
}
