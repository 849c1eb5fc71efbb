// Makes recorded and varied calls with all effects denied, and reports in a probe's line format what came of each.

const { openSync, writeSync } = require("node:fs");
const { resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const { Script } = require("node:vm");
const { describe } = require("./values.cjs");

const out = openSync(process.env.JIT_PROBE_OUT, "a");
const { exit } = process;
const UNFORESEEN =
  /^Cannot (read|set|destructure|convert|use)|is not (a function|a constructor|iterable|defined)|^Invalid (array length|count|time|string length)|call stack|^Reduce of empty|argument must be/;
const HANGS = ["value", "(hangs)"];
const SLICE_MS = 20;
const MOST_HANGS = 3;
const LONGEST = 10_000;
let [isLoaded, isSpoiled] = [false, false];

const crypto = require("node:crypto");
for (const [owner, name] of [
  [Math, "random"],
  [crypto, "randomInt"],
]) {
  const original = owner[name];
  owner[name] = (...args) => {
    isSpoiled = true;
    return original(...args);
  };
}
require("./effects.cjs")((kind) => {
  // Loaders start compilers. A file or a connection that was opened on loading could be used unseen.
  if (!isLoaded && kind === "process") return;
  isSpoiled = true;
  throw new Error(`a replayed call may not use a ${kind}`);
});
for (const event of ["uncaughtException", "unhandledRejection"]) process.on(event, () => {});

/** Yields a promise to wait for. Calls that return at once thus run many to a watchdog, which costs more than most. */
function* settled(result) {
  return typeof result?.then === "function" ? yield result : result;
}

function* shown(made) {
  const result = yield* settled(made);
  if (!/Generator|Iterator/.test(result?.[Symbol.toStringTag])) return describe(result);
  const items = [];
  const take = (next) => !next.done && items.push(next.value) < 200;
  while (take(yield* settled(result.next())));
  return `yields ${describe(items)}`;
}

function thrown(error) {
  if (!(error instanceof Error)) return describe(error);
  return `${error.name}: ${error.message}${UNFORESEEN.test(error.message) ? " (unforeseen)" : ""}`;
}

function callOf(scope, [, callee, code]) {
  const body = `return [(...all) => ${callee ? `${callee}(...all)` : "all[0]"}, [${code}]]`;
  return new Function(...Object.keys(scope), body)(...Object.values(scope));
}

/** One step whose result is not needed may throw, since what it leaves behind then matters too. */
function* observe(scope, steps) {
  let seen = "";
  try {
    for (const [at, step] of steps.slice(0, -1).entries()) {
      const [call, args] = callOf(scope, step);
      try {
        scope[step[0] || "_"] = yield* settled(call(...args));
      } catch (error) {
        if (step[0] || seen) throw error;
        seen = `step ${at + 1} throws ${thrown(error)}; then `;
      }
    }
    const [call, args] = callOf(scope, steps.at(-1));
    // An object of the project's may be there to be changed, and its methods show that.
    const data = () => describe(args).replace(/<object "(?:\\.|[^"\\])*">/g, "<object>");
    const before = data();
    const first = yield* shown(call(...args));
    const after = data();
    const once = `${seen}${first}${after === before ? "" : `; arguments afterwards: ${after}`}`;
    seen = `${once}; second call: `;
    const second = yield* shown(call(...args));
    return ["value", second === first ? once : seen + second];
  } catch (error) {
    return seen ? ["value", `${seen}throws ${thrown(error)}`] : ["error", thrown(error)];
  }
}

const stoppable = new Script("jitReviewSlice()");

/** Runs the generator that `begin` gives for each case, and tells `end` what it returned, or that it hangs. */
async function runAll(cases, deadline, begin, end) {
  let [at, running, resume] = [0];
  const finish = (result) => {
    end(cases[at], result);
    [at, running, resume] = [at + 1];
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
  const modules = new Map();
  for (const [file] of cases.flatMap((each) => each.imports))
    if (!modules.has(file)) modules.set(file, await import(pathToFileURL(resolve(file))).catch(() => undefined));
  const exported = (file, name) => {
    const all = modules.get(file);
    if (!name) return all?.default;
    return all?.default?.__esModule ? all.default[name] : (all?.[name] ?? all?.default?.[name]);
  };
  isLoaded = true;
  const hangs = {};
  function* begin({ imports, steps }) {
    const scope = Object.fromEntries(imports.map(([file, name, local]) => [local, exported(file, name)]));
    isSpoiled = Object.values(scope).includes(undefined) || hangs[steps.at(-1)[1]] >= MOST_HANGS;
    return isSpoiled ? [] : yield* observe(scope, steps);
  }
  await runAll(cases, performance.now() + totalMs, begin, ({ label, steps }, result) => {
    const [[status, text], [, callee]] = [result, steps.at(-1)];
    if (result === HANGS) hangs[callee] = (hangs[callee] ?? 0) + 1;
    if (!isSpoiled) writeSync(out, `${status}\t${label}\t${text.slice(0, LONGEST).replace(/[\t\n\r]/g, " ")}\n`);
  });
  exit(0);
};
