// Runs a command with some folders read-only, and on request with no network. All else stays as reachable as it is.

import type { Command } from "./command.ts";
import { cleanEnv, onPath } from "./environment.ts";
import { HOME } from "./places.mjs";
import { trySandbox } from "./processes.ts";

export interface Policy {
  readOnly: string[];
  noNetwork: boolean;
}

export interface Sandbox {
  name: string;
  /** The words that go in front of a command. */
  prefix(policy: Policy): string[];
}

const BUBBLEWRAP: Sandbox = {
  name: "bubblewrap",
  prefix: ({ readOnly, noNetwork }) => [
    ...["bwrap", "--dev-bind", "/", "/"],
    ...readOnly.flatMap((folder) => ["--ro-bind-try", folder, folder]),
    ...(noNetwork ? ["--unshare-net"] : []),
    "--",
  ],
};

export const SEATBELT: Sandbox = {
  name: "sandbox-exec",
  prefix({ readOnly, noNetwork }) {
    const writes = readOnly.map((folder) => `(deny file-write* (subpath ${JSON.stringify(folder)}))`);
    const network = '(deny network-outbound (remote ip)) (allow network-outbound (remote ip "localhost:*"))';
    return [
      "sandbox-exec",
      "-p",
      ["(version 1) (allow default)", ...writes, ...(noNetwork ? [network] : [])].join(" "),
    ];
  },
};

/** This machine's sandbox, if it works here. Inside another sandbox, or a container, it often does not. */
export function findSandbox(noNetwork: boolean = false): Sandbox | undefined {
  const sandbox = { linux: BUBBLEWRAP, darwin: SEATBELT }[process.platform as string];
  const trial = sandbox && [...sandbox.prefix({ readOnly: [HOME], noNetwork }), "/bin/sh", "-c", ":"];
  return trial && trySandbox(trial) ? sandbox : undefined;
}

export function sandboxed(command: Command, prefix: string[]): Command {
  const [program = "", ...options] = prefix;
  // Through a shell, so that a program that is missing gives 127 as it does outside.
  const words = "shell" in command ? [command.shell] : ['exec "$@"', "sh", ...command.argv];
  return {
    cwd: command.cwd,
    env: command.env,
    argv: [onPath(program, cleanEnv()) ?? program, ...options, "/bin/sh", "-c", ...words],
  };
}
