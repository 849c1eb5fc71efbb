// Go.

import { basename, join, posix } from "node:path";
import { readText } from "../../base/read.ts";
import { withSyntaxError } from "../conventions.ts";
import type { Language } from "../language.ts";
import { api } from "./api.ts";
import { commandLine } from "./command-line.ts";
import { dependencies } from "./dependencies.ts";
import { harmless, links } from "./links.ts";
import { probe } from "./probe.ts";
import { meter } from "./profile.ts";
import { goRunner } from "./runner.ts";
import { writer } from "./writer.ts";

export const go: Language = {
  name: "go",
  source: /\.go$/,
  runners: [goRunner],
  files: { manifests: /(^|\/)go\.(mod|work)$/, lockfiles: /(^|\/)go\.(work\.)?sum$/, generated: /\.pb\.go$/ },
  collected: /^(?!(.*\/)?[_.])/,
  testPath: (stem, source) => posix.join(posix.dirname(source), `${stem}_test.go`),
  testTitle: /(?<=^func Test)\w*/gm,
  canary: withSyntaxError,
  commands: {
    checks: /^(golangci-lint|staticcheck|golint|gofmt|goimports|govulncheck|go (vet|fmt|tool cover))( |$)/,
    installs: /^go (get|install|mod (download|tidy))\b/,
  },
  imports: {
    notFound:
      /(?:no required module provides|(?:missing go\.sum entry for|cannot find) module providing) package ([^\s;:]+)/,
    namesOf: (tree, path) =>
      basename(path) === "go.mod" ? [/^module\s+"?([^\s"]+)/m.exec(readText(join(tree, path)) ?? "")?.[1]] : [],
  },
  dependencies,
  links,
  commandLine,
  harmless,
  suggest: ({ read }) => (read("go.mod") ? [{ command: "go test ./...", source: "go.mod" }] : []),
  syntax: { parser: async () => (await import("@lezer/go")).parser },
  api,
  probe,
  meter,
  writer,
};
