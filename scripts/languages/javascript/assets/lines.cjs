// Preloaded into each Node process of a probe. Where its folder lists files, it records what ran of the tree, case by case.

const { appendFileSync, existsSync, readFileSync } = require("node:fs");
const { basename } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");

const { JIT_REVIEW_LINES: folder, JIT_CASE: shellCase } = process.env;
/** Each record costs some milliseconds. Past this many, only the last is made. */
const MAX_RECORDS = 400;

/** @param {string} url Under tsx, a CommonJS file that is imported has its whole code for an address. */
function fileOf(url) {
  const named = /^data:text\/javascript,__filename%3D(%22.*?%22)/.exec(url)?.[1];
  return named ? pathToFileURL(JSON.parse(decodeURIComponent(named))).href : url.replace(/\?.*/, "");
}

/**
 * The files of which a script may be a copy, as an installer makes: it has that name and most of those lines.
 * @type {(url: string, files: string[], root: string) => { file: string, isExact: boolean }[]}
 */
function originalsOf(url, files, root) {
  const path = url.startsWith("file:") ? fileURLToPath(url) : "";
  return files.flatMap((file) => {
    if (basename(file) !== basename(path) || !existsSync(path)) return [];
    const [copy, original] = [path, file].map((each) => readFileSync(each, "utf8"));
    const [copied, own] = [copy, original].map((each) => new Set(each.split("\n")));
    // In the tree, a build with a map is traced, and an equal file may be a source in its own right.
    const isInTree = url.startsWith(root);
    if (isInTree && copy.includes("sourceMappingURL=")) return [];
    const isAlike = [...own].filter((line) => copied.has(line)).length * 2 > own.size;
    return isAlike ? { file, isExact: !isInTree && copy === original } : [];
  });
}

/** @returns {void} */
function watch() {
  const [tree, ...files] = JSON.parse(readFileSync(`${folder}/node-files`, "utf8"));
  const sources = new Map(files.map((file) => [pathToFileURL(file).href, file]));
  const [seen, copies] = [new Set(), new Map()];
  const root = pathToFileURL(`${tree}/`).href;
  const { threadId } = require("node:worker_threads");
  const session = new (require("node:inspector").Session)();
  /** @type {(method: string, parameters?: object) => any} A session of the thread's own answers at once. */
  const ask = (method, parameters) => {
    let answer;
    session.post(method, parameters, (_, result) => {
      answer = result;
    });
    return answer;
  };
  session.connect();
  ask("Profiler.enable");
  ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });

  /** @param {string} [label] The case that ran since the last record. */
  const record = (label) => {
    try {
      const all = ask("Profiler.takePreciseCoverage").result;
      const copied = [];
      for (const script of all) {
        const url = fileOf(script.url);
        if (!copies.has(url)) copies.set(url, sources.has(url) ? [] : originalsOf(url, files, root));
        const originals = copies.get(url);
        const isKnown = originals.length === 1 && originals[0].isExact;
        script.url = isKnown ? pathToFileURL(originals[0].file).href : url;
        if (!isKnown) copied.push(...originals.map(({ file }) => file));
      }
      const result = all.filter(({ url }) => url.startsWith(root) && !url.includes("/node_modules/", root.length - 1));
      for (const script of result) {
        const file = !seen.has(script.scriptId) && sources.get(script.url);
        seen.add(script.scriptId);
        if (!file || readFileSync(file, "utf8").length === script.functions[0].ranges[0].endOffset) continue;
        // A loader changed the text, and left its source map there.
        ask("Debugger.enable");
        script.text = ask("Debugger.getScriptSource", { scriptId: script.scriptId }).scriptSource;
        ask("Debugger.disable");
      }
      appendFileSync(`${folder}/${process.pid}-${threadId}.v8`, `${JSON.stringify({ label, result, copied })}\n`);
    } catch {
      // Measuring never disturbs a case.
    }
  };
  const [{ emit }, soon] = [process, setImmediate];
  let [left, isDue] = [MAX_RECORDS, false];
  Object.defineProperty(process, "jitReviewLines", {
    value: {
      /** @param {string} [label] */
      record: (label) => left-- > 0 && record(label),
      /** A runner ends its workers, and Jest its sandbox, without notice. */
      recordSoon() {
        if (isDue || !(process.send || threadId || process.env.JEST_WORKER_ID) || left-- <= 0) return;
        isDue = true;
        soon(() => {
          isDue = false;
          record();
        });
      },
    },
  });
  // Unlike a listener, this comes after the program's own.
  process.emit = function (event, ...rest) {
    try {
      return emit.call(this, event, ...rest);
    } finally {
      if (event === "exit") {
        record(shellCase);
        session.disconnect();
      }
    }
  };
}

try {
  watch();
} catch {
  // This run is not measured.
}
