// Turns plain data into the pieces of source code that model/calls.ts describes.

// A test may delete the global.
const { Buffer } = require("node:buffer");
const { types } = require("node:util");

const { stringify } = JSON;
const MOST_PARTS = 5000;

/** Objects may come from another realm, as under jest. */
const isPlain = (value) => Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;

/** `other` gives the piece for what is not plain data. `order` may sort keys and members. */
function encode(whole, other, order = (items) => items) {
  let parts = 0;
  const piece = (value, above) => {
    if (++parts > MOST_PARTS || above.includes(value)) return other(undefined);
    if (typeof value === "string" || (Number.isFinite(value) && !Object.is(value, -0))) return value;
    if (typeof value === "bigint") return { open: `${value}n` };
    if (typeof value === "function" || typeof value === "symbol") return other(value);
    if (typeof value !== "object" || value === null) return { open: Object.is(value, -0) ? "-0" : String(value) };
    const inner = (each) => piece(each, [...above, value]);
    const list = (open, items, close) => ({ open, items, close, kind: "list" });
    if (types.isRegExp(value)) return { open: String(value) };
    if (types.isDate(value)) return { open: "new Date(", items: [value.toJSON() ?? { open: "NaN" }], close: ")" };
    if (Buffer.isBuffer(value))
      return { open: "Buffer.from(", items: [value.toString("latin1"), { open: '"latin1"' }], close: ")" };
    const type = Object.getPrototypeOf(value)?.constructor?.name;
    if (type === "Array") return list("[", Array.from(value, inner), "]");
    if (types.isTypedArray(value) || type === "URLSearchParams")
      return list(`new ${type}([`, Array.from(value, inner), "])");
    if (type === "URL") return { open: "new URL(", items: [value.href], close: ")" };
    if (type === "Set") return list("new Set([", order([...value].map(inner)), "])");
    if (type === "Map")
      return list("new Map([", order([...value].map((pair) => ({ ...inner(pair), kind: undefined }))), "])");
    if (!isPlain(value) || Object.values(value).some((each) => typeof each === "function")) return other(value, inner);
    return table(value, inner, order);
  };
  return piece(whole, []);
}

function table(value, inner, order) {
  const name = (key) => (key === "__proto__" ? '["__proto__"]' : /^[a-z_$][\w$]*$/i.test(key) ? key : stringify(key));
  const items = Object.keys(value).map((key) => ({
    open: `${name(key)}: `,
    items: [inner(value[key])],
    kind: "named",
  }));
  return { open: "{", items: order(items), close: "}", kind: "table" };
}

const codeOf = (value) =>
  typeof value === "object"
    ? `${value.open}${(value.items ?? []).map(codeOf).join(", ")}${value.close ?? ""}`
    : stringify(value);

/** Equal for equal values. An instance shows only by its own text, since its fields may be its private business. */
function describe(value) {
  const outside = (each) => {
    if (typeof each !== "object") return { open: "<…>" };
    const hasText = typeof each.toString === "function" && each.toString !== Object.prototype.toString;
    return { open: "<object", items: hasText ? [{ open: " ", items: [String(each)] }] : [], close: ">" };
  };
  const sorted = (items) =>
    items
      .map(codeOf)
      .sort()
      .map((open) => ({ open }));
  return codeOf(encode(value, outside, sorted));
}

module.exports = { describe, encode };
