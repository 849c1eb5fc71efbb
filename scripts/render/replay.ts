// What replay did, in words.

import { clip, count, listed } from "../base/text.ts";
import type { LeftOut, ReplaySummary } from "../model/calls.ts";
import type { Leads } from "../model/lead.ts";

export function renderRealCalls({ realCalls = [], replayed }: Leads, room: number): string {
  const lines = realCalls.map(({ call, test, reaches }) => `- ${clip(call, room / 4)} in ${test} reaches ${reaches}`);
  const shown = lines.filter((_, at) => lines.slice(0, at + 1).join("\n").length <= room);
  return [
    ...(shown.length > 0 ? ["Real calls that reach the change (lines are the parent's):", ...shown] : []),
    ...(replayed ? [`Replay found ${replayWords(replayed)}.`] : []),
  ].join("\n");
}

const WHY: Record<LeftOut["reason"], string> = {
  effect: "that may reach outside the process",
  load: "whose code did not load",
  hang: "to a function that kept hanging",
};

export function replayWords({ calls, differences, leftOut = [], outOfTime }: ReplaySummary): string {
  const reasons = Object.entries(WHY).flatMap(([reason, words]) => {
    const own = leftOut.filter((each) => each.reason === reason);
    const [total, names] = [own.reduce((sum, each) => sum + each.calls, 0), own.flatMap(({ name }) => name ?? [])];
    return total > 0 ? `${count(total, "call")} ${words}${names.length > 0 ? ` (${listed(names, 3)})` : ""}` : [];
  });
  const rest = reasons.length > 0 ? `. It left out ${reasons.join(", and ")}` : "";
  if (calls === 0)
    return `no call to compare${rest || (outOfTime ? " in its time" : ": it needs tests that reach the change with plain data")}`;
  return `${differences > 0 ? "differences among" : "no difference in"} ${count(calls, "call")}, recorded from the project's tests or varied from those${rest}`;
}
