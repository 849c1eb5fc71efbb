// Tells of each attempt to write a file, start a process or use the network, before it happens. A listener may throw.

const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const WRITERS =
  /^(appendFile|writeFile|copyFile|cp|l?ch(mod|own)|l?utimes|link|symlink|mkdir|mkdtemp|rename|rm|rmdir|truncate|unlink|createWriteStream)(Sync)?$/;
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;
const writes = (_, flags) =>
  typeof flags === "number"
    ? flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)
    : typeof flags === "string" && /[wa+]/.test(flags);

module.exports = function onEffect(listener) {
  const watch = (kind, owner, names, applies = () => true) => {
    for (const name of Object.getOwnPropertyNames(owner).filter((each) => names.test(each) && owner[each])) {
      const original = owner[name];
      const apply = (_, self, args) => {
        if (applies(...args)) listener(kind);
        return Reflect.apply(original, self, args);
      };
      owner[name] = new Proxy(original, { apply });
    }
  };
  for (const owner of [fs, fs.promises]) {
    watch("file", owner, WRITERS);
    watch("file", owner, /^open(Sync)?$/, writes);
  }
  const processes = require("node:child_process");
  watch("process", processes, /Sync$/);
  watch("process", processes.ChildProcess.prototype, /^spawn$/);
  watch("process", process, /^(kill|exit|abort|chdir|execve)$/);
  // Native code and other threads would be out of sight.
  watch("native addon", process, /^dlopen$/);
  const threads = require("node:worker_threads");
  threads.Worker = new Proxy(threads.Worker, {
    construct: (...all) => listener("process") || Reflect.construct(...all),
  });
  const net = require("node:net");
  watch("network", net.Socket.prototype, /^connect$/);
  watch("network", net.Server.prototype, /^listen$/);
  watch("network", require("node:dgram").Socket.prototype, /^(bind|connect|send)$/);
  const dns = require("node:dns");
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype])
    watch("network", owner, /^(lookup|resolve|reverse)/);
  watch("network", globalThis, /^fetch$/);
  syncBuiltinESMExports();
};
