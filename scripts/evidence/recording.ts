// Records the calls by which the parent's tests reach the changed code. It has a run of its own, beside the baseline,
// so that nothing it does to the code can bear on whether the parent is green.

import { dirname, join } from "node:path";
import { entriesOf } from "../base/disk.ts";
import { remove, writeFile } from "../base/files.ts";
import { parseJson, readText } from "../base/read.ts";
import { masked, secretsIn } from "../base/secrets.ts";
import { isProductFile } from "../languages/file-roles.ts";
import { languageOf } from "../languages/list.ts";
import type { Replayer } from "../languages/replay.ts";
import { type DeclaredFunction, functionsIn } from "../languages/syntax/functions.ts";
import { parse } from "../languages/syntax/parse.ts";
import type { CallSequence, RecordedCall } from "../model/calls.ts";
import { effectOf, inTurns, labelOf } from "../model/calls.ts";
import type { Review } from "../model/review.ts";
import { inTree } from "../runs/in-tree.ts";
import type { JobContext } from "../runs/job-context.ts";
import { batches, runTests } from "../runs/run-files.ts";
import { asBuilt } from "../trees/reset.ts";
import type { ImportGraph } from "./import-graph.ts";

const MOST = { files: 300, calls: 300, unmarked: 60, borrowed: 5, label: 1500, bytes: 64 * 1024 * 1024 };

export const onParent = ({ trees }: Review, path: string): string | undefined => readText(asBuilt(trees.parent, path));

/** Those that best reach the changed lines come first. `tests` are all in the replayer's language. */
export async function recordCalls(
  job: JobContext,
  replayer: Replayer,
  graph: ImportGraph,
  tests: string[],
  limitMs: number,
): Promise<{ calls: CallSequence[]; outOfTime?: boolean }> {
  const { review } = job;
  const loaded = new Set([...review.files.map(({ path, oldPath }) => oldPath ?? path), ...tests]);
  for (const path of loaded)
    for (const file of graph.imports.get(path)?.flatMap(({ files }) => files) ?? []) loaded.add(file);
  const watched = [...loaded].filter((path) => isProductFile(path) && languageOf(path)?.replay === replayer);
  const overlay = new Map<string, Buffer>();
  let isAllMarked = review.files.every(({ path }) => !isProductFile(path) || watched.includes(path));
  for (const path of watched.slice(0, MOST.files)) {
    const code = onParent(review, path);
    if (code === undefined) continue;
    const marked = await withMarks(review, replayer, path, code);
    isAllMarked &&= marked.isWhole;
    overlay.set(path, Buffer.from(replayer.watched(path, marked.code)));
  }
  if (overlay.size === 0) return { calls: [] };

  const deadline = job.now() + limitMs;
  // One limit for all, since a runner may start a process for each file.
  const setting = { overlay, control: true, limitMs: () => (job.now() < deadline ? limitMs : 0) };
  const { value: lines } = await inTree(job, review.trees.diff, setting, async ({ context, followed }) => {
    const folder = context.scratch();
    const [settings, out] = [join(folder, "settings.json"), join(folder, "calls")];
    writeFile(settings, JSON.stringify({ tree: context.tree, watched, out }));
    const env = { ...context.env, ...replayer.env?.(context.env), JIT_REVIEW_CALLS: settings };
    const exec: typeof context.exec = (command) => context.exec({ ...command, env: { ...env, ...command.env } });
    for (const batch of batches(followed, tests))
      if (job.now() < deadline) await runTests({ ...context, env, exec }, followed, batch, { isOwn: true });
    const text = readText(out, MOST.bytes) ?? "";
    remove(folder);
    return text.split("\n");
  });
  const outOfTime = job.now() >= deadline;
  const found = bestFirst(review, lines);
  const all = found.filter((call) => !effectOf(call));
  const calls = [
    ...found.filter((call) => effectOf(call) && (call.marks.length > 0 || !isAllMarked)),
    ...all.filter(({ marks }) => marks.length > 0).slice(0, MOST.calls),
    ...(await borrowed(review, all)),
    // These may show what an earlier call did, or reach a change that has no mark.
    ...all
      .filter(({ marks, steps }) => marks.length === 0 && (!isAllMarked || steps.some((step) => step.isMarked)))
      .slice(0, MOST.unmarked),
  ];
  return { calls, outOfTime };
}

/** Marks each block around a changed line. It is not whole when a change lies outside every function. */
async function withMarks(
  review: Review,
  replayer: Replayer,
  path: string,
  code: string,
): Promise<{ code: string; isWhole: boolean }> {
  const spans = review.files.find((file) => (file.oldPath ?? file.path) === path)?.spans ?? [];
  const tree = spans.length > 0 ? (await parse(path, code))?.tree : undefined;
  const ends = [...`${code}\n`.matchAll(/\r?\n/g)].map(({ index }) => index);
  const marks = new Map<number, string>();
  const isMarked = spans.flatMap(({ parent: [first, length] }) =>
    Array.from({ length: length || 1 }, (_, at) => {
      let isInside = false;
      for (let node = tree?.resolveInner(ends[first + at - 1] ?? 0, -1) ?? null; node; node = node.parent) {
        const { from } = node;
        const mark = replayer.mark(node, code, `${path}:${ends.findIndex((end) => end >= from) + 1}`);
        if (mark) marks.set(...mark);
        isInside ||= Boolean(mark);
      }
      return isInside;
    }),
  );
  const lastFirst = [...marks].sort(([one], [other]) => other - one);
  return {
    code: lastFirst.reduce((text, [at, mark]) => text.slice(0, at) + mark + text.slice(at), code),
    isWhole: isMarked.every(Boolean),
  };
}

/** For a changed function that no test calls: the arguments of its neighbours, where their parameters have its names. */
async function borrowed(review: Review, calls: CallSequence[]): Promise<CallSequence[]> {
  const parameters = ({ signature }: DeclaredFunction): string[] => signature.match(/(?<=[(,] ?)[\w$]+/g) ?? [];
  const callsTo = ({ name }: DeclaredFunction): CallSequence[] =>
    calls.filter(({ steps }) => steps.at(-1)?.uses?.[1] === name && steps.at(-1)?.callee === name);
  const found: CallSequence[] = [];
  for (const { path, spans } of review.files.filter((file) => isProductFile(file.path))) {
    const functions = (await functionsIn(path, onParent(review, path) ?? "")) ?? [];
    const untested = functions
      .filter(({ from, to }) => spans.some(({ parent: [line, length] }) => line <= to && from < line + (length || 1)))
      .filter((each) => /^[a-z$][\w$]*$/i.test(each.name) && callsTo(each).length === 0);
    for (const own of untested) {
      const lent = functions.flatMap((other) =>
        callsTo(other).flatMap(({ steps, test }): CallSequence[] => {
          const last = steps.at(-1) as Required<RecordedCall>;
          const args = parameters(own).flatMap((name) => last.args[parameters(other).indexOf(name)] ?? []);
          const step: RecordedCall = { callee: own.name, args, uses: [last.uses[0], own.name, own.name] };
          const fits = args.length === parameters(own).length && args.length > 0;
          return fits ? [{ steps: steps.with(-1, step), test, marks: [], isVaried: true }] : [];
        }),
      );
      found.push(...lent.slice(0, MOST.borrowed));
    }
  }
  return found;
}

function bestFirst(review: Review, lines: string[]): CallSequence[] {
  const { path: tree } = review.trees.diff;
  // Tests often load these files for themselves, so their values are in no environment of ours.
  const dotenv = entriesOf(review.repo)
    .filter(({ name }) => name.startsWith(".env"))
    .flatMap(({ name }) => [...(readText(join(review.repo, name)) ?? "").matchAll(/(\w+) *= *["']?([^"'\r\n]*)/g)]);
  const secrets = dotenv.flatMap(([, name = "", value]) => secretsIn({ [name]: value }));
  const byLabel = new Map<string, CallSequence>();
  for (const line of new Set(lines)) {
    const variables = [...new Set(line.match(/_jit\d+/g))];
    const call = parseJson<CallSequence>(line.replace(/_jit\d+/g, (each) => String(variables.indexOf(each) + 1)));
    if (!call?.steps) continue;
    const label = labelOf(call);
    const known = byLabel.get(label) ?? call;
    const isBetter = effectOf(call) || (!effectOf(known) && call.marks.length >= known.marks.length);
    if (label.length <= MOST.label && isBetter) byLabel.set(label, call);
  }
  const sorted = [...byLabel]
    // A path in this review's tree or temp folder would mean nothing in a saved test.
    .filter(([label]) => !label.includes(dirname(tree)) && masked(masked({ label }), secrets).label === label)
    .sort(
      ([one, a], [other, b]) => b.marks.length - a.marks.length || one.length - other.length || (one < other ? -1 : 1),
    )
    .map(([, call]) => call);
  return inTurns(sorted, ({ steps, marks }) => `${steps.at(-1)?.callee} ${marks}`);
}
