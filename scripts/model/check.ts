// What can be run on either side, to pass or to fail there. No I/O.

/** A script of labelled cases: a probe, or the calls of a replay. */
export interface Script {
  /** Its name, whose ending tells its language. */
  file: string;
  code: string;
  /** The folder that it runs in, and the command that runs it, if not the usual ones. */
  at?: string;
  run?: string;
  /** The command that builds what it needs. */
  build?: string;
  /** Its inputs are made up, so it runs confined. */
  offline?: boolean;
}

/** Paths are from the tree's root. `fromParent` are test files and data that are the parent's, whichever side runs. */
export type Check =
  /** A test that the agent wrote. */
  | { kind: "test"; path: string; code: string }
  /** A file of the project's tests, which each tree has its own version of. */
  | { kind: "project-test"; path: string; fromParent: string[] }
  /** The whole test command. */
  | { kind: "suite"; fromParent: string[] }
  /** It passes when it gives what the parent gives. */
  | { kind: "case"; script: Script; label: string }
  /** A case that must stay under a time, whatever it gives. */
  | { kind: "timing"; script: Script; label: string; underMs: number }
  /** A name that the package of the manifest at `path` must offer as it did on the parent. */
  | { kind: "api"; path: string; name: string };

export type CheckOf<Kind extends Check["kind"]> = Extract<Check, { kind: Kind }>;

/** The file that holds a check. Empty for the whole test command. */
export function fileOf(check: Check): string {
  return "script" in check ? check.script.file : check.kind === "suite" ? "" : check.path;
}

/** The script's line that names a case, where no other line does and that one is all of it. */
export function sourceOfCase(check: Check): string | undefined {
  if (check.kind !== "case") return undefined;
  const names = ["'", '"'].map((mark) => mark + check.label + mark);
  const [line, another] = check.script.code.split("\n").filter((each) => names.some((name) => each.includes(name)));
  const times = (mark: string): number => (line?.split(mark).length ?? 1) - 1;
  const isWhole = times("'") % 2 === 0 && times("(") === times(")") && !/^\s*@|[\\:]\s*$/.test(line ?? "");
  return isWhole && !another ? line?.trim() : undefined;
}

/** Equal for checks with the same content, in whatever order their fields were written. */
export function contentOf(check: Check | Script): string {
  const sorted = (_: string, value: unknown): unknown =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  return JSON.stringify(check, sorted);
}
