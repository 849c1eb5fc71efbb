// A private PostgreSQL server for one test, on a free loopback port.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { tempFolder, until } from "./repo.ts";
import { needs, which } from "./toolchains.ts";

// PostgreSQL refuses to run as root. In a user namespace it has another id, and can still reach root's folders.
const AS_USER = process.getuid?.() === 0 ? ["unshare", "--map-user=nobody"] : [];

export const needsPostgres = () => needs("postgres", ...AS_USER.slice(0, 1));

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** The server stops when the test `t` ends. Its user is `postgres`, with no password. `bin` holds its clients. */
export async function startPostgres(t) {
  const bin = dirname(realpathSync(which("postgres")));
  const data = tempFolder();
  const call = (program, ...args) => {
    const [file, ...rest] = [...AS_USER, join(bin, program), ...args];
    return [file, rest];
  };
  execFileSync(
    ...call("initdb", "-D", data, "-U", "postgres", "--auth=trust", "--no-sync", "--no-locale", "-E", "UTF8"),
  );
  const port = await freePort();
  const server = spawn(...call("postgres", "-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-F"));
  const ended = once(server, "exit");
  const stop = () => server.kill("SIGQUIT") && ended;
  t.after(stop);
  let log = "";
  server.stderr.on("data", (text) => {
    log += text;
  });
  await until(() => {
    if (server.exitCode !== null) throw new Error(log);
    return log.includes("ready to accept connections");
  }, "PostgreSQL has started");

  const url = (database = "postgres") => `postgresql://postgres@127.0.0.1:${port}/${database}`;
  const sql = (statement, database = undefined) =>
    execFileSync(join(bin, "psql"), ["-XAtqc", statement, url(database)], { encoding: "utf8", stdio: "pipe" }).trim();
  return { bin, port, url, sql, stop };
}
