// Appends events to the file that jit-review reads. Each write is synchronous, so a kill or an exit loses none.

// biome-ignore-all lint/style/useNodejsImportProtocol: the `esm` loader knows no `node:` names
const { appendFileSync } = require("fs");
const { inspect } = require("util");

const destination = process.env.JIT_REVIEW_EVENTS;
// Tests may replace these with fakes.
const { stringify } = JSON;

exports.record = (event) => {
  if (destination) appendFileSync(destination, `${stringify(event)}\n`);
};

const show = (value) =>
  (value instanceof Error ? String(value) : inspect(value, { depth: 6, breakLength: Infinity, compact: true })).slice(
    0,
    2000,
  );

/**
 * Anything thrown, as plain text fields. `asText` formats the expected and the actual value.
 * @returns {{ message: string, name?: string, stack?: string, expected?: string, actual?: string }}
 */
exports.describe = (error, asText = show) => {
  if (typeof error !== "object" || error === null) return { message: String(error) };
  const compares = "expected" in error && "actual" in error && !/^(fail|throws|rejects)$/.test(error.operator);
  return {
    name: String(error.name ?? ""),
    message: String(error.message ?? show(error)),
    stack: typeof error.stack === "string" ? error.stack : undefined,
    ...(compares && { expected: asText(error.expected), actual: asText(error.actual) }),
  };
};
