// Rust.

import { homedir } from "node:os";
import { join, posix } from "node:path";
import { pathsIn } from "../../base/disk.ts";
import { fieldsNamed, parseToml } from "../../formats/toml.ts";
import { withSyntaxError } from "../conventions.ts";
import type { Language } from "../language.ts";
import type { DependencyRules } from "../lending.ts";
import { tracks } from "../lending.ts";
import type { EnvChanges } from "../relocation.ts";
import { cargo } from "./cargo.ts";
import { commandLine } from "./command-line.ts";
import { links } from "./links.ts";

const MANIFEST = /(^|\/)Cargo\.toml$/;

const dependencies: DependencyRules = {
  roleOf: (_, path) => (posix.basename(path).startsWith("mutants.out") ? "unrelated" : undefined),
  localSettings: /(^|\/)\.cargo\/config(\.toml)?$/,
  neighbours: { "Cargo.toml": /\bpath\s*=\s*["'](\.\.[^"']*)/g },
  lend(newTree): EnvChanges {
    // The variables outrank every `.cargo/config.toml`, which may name a folder that all projects share.
    const target = join(newTree.store, "cargo-target");
    return tracks(newTree, MANIFEST) ? { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target } : {};
  },
  installer: {
    files: /(^|\/)Cargo\.(toml|lock)$/,
    lockfiles: /^Cargo\.lock$/,
    dependenciesIn: (name, text) =>
      fieldsNamed(parseToml(text), name === "Cargo.lock" ? /^(source|checksum)$/ : /dependencies$|^patch$/),
    isInstalledIn: () => false,
    // Unlike `cargo fetch`, this fetches only what this platform needs.
    command: () => "cargo tree",
  },
  programs: ["cargo", "rustc"],
  variables: /^RUST/,
  marks: (_repo, _installed, env) =>
    pathsIn(join(env.RUSTUP_HOME ?? join(env.HOME ?? homedir(), ".rustup"), "toolchains")).map((path) =>
      join(path, "bin/rustc"),
    ),
};

export const rust: Language = {
  name: "rust",
  source: /\.rs$/,
  runners: [cargo],
  files: { manifests: MANIFEST },
  testPath: (stem, source) => `${/^(.*?\/)??(?=src\/)/.exec(source)?.[0] ?? ""}tests/${stem}.rs`,
  testTitle: /(?<=#\[test\]\s+fn )\w+/g,
  canary: withSyntaxError,
  commands: { checks: /^cargo (clippy|fmt|check|audit|deny)\b/, installs: /^cargo (install|fetch)\b/ },
  incremental: { manifest: MANIFEST },
  imports: { notFound: /(?:no matching package named|failed to download) `([\w-]+)/ },
  dependencies,
  links,
  commandLine,
  suggest: ({ read }) => (read("Cargo.toml") ? [{ command: "cargo test", source: "Cargo.toml" }] : []),
  syntax: { parser: async () => (await import("@lezer/rust")).parser },
};
