// The part of the search for leads that needs no test to fail: records the tests' calls, and replays them on both sides.

import { clip } from "../base/text.ts";
import type { ImportGraph } from "../evidence/import-graph.ts";
import { onParent, recordCalls } from "../evidence/recording.ts";
import { subjectOf } from "../evidence/related-tests.ts";
import type { Replayed } from "../evidence/replay.ts";
import { replayCalls } from "../evidence/replay.ts";
import { isProductFile } from "../languages/file-roles.ts";
import type { Language } from "../languages/language.ts";
import { languageOf } from "../languages/list.ts";
import type { TestDraft } from "../languages/replay.ts";
import type { Step, Value } from "../model/calls.ts";
import { callOf, codeOf, importsOf, labelOf, listOf } from "../model/calls.ts";
import type { Lead } from "../model/lead.ts";
import { standingLeads } from "../model/lead.ts";
import type { JobContext } from "../runs/job-context.ts";
import { routesFor } from "../runs/routes.ts";
import { addLeads, changeLeads, loadLeads } from "../store/leads.ts";

const RECORDING_SHARE = 0.5;
const IN_BRIEF = 8;

/** `related` are the project's tests, the nearest first. */
export async function replay(job: JobContext, graph: ImportGraph, related: string[]): Promise<void> {
  const { review } = job;
  const { folder, replaySeconds = 0 } = review;
  const deadline = job.now() + replaySeconds * 1000;
  const followed = job.followed(review.trees.diff);
  const usable = related.filter(
    (path) => languageOf(path)?.replay && routesFor(followed, path)[0] && onParent(review, path),
  );
  const language = languageOf(usable[0] ?? "");
  if (!language?.replay || replaySeconds === 0 || !review.files.some(({ path }) => isProductFile(path))) return;
  const tests = usable.filter((path) => languageOf(path) === language);
  const recorded = await recordCalls(job, language.replay, graph, tests, replaySeconds * 1000 * RECORDING_SHARE);
  if (recorded.length === 0)
    return changeLeads(folder, (all) => Object.assign(all, { replayed: { calls: 0, differences: 0 } }));
  const realCalls = recorded
    .filter(({ marks }) => marks.length > 0)
    .slice(0, IN_BRIEF)
    .map((call) => ({ call: clip(labelOf(call), 300), test: call.test, reaches: call.marks.at(-1) ?? "" }));
  changeLeads(folder, (all) => Object.assign(all, { realCalls }));

  const budgetMs = Math.max(deadline - job.now(), replaySeconds * 1000 * (1 - RECORDING_SHARE));
  const { leads, ...replayed } = await replayCalls(job, language.replay, recorded, budgetMs);
  // A test of the project that fails has already said it.
  const said = standingLeads(loadLeads(folder).leads).flatMap(({ kind, cause }) => (kind === "suite" && cause) || []);
  const fresh = leads.filter(({ cause }) => !cause || !said.includes(cause));
  addLeads(
    folder,
    fresh.map(({ call, ...lead }, at) => ({ ...lead, test: testOf(job, language, { ...lead, call }, at + 1, tests) })),
  );
  changeLeads(folder, (all) => Object.assign(all, { replayed }));
}

/** The lead as a test of the project's framework, beside the one that made the call. */
function testOf(
  job: JobContext,
  language: Language,
  { call, parent, diff, location }: Replayed["leads"][0],
  number: number,
  tests: string[],
): Lead["test"] {
  const last = call.steps.at(-1) as Step;
  const [, failing, error, first = "", afterwards, second] =
    /^(?:step (\d+) (throws .*?); then )?(.*?)(?:; arguments afterwards: (.*?))?(?:; second call: (.*))?$/s.exec(
      parent,
    ) ?? [];
  const lines: TestDraft["lines"] = call.steps
    .slice(0, -1)
    .map((step, at) => ({ ...step, code: callOf(step), gives: at + 1 === Number(failing) ? error : undefined }));
  const either = `${parent} ${diff}`;
  const mindsArguments = either.includes("; arguments afterwards: ");
  const values: Value[] = [];
  const hoisted = (value: Value): Value => {
    if (typeof value === "object" && value.kind === "named") return { ...value, items: value.items?.map(hoisted) };
    lines.push({ name: `argument${values.push(value)}`, code: codeOf(value) });
    return { open: `argument${values.length}` };
  };
  const made = { awaits: last.awaits, code: callOf(mindsArguments ? { ...last, args: last.args.map(hoisted) } : last) };
  lines.push({ ...made, gives: first });
  if (mindsArguments)
    lines.push({
      code: `[${values.map((_, at) => `argument${at + 1}`).join(", ")}]`,
      gives: afterwards ?? `[${listOf(values)}]`,
    });
  if (either.includes("; second call: ")) lines.push({ ...made, gives: second ?? first });

  const source = location.replace(/:\d+$/, "");
  // A helper that made the call may lie where no test is collected.
  const [neighbour = ""] = tests.includes(call.test) ? [call.test] : tests;
  const path = language.testPath(`${subjectOf(source).replace(/\W+/g, "_")}_replay_${number}`, source, neighbour);
  const code = language.replay?.test({
    title: `${clip(labelOf(call), 80)} behaves as it did`,
    path,
    runner: routesFor(job.followed(job.review.trees.diff), neighbour)[0]?.runner.name ?? "",
    neighbour: onParent(job.review, neighbour) ?? "",
    imports: importsOf(call),
    lines,
  });
  return code ? { path, code } : undefined;
}
