// Runs one script on both trees, and shows where the diff's observations differ from the parent's.

import { basename, join, posix, resolve } from "node:path";
import { replaceFile } from "../base/files.ts";
import { readBytes, readJson } from "../base/read.ts";
import { masked } from "../base/secrets.ts";
import { badInput, Stop } from "../base/stop.ts";
import { count, LONG_OUTPUT_LIMIT } from "../base/text.ts";
import type { Difference } from "../evidence/probe.ts";
import { rangesOf, reachOf } from "../evidence/reach.ts";
import { isWithdrawn, shownLead } from "../model/lead.ts";
import { renderLeads, verifyCommand } from "../render/leads.ts";
import { wordNotes } from "../render/notes.ts";
import { renderProbe } from "../render/probe.ts";
import { renderReach } from "../render/reach.ts";
import { isNamedAsTest, readProbe } from "../runs/probe-script.ts";
import { openReview, openStarted } from "../store/folder.ts";
import { readGiven } from "../store/inputs.ts";
import { loadLeads, takeUnshown, withdrawals } from "../store/leads.ts";
import { load, store } from "../store/state.ts";
import { deadlineOf } from "../worker/await.ts";
import { ask } from "./ask.ts";
import { refuseKnownRed } from "./baseline-gate.ts";
import type { Output, Waiting } from "./step.ts";

/** More differences than this never fit in the output. */
const FEW = 100;
const LEADS_ROOM = 15_000;

interface ProbeOptions extends Waiting {
  at?: string;
  run?: string;
  build?: string;
  stdin?: boolean;
  early?: boolean;
}

export async function probe(path: string, file: string, options: ProbeOptions): Promise<Output> {
  const review = openStarted(path);
  const deadline = deadlineOf(options);
  const { folder } = review;
  // A script from standard input is kept, so that a step that is called again need not send it again.
  const kept = join(folder, "probes", basename(file));
  if (options.stdin) replaceFile(kept, readGiven("--stdin", "-"));
  const source = (options.stdin ? [kept] : [resolve(file), kept]).find((each) => readBytes(each));
  if (!source)
    throw badInput("probe-missing", `The probe ${file} is not a file.`, `Write it in ${folder}, and give its path.`);
  const given = {
    file: posix.normalize(file),
    code: readProbe(source),
    at: options.at,
    run: options.run,
    build: options.build ?? load(folder, "build"),
  };
  const keepsFolders = !/^(\/|\.\.\/)/.test(given.file) && isNamedAsTest(given);
  const script = keepsFolders ? given : { ...given, file: basename(file) };
  refuseKnownRed(review);
  const until = options.wait && !options.early ? "done" : "answered";
  if (options.build !== undefined) store(folder, "build", options.build);
  const {
    notes,
    leads: ids,
    ...found
  } = await ask(folder, "probe", script, deadline, { until }).catch((error: unknown) => {
    // A build that fails must not stop the steps after this one too.
    if (error instanceof Stop && error.detail.code === "build-failed") store(folder, "build", "");
    throw error;
  });
  const stored = loadLeads(folder).leads;
  const own = ids.flatMap((id) => stored.find((lead) => lead.id === id && !isWithdrawn(lead)) ?? []).map(shownLead);
  const leads = masked([...own, ...takeUnshown(folder).filter(({ id }) => !ids.includes(id))]);
  const result = masked({ ...found, warnings: [...found.warnings, ...wordNotes([...notes, ...withdrawals(folder)])] });
  const timed =
    result.timed > 0 && `Timed ${count(result.timed, "call")}: ${result.slower} at least three times slower.`;
  const next = `Next: give each lead a risk with \`lead: ID\` or \`lead: [ID, ID]\`, and pass the plan to ${verifyCommand(folder)}`;
  const hasMore = result.differences > own.length - result.slower;
  const few = hasMore && result.differences <= FEW ? readJson<Difference[]>(result.file) : undefined;
  const reach = masked(reachOf(openReview(folder), load(folder, "results")?.coverage));
  return {
    json: { leads, ...result, unreached: rangesOf(reach), notMeasured: reach.notMeasured },
    limit: LONG_OUTPUT_LIMIT,
    text: [
      renderLeads(leads, undefined, LEADS_ROOM),
      renderProbe(hasMore ? result : { ...result, groups: [] }, undefined, few),
      timed,
      result.differences > 0 && `Every difference is in ${result.file}, with its whole values.`,
      renderReach(reach),
      next,
    ]
      .filter(Boolean)
      .join("\n"),
  };
}
