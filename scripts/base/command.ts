// A command to run, and how it ended.

export type Env = Record<string, string>;

/** A command as words, or as one line for the shell. Only the user's own command text goes in `shell`. */
export type Command = ({ argv: string[] } | { shell: string }) & {
  /** Absolute. */
  cwd: string;
  /** Laid over the context's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** Builds, look-ups and the later files of a batch are not counted as runner calls. */
  role?: "runner" | "support";
};

export interface Exit {
  /** Null when a signal ended it. A program that does not exist gives 127, as in a shell. */
  code: number | null;
  timedOut: boolean;
  /** Standard output and error together, without colours, and with the middle cut out when it is very long. */
  output: string;
  /** The file that holds the output. */
  log: string;
  ms: number;
}
