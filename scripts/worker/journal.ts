// Remembers each finished run of a job until the job ends, so that a killed worker's successor skips them.

import { remove, replaceFile } from "../base/files.ts";
import { readJson } from "../base/read.ts";
import { type Job, journalFile } from "./job.ts";

interface Entries {
  key: string;
  runs: Record<string, unknown>;
}

export class Journal {
  private readonly file: string;
  private readonly entries: Entries;
  private readonly seen = new Map<string, number>();

  constructor(review: string, job: Job) {
    this.file = journalFile(review, job.kind);
    const earlier = readJson<Entries>(this.file);
    this.entries = earlier?.key === job.key ? earlier : { key: job.key, runs: {} };
  }

  /** The stored value of this run, or else the action's. Asking for one run again is a new run: a rerun. */
  async once<T>(run: string, action: () => Promise<T>): Promise<T> {
    const nth = (this.seen.get(run) ?? 0) + 1;
    this.seen.set(run, nth);
    const id = `${run} #${nth}`;
    if (!(id in this.entries.runs)) {
      const value = await action();
      this.entries.runs[id] = value;
      replaceFile(this.file, JSON.stringify(this.entries));
    }
    return this.entries.runs[id] as T;
  }

  close(): void {
    remove(this.file);
  }
}
