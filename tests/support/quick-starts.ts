// Takes two costs of the machine's set-up out of the thousands of processes that the checks start.

import { spawnSync } from "node:child_process";
import { delimiter, dirname } from "node:path";

/** For installs. With it, Node parses every certificate as it starts, which can triple the time that takes. */
export const CERTIFICATES = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };

if (CERTIFICATES.NODE_EXTRA_CA_CERTS) process.env.npm_config_cafile ??= CERTIFICATES.NODE_EXTRA_CA_CERTS;
delete process.env.NODE_EXTRA_CA_CERTS;

// A version manager's shim is a shell script that looks for the interpreter on every start.
const python = spawnSync("pyenv", ["which", "python3"], { encoding: "utf8" }).stdout?.trim();
if (python) {
  const folders = process.env.PATH.split(delimiter);
  const withReal = folders.flatMap((folder) => (folder.endsWith("/shims") ? [dirname(python), folder] : folder));
  process.env.PATH = withReal.join(delimiter);
}
