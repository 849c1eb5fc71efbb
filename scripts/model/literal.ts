// Takes a literal apart into its fields. JSON and the notations of JavaScript, Python and Go are alike enough for that.

export interface Literal {
  /** All up to the opening bracket, such as `Order(`. */
  head: string;
  /** By the code that reaches each from the whole, such as `.total`, `["id"]` or `[0]`. */
  fields: Map<string, string>;
}

const HEAD = /^[\w$. ]*[([{]/;
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'`;
const TOKEN = new RegExp(`${STRING}|[()[\\]{},]`, "gs");
const KEY = new RegExp(`^(?:([A-Za-z_$][\\w$]*)(?:: |=)|(${STRING}|-?\\d+)(?:\\s*:| =>))`, "s");

/** Undefined for text that has no fields. */
export function parseLiteral(whole: string): Literal | undefined {
  const text = whole.trim();
  const head = HEAD.exec(text)?.[0];
  if (!head) return undefined;
  const fields = new Map<string, string>();
  let [depth, from] = [0, head.length];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    if (depth > 1 || (depth === 1 && token !== ",")) continue;
    const item = text.slice(from, index).trim();
    const [key = "", name, quoted] = KEY.exec(item) ?? [];
    const path = name ? `.${name}` : `[${quoted ?? fields.size}]`;
    if (fields.has(path)) return undefined;
    if (item) fields.set(path, item.slice(key.length).trim());
    from = index + 1;
    if (depth <= 0) return from === text.length ? { head, fields } : undefined;
  }
  return undefined;
}
