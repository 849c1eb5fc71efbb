// Writes the case of a probe or of a shell script as a test of the project's framework.

import { homedir } from "node:os";
import { join, posix } from "node:path";
import { readText } from "../../base/read.ts";
import type { CasePlace } from "../../evidence/case-place.ts";
import { foldersAbove } from "../../languages/links.ts";
import { languageOf } from "../../languages/list.ts";
import { programsIn } from "../../languages/programs.ts";
import { oneCase } from "../../languages/syntax/one-case.ts";
import { BREAK, type Draft } from "../../languages/writer.ts";
import type { CheckOf } from "../../model/check.ts";
import type { Observation } from "../../model/observation.ts";
import { parentRuns, runScript } from "../../runs/cases.ts";
import type { JobContext } from "../../runs/job-context.ts";
import { seenIn, seenInAll } from "../../runs/probe.ts";
import { isNamedAsTest } from "../../runs/probe-script.ts";
import { routesFor } from "../../runs/routes.ts";
import { isShellScript } from "../../runs/shell-cases.ts";
import { linesOfCase, PLACEHOLDER } from "./assertions.ts";
import { shellTest } from "./from-shell-case.ts";

/** The ways to write it, the plainest first: only a run tells whether a call's value has to be awaited. */
export async function caseTests(
  job: JobContext,
  { script, label }: CheckOf<"case">,
  place: CasePlace,
): Promise<string[]> {
  const { trees, repo, folder, changed = [] } = job.review;
  const writer = languageOf(place.path)?.writer;
  const parent = seenInAll(await parentRuns(job, script), label, "parent");
  const diff = seenIn(await runScript(job, trees.diff, script, {}), label, "diff");
  if (!writer || !diff || !/value|error/.test(parent[0]?.status ?? "")) return [];
  const followed = job.followed(trees.diff);
  const draft: Draft = {
    ...place,
    title: label,
    runner: routesFor(followed, place.path)[0]?.runner.name ?? "",
    neighbour: readText(join(trees.diff.path, place.neighbour)) ?? script.code,
    from: script.at ?? (isNamedAsTest(script) ? posix.dirname(script.file) : ""),
  };
  const seen: [Observation[], Observation] = [parent, diff];
  const written = async (awaits: boolean): Promise<string | undefined> => {
    if (isShellScript(script)) {
      const programs = programsIn(trees.diff.path, [...changed.flatMap(foldersAbove), followed.declared.cwd, ""]);
      return shellTest(script, seen, programs, writer, draft);
    }
    return oneCase({ ...script, file: script.file.replace(/\.txt$/, "") }, writer, draft, (made, callee) => {
      const lines = linesOfCase({ ...made, awaits: made.awaits ?? awaits }, callee, label, seen, writer);
      const [first, ...rest] = lines.map((line) => writer.statements(line, draft));
      return first && [...first, ...rest.flatMap((each) => each ?? [])];
    });
  };
  const local = [repo, folder, trees.parent.path, trees.diff.path, `${homedir()}/`].filter(({ length }) => length > 2);
  return [...new Set([await written(false), await written(true)])]
    .flatMap((code) => code?.replaceAll(BREAK, "\n") ?? [])
    .filter((code) => !PLACEHOLDER.test(code) && !local.some((path) => code.includes(path)));
}
