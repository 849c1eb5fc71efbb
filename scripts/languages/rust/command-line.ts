// How shell cases start a crate's binaries, which are compiled before each run.

import { join } from "node:path";
import { entryAt } from "../../base/disk.ts";
import { quote } from "../../base/text.ts";
import { tomlAt } from "../../formats/toml.ts";
import { inTree } from "../conventions.ts";
import type { CommandLine } from "../language.ts";

export const commandLine: CommandLine = {
  programs(root, folder) {
    const manifest = join(root, folder, "Cargo.toml");
    const listed = (tomlAt(manifest, "bin") as { name?: string }[] | undefined)?.map(({ name }) => name);
    const names = listed ?? (entryAt(join(root, folder, "src/main.rs")) ? [tomlAt(manifest, "package", "name")] : []);
    return names
      .filter((name) => typeof name === "string")
      .map((name) => ({
        name,
        start: `"$CARGO_TARGET_DIR"/debug/${quote(name)}`,
        shown: join(folder, "Cargo.toml"),
        compile: `cd ${inTree(folder)} && cargo build --quiet --bin ${quote(name)}`,
      }));
  },
  env: ({ env }, _, home) => ({
    CARGO_HOME: env.CARGO_HOME ?? join(home, ".cargo"),
    RUSTUP_HOME: env.RUSTUP_HOME ?? join(home, ".rustup"),
  }),
};
