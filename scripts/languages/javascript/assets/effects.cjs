// Tells of each use of Node that is not known to stay inside the process, before it happens. A listener may throw.

const { builtinModules, syncBuiltinESMExports } = require("node:module");
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = require("node:fs").constants;

/** These modules only compute, or get out only through the others. */
const PURE =
  /^(_(http|stream|tls)_|(assert|async_hooks|buffer|cluster|console|constants|crypto|diagnostics_channel|domain|events|http[s2]?|path|perf_hooks|punycode|querystring|readline|repl|stream|string_decoder|sys|test|timers|tls|tty|url|util|vm|zlib)(\/|$))/;
/** The functions of the others that do. Every other function, a native addon's loader included, is an effect. */
const PURE_PARTS = new RegExp(
  `^(${[
    "fs(/promises)?\\.(access|exists|[lf]?stat|read|realpath|glob|opendir|close|Stats|Dir|(File|create)?ReadStream|_to).*",
    "fs\\.open(Sync)?",
    "module\\.(_.*|Module|SourceMap|createRequire|find.*|get.*|isBuiltin|runMain|strip.*|sync.*|wrap|registerHooks)",
    "net\\.(isIP.*|BlockList|SocketAddress|_normalizeArgs|[gs]etDefault.*|\\w+\\._destroy)",
    "os\\.(?!set).*",
    "process\\.(cwd|hrtime|nextTick|uptime|umask|emitWarning|get.*|has.*|.*Usage|.*Memory|loadEnvFile|setSource.*)",
    "process\\.(_fatalException|_tickCallback|_getActive.*|reallyExit|_?send|report\\.getReport)",
    "v8\\.(get.*|.*[sS]erializer?)",
    "worker_threads\\.(.*Message.*|.*Channel|mark.*|.*EnvironmentData)",
  ].join("|")})$`,
);

/** @type {(name: string, self: any, args: any[]) => boolean} */
function staysInside(name, self, [first, second]) {
  const flags = second?.flag ?? second?.flags ?? (/^fs\.open(Sync)?$/.test(name) ? second : 0);
  if (typeof flags === "string" ? /[wa+]/.test(flags) : flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) return false;
  if (name === "sqlite.DatabaseSync") return first === ":memory:";
  if (/^sqlite\.\w+\.(?!loadExtension)/.test(name)) return typeof first !== "string" || !/attach|vacuum/i.test(first);
  const prints = [1, 2].includes(/^fs\.write/.test(name) ? first : name.startsWith("net.") && self?.fd);
  return prints || PURE_PARTS.test(name);
}

/** @param {(name: string) => void} listener */
module.exports = function onEffect(listener) {
  /** @type {(owner: any, prefix: string, keys: string[]) => void} */
  const watch = (owner, prefix, keys) => {
    for (const key of keys) {
      const [original, name] = [owner[key], `${prefix}.${key}`];
      const isPure = PURE_PARTS.test(name);
      if (typeof original !== "function" || (isPure && !/^fs.*\.(open|readFile)/.test(name))) continue;
      const proxy = new Proxy(original, {
        apply(_, self, args) {
          if (!staysInside(name, self, args)) listener(name);
          return Reflect.apply(original, self, args);
        },
        construct(_, args, target) {
          if (!staysInside(name, undefined, args)) listener(name);
          return Reflect.construct(original, args, target);
        },
      });
      Object.defineProperty(owner, key, { value: proxy, writable: true });
      // Node makes objects of these classes itself. The only threads are then its loader's.
      const methods = Object.entries(Object.getOwnPropertyDescriptors(original.prototype ?? {}));
      const names = methods.flatMap(([each, { value }]) => (value && each !== "constructor" ? [each] : []));
      if (key !== "Worker") watch(original.prototype, name, names);
    }
  };
  // The first use makes these streams, which would count as an effect.
  void [process.stdout, process.stderr];
  const { emitWarning } = process;
  // Loading an experimental module warns.
  process.emitWarning = () => {};
  const names = new Set([...builtinModules.map((each) => each.replace("node:", "")), "sqlite"]);
  const modules = [...names].flatMap((name) => {
    try {
      return PURE.test(name) ? [] : [[name, require(`node:${name}`)]];
    } catch {
      // This version or thread of Node lacks it.
      return [];
    }
  });
  process.emitWarning = emitWarning;
  for (const [name, owner] of [...modules, ["process.report", process.report]]) watch(owner, name, Object.keys(owner));
  watch(globalThis, "globalThis", ["fetch"]);
  syncBuiltinESMExports();
};
