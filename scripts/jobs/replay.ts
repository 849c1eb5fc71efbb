// The part of the search for leads that needs no test to fail: records the tests' calls, and replays them on both sides.

import { clip } from "../base/text.ts";
import type { ImportGraph } from "../evidence/import-graph.ts";
import { onParent, recordCalls } from "../evidence/recording.ts";
import { subjectOf } from "../evidence/related-tests.ts";
import type { Difference, Replayed } from "../evidence/replay.ts";
import { replayCalls, varies } from "../evidence/replay.ts";
import { isProductFile } from "../languages/file-roles.ts";
import type { Language } from "../languages/language.ts";
import { languageOf } from "../languages/list.ts";
import { type Line, nameOf } from "../languages/writer.ts";
import type { RecordedCall, Value } from "../model/calls.ts";
import { callOf, codeOf, effectOf, importsOf, labelOf, listOf, PARTS } from "../model/calls.ts";
import type { Lead } from "../model/lead.ts";
import { currentLeads } from "../model/lead.ts";
import type { Observation } from "../model/observation.ts";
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
  const realCalls = recorded.calls
    .filter((call) => call.marks.length > 0 && !effectOf(call))
    .slice(0, IN_BRIEF)
    .map((call) => ({ call: clip(labelOf(call), 300), test: call.test, reaches: call.marks.at(-1) ?? "" }));
  changeLeads(folder, (all) => Object.assign(all, { realCalls }));

  const budgetMs = Math.max(deadline - job.now(), replaySeconds * 1000 * (1 - RECORDING_SHARE));
  const { leads, ...replayed } = await replayCalls(job, language.replay, recorded.calls, budgetMs);
  replayed.outOfTime ||= recorded.outOfTime;
  if (replayed.outOfTime) job.notes.push({ code: "replay-cut-short" });
  // A test of the project that fails has already said it.
  const said = currentLeads(loadLeads(folder).leads).flatMap(({ kind, cause }) => (kind === "suite" && cause) || []);
  const fresh = leads.filter(({ cause }) => !cause || !said.includes(cause));
  addLeads(
    folder,
    fresh.map(({ difference, ...lead }, at) => ({
      ...lead,
      test: testOf(job, language, { ...lead, difference }, at + 1, tests),
    })),
  );
  changeLeads(folder, (all) => Object.assign(all, { replayed }));
}

/** The lead as a test of the project's framework, beside the one that made the call. */
function testOf(
  job: JobContext,
  language: Language,
  { difference, location }: Replayed["leads"][0],
  number: number,
  tests: string[],
): Lead["test"] {
  const { call } = difference;
  const source = location.replace(/:\d+$/, "");
  // A helper that made the call may lie where no test is collected.
  const [neighbour = ""] = tests.includes(call.test) ? [call.test] : tests;
  const path = language.testPath(`${subjectOf(source).replace(/\W+/g, "_")}_replay_${number}`, source, neighbour);
  const title = `${clip(labelOf(call), 80)} behaves as it did`;
  const draft = {
    ...{ title, name: nameOf(title), path, from: "" },
    runner: routesFor(job.followed(job.review.trees.diff), neighbour)[0]?.runner.name ?? "",
    neighbour: onParent(job.review, neighbour) ?? "",
  };
  const { writer } = language;
  const body = linesOf(difference).map((line) => writer?.statements(line, draft));
  if (!writer || body.includes(undefined)) return undefined;
  const imports = importsOf(call).map((each) => writer.importOf?.(each, draft) ?? "");
  return { path, code: writer.file(draft, imports, body.flat().join("\n")) };
}

function linesOf(difference: Difference): Line[] {
  const { call, parent, diff, fields } = difference;
  const [{ parts = {}, ...first }] = parent;
  const either = { ...parts, ...diff.parts };
  const value = (text?: string): Observation | undefined => (text ? { status: "value", text } : undefined);
  const error = (text?: string): Observation | undefined => (text ? { status: "error", text } : undefined);
  const last = call.steps.at(-1) as RecordedCall;
  const lines: Line[] = call.steps
    .slice(0, -1)
    .map((step, at) => ({ ...step, code: callOf(step), gives: error(parts[PARTS.stepError(at)]) }));
  const values: Value[] = [];
  const hoisted = (each: Value): Value => {
    if (typeof each === "object" && each.kind === "named") return { ...each, items: each.items?.map(hoisted) };
    lines.push({ name: `argument${values.push(each)}`, code: codeOf(each) });
    return { open: `argument${values.length}` };
  };
  const args = either[PARTS.arguments] ? last.args.map(hoisted) : last.args;
  const made = { awaits: last.awaits, code: callOf({ ...last, args }) };
  if (varies(difference) && first.status === "value") {
    const own = fields.filter(({ part, path }) => !part && path);
    lines.push(
      { ...made, name: "result" },
      ...own.map(({ path, parent }) => ({ code: `result${path}`, gives: value(parent) })),
    );
  } else lines.push({ ...made, gives: first });
  if (either[PARTS.arguments]) {
    const code = `[${values.map((_, at) => `argument${at + 1}`).join(", ")}]`;
    lines.push({ code, gives: value(parts[PARTS.arguments] ?? `[${listOf(values)}]`) });
  }
  if ((either[PARTS.second] ?? either[PARTS.secondError]) && !varies(difference))
    lines.push({ ...made, gives: error(parts[PARTS.secondError]) ?? value(parts[PARTS.second]) ?? first });
  return lines;
}
