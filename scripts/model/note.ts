// What was skipped or weakened in a review, as data. render/notes.ts has the words.

interface Paths {
  paths: string[];
}

interface Names {
  names: string[];
}

/** Each code with its fields. */
export interface NoteFields {
  "submodule-missing": { path: string; commit: string };
  "files-filtered": Paths;
  "inputs-too-large": Paths;
  "inputs-unreadable": Paths;
  "database-shared": Names & { migration: string };
  "native-code-shared": Paths;
  "neighbour-unreachable": Paths;
  "packages-linked": Paths;
  "dependencies-changed": Paths;
  "outside-path": Paths;
  "last-commit-only": { name: string; branch: string };
  "edits-hidden": Paths;
  "submodule-dirty": Paths;
  "leads-failed": { message: string };
  "rebuild-failed": Paths & { message: string };
  "no-build": Paths;
  "left-out-copied": Paths;
  "install-left-out": object;
  "no-tests-yet": object;
  "baseline-retried": Names;
  "baseline-red": Names & { log: string };
  fallback: { isWhole: boolean };
  "fallback-slow": { baselineMs: number };
  "suite-not-run": { ran: string[]; baselineMs: number };
  "suite-red-after-fix": { message: string };
  "out-of-time": { seconds: number; left: string };
  "replay-cut-short": object;
  "suite-off": object;
  "api-tool-missing": { manifest: string; tool: string };
  "api-tool-failed": { manifest: string; log: string };
  withdrawn: { name: string; reason: string };
  text: { text: string };
  "files-changed": Paths;
  "no-control": object;
  disturbed: Names;
  "possible-race": { name: string };
  "mutants-skipped": { count: number; slowTestMs?: number; limitSeconds: number };
  "mutants-pending": object;
  "leads-pending": object;
  "probe-warning": { file: string; warning: string };
  "no-intent": object;
  "no-mutant": object;
  "no-risk-in-diff": object;
  "plan-edited": object;
  "log-missing": Names;
  "edited-since-start": Paths;
  "tests-in-repository": Paths;
}

export type NoteOf<Code extends keyof NoteFields> = { code: Code } & NoteFields[Code];

export type Note = { [Code in keyof NoteFields]: NoteOf<Code> }[keyof NoteFields];

type PathsCode = { [Code in keyof NoteFields]: Paths extends NoteFields[Code] ? Code : never }[keyof NoteFields];

/** A note on these paths, if there are any. */
export function noteOn(code: PathsCode, paths: string[]): Note[] {
  return paths.length > 0 ? [{ code, paths } as Note] : [];
}
