// Runs a command with some folders read-only, and on request with no network, or with no way out at all.

import type { Command } from "./command.ts";
import { cleanEnv, onPath } from "./environment.ts";
import { HOME } from "./places.mjs";
import { trySandbox } from "./processes.ts";
import { readText } from "./read.ts";

export interface Policy {
  readOnly: string[];
  noNetwork: boolean;
  /** Confines the command: it writes only in these folders, opens no socket and signals no other process. */
  confinedTo?: string[];
}

export interface Sandbox {
  name: string;
  /** The words that go in front of a command. */
  prefix(policy: Policy): string[];
}

/** A read-only mount does not close a Unix socket, so a seccomp filter refuses the system call. As text for `printf`. */
function socketFilter(): string {
  const [architecture, socket] = process.arch === "arm64" ? [0xc00000b7, 198] : [0xc000003e, 41];
  const [LOAD, IF_EQUAL, RETURN, ALLOW, EACCES, IO_URING] = [0x20, 0x15, 0x06, 0x7fff0000, 0x5000d, 425];
  const step = (code: number, value: number, skipIf = 0, skipElse = 0): number[] => [
    ...[code, 0, skipIf, skipElse],
    ...[0, 8, 16, 24].map((shift) => (value >>> shift) & 255),
  ];
  const program = [
    [step(LOAD, 4), step(IF_EQUAL, architecture, 0, 4)],
    [step(LOAD, 0), step(IF_EQUAL, socket, 2), step(IF_EQUAL, IO_URING, 1)],
    [step(RETURN, ALLOW), step(RETURN, EACCES)],
  ];
  return program.flat(2).reduce((text, byte) => `${text}\\${byte.toString(8)}`, "");
}

const BUBBLEWRAP: Sandbox = {
  name: "bubblewrap",
  prefix: ({ readOnly, noNetwork, confinedTo }) => [
    ...(confinedTo ? ["/bin/sh", "-c", `printf '${socketFilter()}' | "$@" 9<&0 </dev/null`, "sh"] : []),
    onPath("bwrap", cleanEnv()) ?? "bwrap",
    ...(confinedTo ? "--ro-bind / / --dev /dev --unshare-pid --unshare-ipc --seccomp 9" : "--dev-bind / /").split(" "),
    ...(confinedTo ?? []).flatMap((folder) => ["--bind-try", folder, folder]),
    ...readOnly.flatMap((folder) => ["--ro-bind-try", folder, folder]),
    ...(noNetwork ? ["--unshare-net"] : []),
    "--",
  ],
};

const SEATBELT: Sandbox = {
  name: "sandbox-exec",
  prefix({ readOnly, noNetwork, confinedTo }) {
    const writes = (rule: string, folders: string[]): string[] =>
      folders.map((folder) => `(${rule} file-write* (subpath ${JSON.stringify(folder)}))`);
    const confined = "(deny network*) (deny file-write*) (deny signal) (allow signal (target same-sandbox))";
    const rules = [
      // No setuid program starts inside a profile, and test runners ask `ps` for their children.
      '(version 1) (allow default) (allow process-exec (literal "/bin/ps") (with no-sandbox))',
      ...(noNetwork ? ['(deny network-outbound (remote ip)) (allow network-outbound (remote ip "localhost:*"))'] : []),
      ...(confinedTo ? [confined, ...writes("allow", ["/dev/null", "/dev/fd", ...confinedTo])] : []),
      ...writes("deny", readOnly),
    ];
    return [onPath("sandbox-exec", cleanEnv()) ?? "sandbox-exec", "-p", rules.join(" ")];
  },
};

/** This machine's sandbox, if it can keep such a policy here. Inside another sandbox, or a container, it often cannot. */
export function findSandbox(policy: Partial<Policy> = {}): Sandbox | undefined {
  const sandbox = { linux: BUBBLEWRAP, darwin: SEATBELT }[process.platform as string];
  const trial = sandbox && [...sandbox.prefix({ readOnly: [HOME], noNetwork: false, ...policy }), "/bin/sh", "-c", ":"];
  return trial && trySandbox(trial) ? sandbox : undefined;
}

/** Why no sandbox works here, and what would give one. */
export function sandboxAdvice(): string {
  const nested =
    "A sandbox cannot start inside another, such as the agent's own or a container's. That one's limits still hold; for this one, the user can run jit-review outside it.";
  if (process.platform === "darwin") return nested;
  if (process.platform !== "linux") return "There is a sandbox only on Linux, WSL 2 included, and on macOS.";
  // Hosts set this flag on the commands that they confine, and every descendant inherits it.
  if (/^NoNewPrivs:\s*1/m.test(readText("/proc/self/status") ?? "")) return nested;
  if (!onPath("bwrap", cleanEnv())) return "Installing bubblewrap gives a sandbox.";
  return readText("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")?.trim() === "1"
    ? "AppArmor denies bubblewrap its user namespace, as on Ubuntu 24.04. An administrator can install apparmor-profiles, copy /usr/share/apparmor/extra-profiles/bwrap-userns-restrict to /etc/apparmor.d/, and load it with apparmor_parser -r."
    : "bubblewrap is installed but cannot start. It needs user namespaces, which containers and some kernels deny.";
}

export function sandboxed(command: Command, prefix: string[]): Command {
  // Through a shell, so that a program that is missing gives 127 as it does outside.
  const words = "shell" in command ? [command.shell] : ['exec "$@"', "sh", ...command.argv];
  return { cwd: command.cwd, env: command.env, argv: [...prefix, "/bin/sh", "-c", ...words] };
}
