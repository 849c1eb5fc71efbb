// Makes recorded and varied calls with all effects denied, and reports what came of each as an observation.

const { openSync, writeSync } = require("node:fs");
const { resolve } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { Script } = require("node:vm");
const { describe } = require("./values.cjs");

const out = openSync(process.env.JIT_PROBE_OUT, "a");
/** @param {object} line */
const report = (line) => writeSync(out, `${JSON.stringify(line)}\n`);
const { exit } = process;
const UNFORESEEN =
  /^Cannot (read|set|destructure|convert|use)|is not (a function|a constructor|iterable|defined)|^Invalid (array length|count|time|string length)|call stack|^Reduce of empty|argument must be/;
const HANGS = [{ status: "hang", text: "(hangs)" }];
const SLICE_MS = 20;
const MOST_HANGS = 3;
/** How often a call that draws random numbers is made, so that the fields which depend on them show. */
const DRAWS = 8;
const LONGEST = 10_000;
/** @type {{ reason: string, name?: string } | undefined} Why the present call is left out. */
let leftOut;
let [isAccident, hasDrawn] = [false, false];

const crypto = require("node:crypto");
for (const [name, owner] of Object.entries({ random: Math, randomInt: crypto })) {
  const original = owner[name];
  owner[name] = (...args) => {
    hasDrawn = true;
    return original(...args);
  };
}
if (process.versions.bun || process.versions.deno) throw new Error("replay can guard only Node's ways out");
// The skill's own TypeScript loader starts its compiler.
const compiler = process.execArgv.map((each) => /^file:.*node_modules\//.exec(each)?.[0]).find(Boolean);
require("./effects.cjs")((name) => {
  const error = new Error(`a replayed call may not use ${name}`);
  if (
    compiler &&
    String(error.stack)
      .split("\n")[3]
      ?.includes(`${fileURLToPath(compiler)}esbuild`)
  )
    return;
  leftOut = { reason: "effect", name };
  throw error;
});
for (const event of ["uncaughtException", "unhandledRejection"]) process.on(event, () => {});

/** Yields a promise to wait for. Calls that return at once thus run many to a watchdog, which costs more than most. */
function* settled(result) {
  return typeof result?.then === "function" ? yield result : result;
}

function* shown(made) {
  const result = yield* settled(made);
  if (!/Generator|Iterator/.test(result?.[Symbol.toStringTag])) return describe(result).slice(0, LONGEST);
  const items = [];
  const take = (next) => !next.done && items.push(next.value) < 200;
  while (take(yield* settled(result.next())));
  return `Iterator.from(${describe(items)})`.slice(0, LONGEST);
}

function thrown(error) {
  if (!(error instanceof Error)) return describe(error);
  isAccident ||= UNFORESEEN.test(error.message);
  return `${error.name}: ${error.message}`.slice(0, LONGEST);
}

function callOf(scope, [, callee, code]) {
  const body = `return [(...all) => ${callee ? `${callee}(...all)` : "all[0]"}, [${code}]]`;
  return new Function(...Object.keys(scope), body)(...Object.values(scope));
}

/** One step whose result is not needed may throw, since what it leaves behind then matters too. */
function* observe(scope, steps) {
  const parts = {};
  let text;
  try {
    for (const [at, step] of steps.slice(0, -1).entries()) {
      const [call, args] = callOf(scope, step);
      try {
        scope[step[0] || "_"] = yield* settled(call(...args));
      } catch (error) {
        if (step[0] || Object.keys(parts).length > 0) throw error;
        parts[`step ${at + 1} throws`] = thrown(error);
      }
    }
    const [call, args] = callOf(scope, steps.at(-1));
    // An object of the project's may be there to be changed, and its methods show that.
    const data = () => describe(args).replace(/<object "(?:\\.|[^"\\])*">/g, "<object>");
    const before = data();
    text = yield* shown(call(...args));
    if (data() !== before) parts["arguments afterwards"] = data().slice(0, LONGEST);
    const second = yield* shown(call(...args));
    // Whether the clock ticks between the two calls must not decide which parts there are.
    if (second !== text || /\d{10}|\d:\d\d/.test(text)) parts["second call"] = second;
  } catch (error) {
    if (text === undefined) return { status: "error", text: thrown(error), parts };
    parts["second call throws"] = thrown(error);
  }
  return { status: "value", text, parts };
}

const stoppable = new Script("jitReviewSlice()");

/** Runs the generator that `begin` gives for each case, and tells `end` what it returned, or that it hangs. */
async function runAll(cases, deadline, begin, end) {
  let at = 0;
  let running;
  let resume;
  const finish = (result) => {
    end(cases[at], result);
    [at, running, resume] = [at + 1, undefined, undefined];
  };
  const slice = (limitMs, until) => {
    while (cases[at]?.limitMs === limitMs && performance.now() < until) {
      running ??= begin(cases[at]);
      const { done, value } = resume ? resume() : running.next();
      if (!done) return { promise: value };
      finish(value);
    }
  };
  while (at < cases.length && (running || performance.now() < deadline)) {
    const { limitMs } = cases[at];
    let timer;
    try {
      globalThis.jitReviewSlice = () => slice(limitMs, performance.now() + SLICE_MS);
      const waiting = stoppable.runInThisContext({ timeout: limitMs + SLICE_MS });
      if (!waiting) continue;
      resume = await new Promise((resolve, reject) => {
        timer = setTimeout(reject, limitMs);
        Promise.resolve(waiting.promise).then(
          (value) => resolve(() => running.next(value)),
          (error) => resolve(() => running.throw(error)),
        );
      });
    } catch {
      if (running) finish(HANGS);
    }
    clearTimeout(timer);
  }
}

module.exports = async function replay({ cases, totalMs }) {
  const [modules, unloaded] = [new Map(), new Map()];
  for (const file of new Set(cases.flatMap(({ imports }) => imports.map(([each]) => each)))) {
    leftOut = undefined;
    const failed = () => void unloaded.set(file, leftOut);
    modules.set(file, await import(pathToFileURL(resolve(file)).href).catch(failed));
  }
  const exported = (file, name) => {
    const all = modules.get(file);
    if (!name) return all?.default;
    return all?.default?.__esModule ? all.default[name] : (all?.[name] ?? all?.default?.[name]);
  };
  const hangs = {};
  function* begin({ imports, steps }) {
    const scope = Object.fromEntries(imports.map(([file, name, local]) => [local, exported(file, name)]));
    const [lacking] = imports.find(([, , local]) => scope[local] === undefined) ?? [];
    const hasHung = hangs[steps.at(-1)[1]] >= MOST_HANGS;
    leftOut = lacking ? (unloaded.get(lacking) ?? { reason: "load" }) : hasHung ? { reason: "hang" } : undefined;
    [isAccident, hasDrawn] = [false, false];
    const results = [];
    while (!leftOut && results.length < (hasDrawn ? DRAWS : 1)) results.push(yield* observe(scope, steps));
    return results;
  }
  await runAll(cases, performance.now() + totalMs, begin, ({ label, steps }, results) => {
    const [, callee] = steps.at(-1);
    if (results === HANGS) hangs[callee] = (hangs[callee] ?? 0) + 1;
    const parts = leftOut ?? (isAccident && { reason: "accident" });
    if (parts) report({ label: `note on ${label}`, status: "value", text: "", parts });
    if (!leftOut) for (const result of results) report({ label, ...result });
  });
  exit(0);
};
