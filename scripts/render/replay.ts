// What replay did, in words.

import { clip, count } from "../base/text.ts";
import type { ReplaySummary } from "../model/calls.ts";
import type { Leads } from "../model/lead.ts";

export function renderRealCalls({ realCalls = [], replayed }: Leads, room: number): string {
  const lines = realCalls.map(({ call, test, reaches }) => `- ${clip(call, room / 4)} in ${test} reaches ${reaches}`);
  const shown = lines.filter((_, at) => lines.slice(0, at + 1).join("\n").length <= room);
  return [
    ...(shown.length > 0 ? ["Real calls that reach the change (lines are the parent's):", ...shown] : []),
    ...(replayed ? [`Replay found ${replayWords(replayed)}.`] : []),
  ].join("\n");
}

export function replayWords({ calls, differences }: ReplaySummary): string {
  if (calls === 0) return "no call to compare: it needs tests that reach the change with plain data, and write nothing";
  return `${differences > 0 ? "differences among" : "no difference in"} ${count(calls, "call")}, recorded from the project's tests or varied from those`;
}
