// How shell cases start a module's commands. Go's cache makes it cheap to compile them before each run.

import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { readText } from "../../base/read.ts";
import { quote } from "../../base/text.ts";
import { inTree } from "../conventions.ts";
import type { CommandLine } from "../language.ts";

/** Gives each case a folder of its own for the lines that it runs. */
const RECORD_APART =
  '[ -z "$JIT_GO_LINES" ] || { export GOCOVERDIR="$JIT_GO_LINES/case-$JIT_CASE"; command -p mkdir -p "$GOCOVERDIR"; }';

export const commandLine: CommandLine = {
  programs(root, folder) {
    const cwd = join(root, folder);
    const module = /^module\s+"?([^\s"]+?)(?:\/v\d+)?"?\s*$/m.exec(readText(join(cwd, "go.mod")) ?? "")?.[1];
    if (!module) return [];
    return globSync(["*.go", "cmd/*.go", "cmd/*/*.go", "*/main.go"], { cwd, ignore: ["**/*_test.go"] })
      .filter((path) => /^package main\b[\s\S]*^func main\(/m.test(readText(join(cwd, path)) ?? ""))
      .map((path) => {
        const own = posix.dirname(path);
        const name = posix.basename(own === "." || own === "cmd" ? module : own);
        const binary = `"$JIT_BIN"/compiled/${quote(name)}`;
        // A program records its lines only if its main package is among those that are measured.
        const cover = `\${JIT_GO_COVER:+"$JIT_GO_COVER",${quote(`./${own}`)}}`;
        const compile = `cd ${inTree(folder)} && go build -buildvcs=false ${cover} -o ${binary} ${quote(`./${own}`)}`;
        return { name, start: binary, before: RECORD_APART, shown: posix.join(folder, own), compile };
      });
  },
  env({ env }, _, home) {
    const [caches, settings] =
      process.platform === "darwin" ? ["Library/Caches", "Library/Application Support"] : [".cache", ".config"];
    return {
      GOPATH: env.GOPATH || join(home, "go"),
      GOCACHE: env.GOCACHE || join(env.XDG_CACHE_HOME ?? join(home, caches), "go-build"),
      GOENV: env.GOENV || join(env.XDG_CONFIG_HOME ?? join(home, settings), "go/env"),
    };
  },
};
