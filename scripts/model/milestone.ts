// How far a job has come.

/** Each side has run, that is enough to answer with, it is proven, nothing is left to do. */
export const MILESTONES = ["seen", "answered", "proven", "done"] as const;
export type Milestone = (typeof MILESTONES)[number];
