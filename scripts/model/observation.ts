// What one run saw of one case: of a probe, a shell script or a replay. No I/O.

export interface Observation {
  /** `nothing` is for a case that was never made, or that ended its process. */
  status: "value" | "error" | "hang" | "nothing";
  /** The value as a literal in its language's notation, or the error's name and message. */
  text: string;
  /** What else the case gave, by name, such as `stdout` or `arguments afterwards`. */
  parts?: Record<string, string>;
}

export const HANGS: Observation = { status: "hang", text: "(hangs)" };
export const NOT_OBSERVED: Observation = { status: "nothing", text: "(not observed)" };
export const ENDS_PROCESS: Observation = { status: "nothing", text: "(ends the process)" };

/** For people. Nothing reads it back. */
export function shownObservation({ status, text, parts = {} }: Observation): string {
  const named = Object.entries(parts).map(([name, value]) => `${name}: ${value}`);
  return [status === "error" ? `throws ${text}` : text, ...named].filter(Boolean).join("; ");
}
