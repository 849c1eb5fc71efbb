// Masks secrets. All text passes through `masked` on its way to an output, the cache or a saved test.

const SECRET_NAME =
  /SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|PRIVATE|(API|ACCESS|SIGNING)KEY|COOKIE|WEBHOOK|(^|[_.-])(KEYS?|PASS|PAT|SALT|AUTH|AUTHORIZATION|DSN)([_.-]|$)|._PWD$/i;
/** Settings with such names are paths, switches and counts, and masking them would garble a report. */
const NOT_A_SECRET = /^(\d{1,7}|true|false|enabled|disabled|default)$/i;
const NAMES_A_PATH = /_(FILE|PATH|DIR|SOCK)$|^GIT_CONFIG_KEY_/i;
/** A word of 16 characters or more with a run of 12 that mixes letters and digits, other than a commit's id. */
const TOKEN = /(?<![\w+=-])(?![\da-f]{40}\b)(?=[\w+=-]{16})[\w+=-]*?(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}[\w+=-]*/gi;
/** Variables that name places and revisions, which a report has to be able to show. */
const PUBLIC_NAME = /PATH|DIR|HOME|^(OLD)?PWD$|^(TE?MP|_|LS_COLORS)$|^(JIT_REVIEW|XDG|GIT)_|REF|BRANCH|SHA|COMMIT/i;
const ASSIGNMENT = /([\w.-]+)["']?[ \t]*(?:=>|[:=])[ \t]*(?:"([^"]*)"|'([^']*)'|([^\s,;]+(?: +[^\s#]+)*))/g;
const SHORTEST_SECRET = 6;
/** Runners shorten long values to their two ends, so an end this long is masked too. */
const SHORTEST_END = 10;
const LONGEST_END = 120;
const MASK = "[masked]";

function secretsOf(name: string, value: string): string[] {
  const password = /:\/\/[^\s/:@]*:([^\s/@]{4,})@/.exec(value)?.[1];
  const isNamed = SECRET_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, "_")) && !NAMES_A_PATH.test(name);
  return [
    ...(password ? [password.length >= SHORTEST_SECRET ? password : `:${password}@`] : []),
    ...(isNamed && !NOT_A_SECRET.test(value) && value.length >= SHORTEST_SECRET ? [value] : []),
  ];
}

/** Those that a name gives away, and those that look like a key under any name. */
export function secretsIn(env: NodeJS.ProcessEnv): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) => [
    ...secretsOf(name, value),
    ...(PUBLIC_NAME.test(name) || value.startsWith("/") ? [] : (value.match(TOKEN) ?? [])),
  ]);
}

/** In code, only a quoted value under a telling name counts. */
export function secretsInFile(text: string, isCode: boolean): string[] {
  const named = [...text.matchAll(ASSIGNMENT)].flatMap(([, name = "", double, single, bare]) =>
    secretsOf(name, double ?? single ?? (isCode ? "" : (bare ?? ""))),
  );
  return [...named, ...(isCode ? [] : (text.match(TOKEN) ?? []))];
}

/** The ways in which a secret may be written: escaped, encoded, a line at a time or cut short. */
function formsOf(secret: string): string[] {
  const lines = secret.split(/\n|\\n/).filter((line) => !line.startsWith("-----"));
  const forms = [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret), ...lines];
  if (/:\/\/|^[/:]/.test(secret)) return forms.filter(({ length }) => length >= SHORTEST_SECRET);
  for (let length = SHORTEST_END; length < Math.min(secret.length, LONGEST_END); length++)
    forms.push(secret.slice(0, length), secret.slice(-length));
  // Base64 takes three bytes at a time, so its letters depend on where in a longer text the secret begins.
  const bytes = Buffer.from(secret);
  for (let skip = 0; skip < 3 && !PLAIN_WORD.test(secret); skip++)
    forms.push(bytes.toString("base64", skip, bytes.length - ((bytes.length - skip) % 3)));
  return forms.filter(({ length }) => length >= SHORTEST_SECRET);
}

export const allFormsOf = (secrets: string[]): string[] =>
  [...new Set(secrets.flatMap(formsOf))].sort((a, b) => b.length - a.length);

const found = new Set(secretsIn(process.env));
let [forms, formsFor] = [[] as string[], 0];

/** Masks these too, from now on. */
export function alsoMask(secrets: string[]): void {
  for (const secret of secrets) found.add(secret);
}

function known(): string[] {
  if (formsFor !== found.size) [forms, formsFor] = [allFormsOf([...found]), found.size];
  return forms;
}

/** A secret such as `postgres` or `passed` is also a word of paths, names and verdicts. */
const PLAIN_WORD = /^[a-z_-]{1,16}$/i;
/** The fields that hold what the user's code printed or returned. */
const OUTPUT_FIELD = /^(message|detail|parent|diff|label|summary|warnings|failures|output|error)$/;

function maskText(text: string, secret: string, isOutput: boolean, secrets: string[]): string {
  if (!text.includes(secret)) return text;
  if (/^:.*@$/.test(secret)) return text.replaceAll(secret, `:${MASK}@`);
  // The end of a longer secret may have letters only, and is no word for that.
  const isWord = secrets.every((each) => !each.includes(secret) || PLAIN_WORD.test(each));
  if (!isWord) return text.replaceAll(secret, MASK);
  const asWord = `(?<![\\w/.-])${secret}(?![\\w/-]|\\.\\w|://)`;
  return text.replace(new RegExp(`(?<=:)${secret}(?=@)${isOutput ? `|${asWord}` : ""}`, "g"), MASK);
}

/** Masks every string in a JSON-like value. A plain word is masked only in a URL, and in the fields that hold output. */
export function masked<T>(value: T, secrets: string[] = known()): T {
  const whole = JSON.stringify(value) ?? "";
  const present = secrets.filter((secret) => whole.includes(JSON.stringify(secret).slice(1, -1)));
  const within = (inner: unknown, field: string): unknown => {
    if (typeof inner === "string")
      return present.reduce((text, secret) => maskText(text, secret, OUTPUT_FIELD.test(field), secrets), inner);
    if (Array.isArray(inner)) return inner.map((each) => within(each, field));
    if (inner === null || typeof inner !== "object") return inner;
    return Object.fromEntries(Object.entries(inner).map(([key, each]) => [key, within(each, key)]));
  };
  return present.length > 0 ? (within(value, "") as T) : value;
}

/** Whether what some code printed or returned holds a secret. */
export const holdsSecret = (output: string): boolean => masked({ output }).output !== output;
