// The probe helper for JavaScript and TypeScript. `probe` places it beside the script.

const { openSync, writeSync } = require("node:fs");
const { env } = require("node:process");

const out = env.JIT_PROBE_OUT ? openSync(env.JIT_PROBE_OUT, "a") : 1;
let room = Number(env.JIT_PROBE_MAX_BYTES ?? Number.POSITIVE_INFINITY);
// In a run whose lines are measured, it tells those of one named case from the rest.
const lines = Reflect.get(process, "jitReviewLines");
const waiting = new Set();
// Taken now, since a probe may fake the clock.
const now = performance.now.bind(performance);

/** @param {object} line */
function write(line) {
  room -= writeSync(out, `${out === 1 ? "JIT-PROBE\t" : ""}${JSON.stringify(line)}\n`);
  if (room < 0) process.exit(0);
}

/** Text that is equal for equal values: keys are sorted, and nothing depends on an address or a stack. */
function show(value, above = [], seen = undefined) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "[function]";
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (above.includes(value)) return "[cycle]";
  if (above.length > 100) return "[too deep]";
  if (seen?.has(value)) return `(the same) ${show(value)}`;
  seen?.add(value);
  const inner = (each) => show(each, [...above, value], seen);
  const type =
    Object.getPrototypeOf(value) === null ? "[null prototype]" : Object.getPrototypeOf(value).constructor?.name;
  if (value instanceof Date) return `Date(${value.toJSON()})`;
  if (value instanceof RegExp || value instanceof URL || value instanceof URLSearchParams) return `${type}(${value})`;
  if (value instanceof Error)
    return `${value.name}: ${value.message}${"code" in value && value.code ? ` [${value.code}]` : ""}`;
  if (value instanceof Number || value instanceof String || value instanceof Boolean)
    return `${type}(${inner(value.valueOf())})`;
  if (value instanceof Set) return `Set {${[...value].map(inner).sort().join(", ")}}`;
  if (value instanceof Map)
    return `Map {${[...value]
      .map((pair) => pair.map(inner).join(" => "))
      .sort()
      .join(", ")}}`;
  if (value instanceof ArrayBuffer) return `ArrayBuffer [${new Uint8Array(value).join(", ")}]`;
  const field = (key) => `${/^[\w$]+$/.test(key) ? key : JSON.stringify(key)}: ${inner(value[key])}`;
  const keys = Object.keys(value).sort();
  if (typeof value[Symbol.iterator] === "function") {
    const items = [];
    for (const item of value) if (items.push(inner(item)) >= 100_000) break;
    const extra = keys.filter((key) => !/^\d+$/.test(key)).map(field);
    return `${type === "Array" || !type ? "" : `${type} `}[${[...items, ...extra].join(", ")}]`;
  }
  if (type === "Object" || !type) return `{${keys.map(field).join(", ")}}`;
  // An instance whose fields are all private shows through its own conversion.
  if (keys.length === 0 && typeof value.toJSON === "function") return `${type}(${inner(value.toJSON())})`;
  if (keys.length === 0 && value.toString && value.toString !== Object.prototype.toString) return `${type}(${value})`;
  return `${type} {${keys.map(field).join(", ")}}`;
}

/** Records what `run` returns or throws. For an async `run`, await the result. */
function probe(name, run, more = undefined) {
  const text = typeof name === "string" ? name : show(name);
  if (typeof run !== "function") throw new TypeError(`probe(${text}, …) needs a function as its second argument`);
  const gave = (value, status = "value") => {
    write({ label: text, status, text: show(value), ...more?.() });
    if (more) lines?.recordSoon();
    else lines?.record(text);
  };
  const failed = (error) => gave(error, "error");
  write({ label: text, status: "begin" });
  if (!more) lines?.record();
  try {
    const result = run();
    if (typeof result?.then !== "function") return gave(result);
    let giveUp;
    const abandoned = new Promise((_, reject) => {
      giveUp = () => reject(new Error("the promise never settles"));
    });
    waiting.add(giveUp);
    return Promise.race([result, abandoned])
      .then(gave)
      .catch(failed)
      .finally(() => waiting.delete(giveUp));
  } catch (error) {
    return failed(error);
  }
}

process.on("beforeExit", () => {
  for (const giveUp of waiting) setImmediate(giveUp);
});

/** `label("f", 1, "a")` is `f(1, "a")`. An object that occurs twice is marked, since that may be what matters. */
function label(name, ...args) {
  const seen = new Set();
  return `${name}(${args.map((each) => show(each, [], seen)).join(", ")})`;
}

/** Probes `fn(...args)` under a label made from `name` and the arguments, and what it leaves of those. */
function call(name, fn, ...args) {
  const [text, before] = [label(name, ...args), show(args)];
  const parts = () => (show(args) === before ? undefined : { "arguments afterwards": show(args) });
  return probe(
    text,
    () => fn(...args),
    () => ({ sweep: true, parts: parts() }),
  );
}

/**
 * Probes `run`, then times it. The quickest batch counts, since a busy machine only ever adds time. For an async `run`,
 * await the result.
 */
function cost(name, run) {
  const text = typeof name === "string" ? name : show(name);
  function* timing() {
    yield probe(text, run);
    let [best, size] = [Number.POSITIVE_INFINITY, 1];
    try {
      for (const start = now(); best === Number.POSITIVE_INFINITY || now() - start < 150; ) {
        const began = now();
        for (let n = 0; n < size; n++) {
          const result = run();
          if (typeof result?.then === "function") yield result;
        }
        const ms = now() - began;
        if (ms < 0.2) size *= 2;
        else best = Math.min(best, ms / size);
      }
      write({ label: text, status: "cost", text: String(best) });
    } catch {
      // A call that fails has no cost, and `probe` has recorded why.
    }
  }
  const steps = timing();
  /** @param {IteratorResult<any>} step */
  const go = ({ done, value }) =>
    done
      ? undefined
      : value?.then
        ? value.then(
            () => go(steps.next()),
            (error) => go(steps.throw(error)),
          )
        : go(steps.next());
  return go(steps.next());
}

/** Every combination of one item from each list. */
function cross(...lists) {
  return lists.reduce((rows, list) => rows.flatMap((row) => [...list].map((item) => [...row, item])), [[]]);
}

module.exports = { call, cost, cross, label, probe, show };
