// Preloaded into the tests' processes. It records the calls that they make to the exports of the watched files.

const { openSync, readFileSync, writeSync } = require("node:fs");
const { encode } = require("./values.cjs");

const { tree, watched, out } = JSON.parse(readFileSync(process.env.JIT_REVIEW_CALLS, "utf8"));
const fd = openSync(out, "a");
const { stringify } = JSON;
const MOST = { steps: 12, ofAKind: 200, calls: 20_000 };

/** For each object that a recorded call made: its variable, the objects that it has met, and the calls on them all so far. */
const histories = new WeakMap();
const wrapped = new WeakSet();
const counts = new Map();
const running = new Set();
let [depth, calls] = [0, 0];
/** What runs after a call has returned, such as a generator, still counts as its doing. */
let latest;

require("./effects.cjs")((name) => {
  for (const call of running) call.step.effect ??= name;
});

function write({ steps, marks, test }) {
  const kind = `${steps.at(-1).callee.replace(/_jit\d+/, "")} ${marks}`;
  counts.set(kind, (counts.get(kind) ?? 0) + 1);
  if (counts.get(kind) <= MOST.ofAKind) writeSync(fd, `${stringify({ steps, marks, test })}\n`);
}

/** Undefined where the project calls itself. */
function callingTest() {
  const stack = new Error().stack.replace(/file:\/\/\S+/g, decodeURIComponent);
  const frames = stack.split("\n").filter((line) => line.includes(tree) && !line.includes("node_modules"));
  const file = frames[0]?.split(`${tree}/`)[1]?.replace(/(\?.*)?:\d+:\d+\)?$/, "");
  return watched.includes(file) ? undefined : file;
}

function begin(about, self, args) {
  const test = depth === 0 && ++calls < MOST.calls && callingTest();
  if (!test) return undefined;
  const used = new Set();
  const known = (value) => {
    used.add(histories.get(value));
    return { open: histories.get(value).name };
  };
  try {
    const callee = about.uses ? about.callee : `${known(about.self ?? self).open}${about.callee}`;
    const step = { callee, uses: about.uses, args: args.map((each) => encode(each, known)), order: calls };
    if (about.isRead) Object.assign(step, { callee: "", args: [{ open: callee, uses: about.uses }] });
    if (about.isWrite) Object.assign(step, { callee: `((value) => { ${callee} = value; })` });
    const earlier = [...new Set([...used].flatMap((history) => history.steps))].sort((a, b) => a.order - b.order);
    if (earlier.length >= MOST.steps) return undefined;
    const together = { steps: [...earlier, step], met: new Set([...used].flatMap((history) => [...history.met])) };
    for (const history of together.met) Object.assign(history, together);
    return { ...together, step, marks: [], test };
  } catch {
    // An argument is neither plain data nor made by a recorded call.
    return undefined;
  }
}

/** Gives the result, watched in its turn unless it is plain data. */
function adopt(call, result) {
  if (Object(result) !== result || histories.has(result) || result[Symbol.toStringTag]?.endsWith?.("Generator"))
    return result;
  let isData = true;
  encode(result, (other) => {
    isData &&= other !== result;
    return "";
  });
  if (isData) return result;
  const type = typeof result === "function" ? "" : result.constructor?.name?.replace(/\W/g, "");
  call.step.name = `${(type || "made").toLowerCase()}_jit${call.step.order}`;
  const history = { name: call.step.name, steps: call.steps, met: call.met };
  call.met.add(history);
  const watching = typeof result === "function" ? wrap(result, { callee: "", self: result }) : result;
  for (const each of [result, watching]) histories.set(each, history);
  for (let owner = result; owner && Object.getPrototypeOf(owner); owner = Object.getPrototypeOf(owner))
    wrapMembers(owner, (callee) => ({ callee }), true);
  return watching;
}

function recorded(about, self, args, run) {
  const call = begin(about, self, args);
  const end = () => running.delete(call) && write(call);
  if (call) running.add(call);
  if (depth++ === 0 && (call || running.size === 0)) latest = call;
  try {
    const result = run();
    if (!call) return result;
    if (Object.prototype.toString.call(result) !== "[object Promise]") return adopt(call, result);
    call.step.awaits = true;
    return result.then((value) => adopt(call, value)).finally(end);
  } finally {
    depth--;
    if (!call?.step.awaits) end();
  }
}

function wrap(original, about) {
  const proxy = new Proxy(original, {
    apply: (_, self, args) => recorded(about, self, args, () => Reflect.apply(original, self, args)),
    construct: (_, args, target) =>
      target === proxy && about.uses
        ? recorded({ ...about, callee: `new ${about.callee}` }, undefined, args, () => new original(...args))
        : Reflect.construct(original, args, target),
  });
  wrapped.add(proxy);
  return proxy;
}

function wrapMembers(owner, aboutOf, areMethods) {
  const isOwnCode = (value) =>
    typeof value === "function" &&
    !wrapped.has(value) &&
    !/\[native code]/.test(Function.prototype.toString.call(value));
  for (const key of Reflect.ownKeys(owner)) {
    const access = key === Symbol.iterator || key === Symbol.asyncIterator ? `[${key.description}]` : `.${String(key)}`;
    if (!/^(\[|\.(?!constructor$|prototype$)[a-z$][\w$]*$)/i.test(access)) continue;
    const { value, writable, configurable, get, set } = Object.getOwnPropertyDescriptor(owner, key);
    const about = aboutOf(access);
    if (configurable && isOwnCode(get))
      Object.defineProperty(owner, key, { get: wrap(get, { ...about, isRead: true }) });
    if (configurable && isOwnCode(set))
      Object.defineProperty(owner, key, { set: wrap(set, { ...about, isWrite: true }) });
    if (writable && (!areMethods || isOwnCode(value))) owner[key] = watch(value, about, false);
  }
}

function watch(value, about, withMembers = true) {
  if (Object(value) !== value || Array.isArray(value)) return value;
  if (withMembers) wrapMembers(value, (access) => ({ ...about, callee: about.callee + access }));
  return typeof value === "function" ? wrap(value, about) : value;
}

// Jest gives its tests a copy of `process`, and none of the other globals.
/** @type {any} */ (process).jitReview = {
  mark(place) {
    if (!latest || latest.marks.includes(place)) return;
    latest.marks.push(place);
    latest.step.isMarked = true;
    if (!running.has(latest)) write(latest);
  },
  watch(value, file, name) {
    const stem = file.replace(/^.*\/|\..*$/g, "").replace(/\W/g, "_");
    const local = /^(default)?$/.test(name)
      ? (/^(?!default$|exports$)[\w$]+$/.exec(typeof value === "function" ? value.name : "")?.[0] ?? `${stem}Module`)
      : name;
    return watch(value, { callee: local, uses: [file, name, local] });
  },
  watchExports(exported, file) {
    if (typeof exported === "function") return this.watch(exported, file, "");
    for (const [key, { value, writable }] of Object.entries(Object.getOwnPropertyDescriptors(exported ?? {})))
      if (writable && /^[a-z$][\w$]*$/i.test(key)) exported[key] = this.watch(value, file, key);
    return exported;
  },
};
