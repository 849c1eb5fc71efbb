// `discard --remember`: keeps the findings in the user's cache, for the next review of the branch to run again.

import { hash } from "../base/hash.ts";
import { noVerdict } from "../base/stop.ts";
import { contentOf } from "../model/check.ts";
import { NO_HISTORY } from "../model/history.ts";
import { currentLeads } from "../model/lead.ts";
import type { Remembered } from "../store/cache.ts";
import { rememberedFindings, rememberFindings } from "../store/cache.ts";
import { openReview } from "../store/folder.ts";
import { loadLeads } from "../store/leads.ts";
import { testNamed, verifiedTests } from "../store/verified.ts";
import { findingsOf } from "./report/findings.ts";

/** Returns how many it kept. */
export function remember(folder: string): number {
  const review = openReview(folder);
  const tests = verifiedTests(review);
  const caught = findingsOf(review, tests, NO_HISTORY).flatMap(({ catches }) => catches);
  const fresh = caught.map(({ name, risk, location, judgement, change, views }): Remembered => {
    const { check, promise, fix, result, should } = testNamed(tests, name);
    const answer = { change, views, should };
    return {
      check,
      failureHash: hash(result.failure?.message ?? ""),
      summary: risk,
      location: `${location.file}:${location.line}`,
      judgement,
      answer,
      promise,
      fix,
    };
  });
  // One that came back and was left alone is as true as it was.
  const cameBack = currentLeads(loadLeads(review.folder).leads)
    .filter(({ kind, id }) => kind === "earlier" && !caught.some(({ name }) => name === id))
    .map(({ check }) => contentOf(check));
  const kept = [...fresh, ...rememberedFindings(review).filter(({ check }) => cameBack.includes(contentOf(check)))];
  if (rememberFindings(review, kept)) return kept.length;
  throw noVerdict(
    "cache-not-writable",
    "No cache folder can be written, so the findings cannot be remembered.",
    "The review is kept. Set XDG_CACHE_HOME to a writable folder, or discard without --remember.",
  );
}
