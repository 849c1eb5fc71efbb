// Masks the environment's secrets in what is shown. Data that is read back is never masked.

import type { Env } from "./command.ts";

const SECRET_NAME =
  /SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|PRIVATE|APIKEY|COOKIE|(^|_)(KEYS?|PASS|PAT|AUTH|AUTHORIZATION|DSN)(_|$)|._PWD$/i;
/** Settings with such names are paths, switches and counts, and masking them would garble a report. */
const NOT_A_SECRET = /^(\d{1,7}|true|false|enabled|disabled|default)$/i;
const NAMES_A_PATH = /_(FILE|PATH|DIR|SOCK)$|^GIT_CONFIG_KEY_/i;
const SHORTEST_SECRET = 6;
/** Runners shorten long values to their two ends, so an end this long is masked too. */
const SHORTEST_END = 10;
const LONGEST_END = 120;
const MASK = "[masked]";

export function secretsIn(env: NodeJS.ProcessEnv): string[] {
  const found = new Set<string>();
  for (const [name, value = ""] of Object.entries(env)) {
    const password = /:\/\/[^\s/:@]*:([^\s/@]{4,})@/.exec(value)?.[1];
    if (password) found.add(password.length >= SHORTEST_SECRET ? password : `:${password}@`);
    if (!SECRET_NAME.test(name) || NAMES_A_PATH.test(name) || NOT_A_SECRET.test(value)) continue;
    for (const part of [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value), ...value.split("\n")]) {
      if (part.length >= SHORTEST_SECRET) found.add(part);
    }
    if (/:\/\/|^\//.test(value)) continue;
    for (let length = SHORTEST_END; length < Math.min(value.length, LONGEST_END); length++) {
      found.add(value.slice(0, length)).add(value.slice(-length));
    }
  }
  return [...found].sort((a, b) => b.length - a.length);
}

const KNOWN = secretsIn(process.env);

/** A secret such as `postgres` or `passed` is also a word of paths, names and verdicts. */
const PLAIN_WORD = /^[a-z_-]{1,16}$/i;
/** The fields that hold what the user's code printed or returned. */
const OUTPUT_FIELD = /^(message|detail|parent|diff|label|summary|warnings|failures|output)$/;

function maskText(text: string, secret: string, isOutput: boolean, secrets: string[]): string {
  if (/^:.*@$/.test(secret)) return text.replaceAll(secret, `:${MASK}@`);
  if (!text.includes(secret)) return text;
  // The end of a longer secret may have letters only, and is no word for that.
  const isWord = secrets.every((each) => !each.includes(secret) || PLAIN_WORD.test(each));
  if (!isWord) return text.replaceAll(secret, MASK);
  const asWord = `(?<![\\w/.-])${secret}(?![\\w/-]|\\.\\w|://)`;
  return text.replace(new RegExp(`(?<=:)${secret}(?=@)${isOutput ? `|${asWord}` : ""}`, "g"), MASK);
}

/** Masks every string in a JSON-like value. A plain word is masked only in a URL, and in the fields that hold output. */
export function masked<T>(value: T, secrets: string[] = KNOWN, field: string = ""): T {
  if (secrets.length === 0) return value;
  if (typeof value === "string")
    return secrets.reduce(
      (text, secret) => maskText(text, secret, OUTPUT_FIELD.test(field), secrets),
      value as string,
    ) as T;
  if (Array.isArray(value)) return value.map((each) => masked(each, secrets, field)) as T;
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, masked(each, secrets, key)])) as T;
}

/** Masks the secrets among these variables too, from now on. */
export function alsoMask(env: Env): void {
  KNOWN.push(...secretsIn(env));
  KNOWN.sort((a, b) => b.length - a.length);
}
