// Prints: masked, within the output limit, and with colour and live progress only on a terminal.

import picocolors from "picocolors";
import { masked } from "../base/secrets.ts";
import type { Stop } from "../base/stop.ts";
import { clip, LONG_OUTPUT_LIMIT, OUTPUT_LIMIT, oneLine, printable } from "../base/text.ts";
import type { Output } from "./output.ts";

const ERASE_LINE = "\r\x1b[2K";
const LIST_ROOM = 3000;

const isTerminal = (stream: NodeJS.WriteStream): boolean => Boolean(stream.isTTY) && process.env.TERM !== "dumb";

let progressShown = false;

/** Replaces the one line of progress on stderr. In a pipe it does nothing. */
export function showProgress(text: string): void {
  if (!isTerminal(process.stderr)) return;
  progressShown = true;
  process.stderr.write(ERASE_LINE + clip(oneLine(masked(text)), (process.stderr.columns || 80) - 1));
}

export function printOutput(output: Output, json: boolean): void {
  if (output.verbatim) write(process.stdout, JSON.stringify(masked(output.json), null, 2));
  else if (json) write(process.stdout, JSON.stringify(masked(output.json)));
  else if (output.toError) write(process.stderr, withinLimit(output.text));
  else write(process.stdout, coloured(withinLimit(output.text, output.limit), process.stdout));
}

export function printStop(stop: Stop, json: boolean): void {
  const { message, hint, choices = [] } = masked(stop.detail);
  if (json) write(process.stdout, JSON.stringify(masked({ error: stop.detail })));
  else {
    const listed = clip(choices.map((choice) => `  - ${oneLine(choice)}\n`).join(""), LIST_ROOM);
    write(
      process.stderr,
      withinLimit(`${message}\n${listed}${hint}`, stop.kind === "stillRunning" ? LONG_OUTPUT_LIMIT : undefined),
    );
  }
}

function write(stream: NodeJS.WriteStream, text: string): void {
  if (progressShown) process.stderr.write(ERASE_LINE);
  if (text) stream.write(`${text}\n`);
}

/** Steps size their own text. This last resort cuts the middle, since the end names the next command. */
function withinLimit(raw: string, limit: number = OUTPUT_LIMIT): string {
  const text = printable(masked(raw)).trimEnd();
  if (text.length < limit) return text;
  const ending = `\n[cut here; --json prints all of it]\n${text.slice(-1000)}`;
  return text.slice(0, limit - ending.length - 1) + ending;
}

function coloured(text: string, stream: NodeJS.WriteStream): string {
  const colours = picocolors.createColors(isTerminal(stream) && !process.env.NO_COLOR);
  return text
    .replace(/^(#{2,3} .*|Next:)/gm, (heading) => colours.bold(heading))
    .replace(/^(?:catching|broken-promise)\b|(?<=- )Failure on diff/gm, (word) => colours.red(word))
    .replace(/^(hardening|passing|fixed)\b/gm, (word) => colours.green(word))
    .replace(/^(inconclusive|flaky|invalid|needs_review)\b/gm, (word) => colours.yellow(word));
}
