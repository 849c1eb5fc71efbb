// What a step has to print.

export interface Output {
  /** Printed under `--json`. */
  json: object;
  /** Printed otherwise. It ends by naming the next command. */
  text: string;
  /** For formats that programs read: `json` is printed in any case. */
  verbatim?: boolean;
  /** The most characters of `text` to print, if not the usual limit. */
  limit?: number;
  /** Sends the text to standard error. */
  toError?: boolean;
  exit?: number;
}
