// The jobs by kind. Each is loaded only when it is asked for.

export const JOBS = {
  baseline: async () => (await import("./baseline.ts")).baselineJob,
  leads: async () => (await import("./leads.ts")).leadsJob,
  suite: async () => (await import("./suite.ts")).suiteJob,
  verify: async () => (await import("./verify.ts")).verifyJob,
  probe: async () => (await import("./probe.ts")).probeJob,
  reproduce: async () => (await import("./reproduce.ts")).reproduceJob,
  recheck: async () => (await import("./recheck.ts")).recheckJob,
  "try-save": async () => (await import("./try-save.ts")).trySaveJob,
};

export type JobKind = keyof typeof JOBS;
type JobFunction<Kind extends JobKind> = Awaited<ReturnType<(typeof JOBS)[Kind]>>;
export type InputOf<Kind extends JobKind> =
  Parameters<JobFunction<Kind>> extends [unknown, infer Input] ? Input : object;
export type ValueOf<Kind extends JobKind> = Awaited<ReturnType<JobFunction<Kind>>>;
