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
const HANGS = { code: "ERR_SCRIPT_EXECUTION_TIMEOUT" };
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

const stoppable = new Script("jitReviewCall()");

async function within(timeout, run) {
  globalThis.jitReviewCall = run;
  const result = stoppable.runInThisContext({ timeout });
  if (typeof result?.then !== "function") return result;
  let timer;
  const late = new Promise((_, reject) => {
    timer = setTimeout(reject, timeout, HANGS);
  });
  return Promise.race([result, late]).finally(() => clearTimeout(timer));
}

async function shown(result, limitMs) {
  if (!/Generator|Iterator/.test(result?.[Symbol.toStringTag])) return describe(result);
  const items = [];
  const take = (next) => !next.done && items.push(next.value) < 200;
  if (Symbol.asyncIterator in result) while (take(await within(limitMs, () => result.next())));
  else
    await within(limitMs, () => {
      while (take(result.next()));
    });
  return `yields ${describe(items)}`;
}

function thrown(error) {
  if (error?.code === HANGS.code) throw error;
  if (!(error instanceof Error)) return describe(error);
  return `${error.name}: ${error.message}${UNFORESEEN.test(error.message) ? " (unforeseen)" : ""}`;
}

async function observe(scope, steps, limitMs) {
  try {
    for (const [at, [name, callee, code]] of steps.entries()) {
      const body = `return [(...all) => ${callee ? `${callee}(...all)` : "all[0]"}, [${code}]]`;
      const [call, args] = new Function(...Object.keys(scope), body)(...Object.values(scope));
      const run = () => within(limitMs, () => call(...args));
      if (at < steps.length - 1) {
        scope[name || "_"] = await run();
        continue;
      }
      // An object of the project's may be there to be changed, and its methods show that.
      const data = () => describe(args).replace(/<object "(?:\\.|[^"\\])*">/g, "<object>");
      const before = data();
      const first = await shown(await run(), limitMs);
      const after = data();
      const second = await run()
        .then((result) => shown(result, limitMs))
        .catch((error) => `throws ${thrown(error)}`);
      return [
        "value",
        `${first}${after === before ? "" : `; arguments afterwards: ${after}`}${second === first ? "" : `; second call: ${second}`}`,
      ];
    }
  } catch (error) {
    return ["error", thrown(error)];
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
  const deadline = performance.now() + totalMs;
  const hangs = {};
  for (const { label, imports, steps, limitMs } of cases) {
    const scope = Object.fromEntries(imports.map(([file, name, local]) => [local, exported(file, name)]));
    const callee = steps.at(-1)[1];
    if (performance.now() > deadline) break;
    if (Object.values(scope).includes(undefined) || hangs[callee] >= MOST_HANGS) continue;
    isSpoiled = false;
    const [status, text] = await observe(scope, steps, limitMs).catch(() => {
      hangs[callee] = (hangs[callee] ?? 0) + 1;
      return ["value", "(hangs)"];
    });
    if (!isSpoiled) writeSync(out, `${status}\t${label}\t${text.slice(0, LONGEST).replace(/[\t\n\r]/g, " ")}\n`);
  }
  exit(0);
};
