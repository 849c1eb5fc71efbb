// Masks the environment's secrets in anything that is shown or stored.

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
    if (password) found.add(password);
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

/** Masks every string in a JSON-like value. */
export function masked<T>(value: T, secrets: string[] = KNOWN): T {
  if (secrets.length === 0) return value;
  if (typeof value === "string")
    return secrets.reduce((text, secret) => text.replaceAll(secret, MASK), value as string) as T;
  if (Array.isArray(value)) return value.map((each) => masked(each, secrets)) as T;
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, masked(each, secrets)])) as T;
}
