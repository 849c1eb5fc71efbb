// Reading files that may be absent, huge or saved by any editor.

import { readFileSync, statSync } from "node:fs";
import { attempt } from "./disk.ts";
import { badInput, errnoOf } from "./stop.ts";

/** A file's bytes, or undefined when there is no such file. */
export function readBytes(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR", "ELOOP", "ENAMETOOLONG"].includes(errnoOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** Text without its byte order mark and with LF line ends. UTF-16 is known by its mark. */
export function decode(bytes: Uint8Array): string {
  const mark = Buffer.from(bytes.subarray(0, 2)).toString("hex");
  const encoding = mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}

/** A file's decoded text, or undefined when there is no such file. One over `maxBytes` is refused unread. */
export function readText(path: string, maxBytes?: number): string | undefined {
  if (maxBytes !== undefined) {
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (size > maxBytes) {
      throw badInput("file-too-large", `${path} has ${size} bytes.`, `Shorten it to ${maxBytes} bytes or fewer.`);
    }
  }
  const bytes = readBytes(path);
  return bytes && decode(bytes);
}

/** The value of a JSON text, or undefined when it is cut short or is no JSON. */
export function parseJson<T>(text: string): T | undefined {
  return attempt(() => JSON.parse(text) as T);
}

/** A JSON file's value, or undefined when it is absent or cut short. */
export function readJson<T>(path: string): T | undefined {
  const text = readText(path);
  return text === undefined ? undefined : parseJson<T>(text);
}

/** How many lines a file has, or undefined when there is no such file. */
export function countLines(path: string): number | undefined {
  return readBytes(path)?.toString("latin1").replace(/\n$/, "").split("\n").length;
}
