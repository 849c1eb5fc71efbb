// Runs one script twice on each tree, and shows where the diff's observations differ from the parent's.

import { basename, join, resolve } from "node:path";
import { replaceFile } from "../base/files.ts";
import { readBytes, readJson } from "../base/read.ts";
import { masked } from "../base/secrets.ts";
import { badInput } from "../base/stop.ts";
import { count, OUTPUT_LIMIT } from "../base/text.ts";
import type { Difference } from "../evidence/probe.ts";
import { shownLead } from "../model/lead.ts";
import { renderLeads, verifyCommand } from "../render/leads.ts";
import { wordNotes } from "../render/notes.ts";
import { renderProbe } from "../render/probe.ts";
import { readProbe } from "../runs/probe-script.ts";
import { openStarted } from "../store/folder.ts";
import { readGiven } from "../store/inputs.ts";
import { loadLeads, takeUnshown } from "../store/leads.ts";
import { deadlineOf } from "../worker/await.ts";
import { ask } from "./ask.ts";
import { refuseKnownRed } from "./baseline-gate.ts";
import type { Output, Waiting } from "./step.ts";

/** More differences than this never fit in the output. */
const FEW = 100;

interface ProbeOptions extends Waiting {
  at?: string;
  run?: string;
  stdin?: boolean;
}

export async function probe(path: string, file: string, options: ProbeOptions): Promise<Output> {
  const review = openStarted(path);
  const deadline = deadlineOf(options);
  const { folder } = review;
  // A script from standard input is kept, so that a step that is called again need not send it again.
  const kept = join(folder, "probes", basename(file));
  if (options.stdin) replaceFile(kept, readGiven("--stdin", "-"));
  const script = (options.stdin ? [kept] : [resolve(file), kept]).find((each) => readBytes(each));
  if (!script)
    throw badInput("probe-missing", `The probe ${file} is not a file.`, `Write it in ${folder}, and give its path.`);
  const code = readProbe(script);
  refuseKnownRed(review);
  const {
    notes,
    leads: ids,
    ...found
  } = await ask(folder, "probe", { file: basename(file), code, at: options.at, run: options.run }, deadline);
  const own = loadLeads(folder)
    .leads.filter(({ id }) => ids.includes(id))
    .map(shownLead);
  const leads = masked([...own, ...takeUnshown(folder).filter(({ id }) => !ids.includes(id))]);
  const result = masked({ ...found, warnings: [...found.warnings, ...wordNotes(notes)] });
  const all = result.differences > 0 && `Every difference is in ${result.file}`;
  const timed =
    result.timed > 0 && `Timed ${count(result.timed, "call")}: ${result.slower} at least three times slower.`;
  const next = `Next: give each lead that matters a risk with \`lead: ID\`, and pass the plan to ${verifyCommand(folder)}`;
  const shown = renderLeads(leads);
  const few = result.differences <= FEW ? readJson<Difference[]>(result.file) : undefined;
  return {
    json: { leads, ...result },
    text: [shown, renderProbe(result, OUTPUT_LIMIT - 1000 - shown.length, few), timed, all, next]
      .filter(Boolean)
      .join("\n"),
  };
}
