// Lays out and starts a probe in Go.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { badInput } from "../../base/stop.ts";
import { probeHelper } from "../conventions.ts";
import type { ProbeLayout, ProbeSource } from "../language.ts";

/** A program gets a folder of its own. A `TestJitProbe` joins the package it names, and sees its private names. */
export function probe({ stem, code, tree, cwd, isTest }: ProbeSource): ProbeLayout {
  const at = existsSync(join(tree, "go.mod")) ? "" : cwd;
  const name = /^package (\w+)/m.exec(code)?.[1];
  const helper = probeHelper("jit-probe.go.txt").replace(/^package main/m, `package ${name}`);
  if (name && (isTest || /^func TestJitProbe\(/m.test(code))) {
    const argv = ["go", "test", "-count=1", "-vet=off", "-v", "-run", "^TestJitProbe$", "."];
    return {
      at,
      name: `${stem}_test.go`,
      helper: ["jit_probe_helper_test.go", helper],
      argv: ({ env }) => [
        ...argv,
        ...(env.JIT_GO_COVER ? [env.JIT_GO_COVER, `-coverprofile=${env.GOCOVERDIR}/cover.out`] : []),
      ],
      inRunner: { measures: true },
    };
  }
  if (name !== "main") {
    throw badInput(
      "probe-go-entry",
      "A Go probe needs an entry point.",
      "Write `package main` with `func main()`, or the probed package's name with `func TestJitProbe(t *testing.T)` and --at.",
    );
  }
  return {
    at,
    name: "jitprobe/main.go",
    helper: ["jitprobe/helper.go", helper],
    argv: ({ env }) => ["go", "run", ...(env.JIT_GO_COVER ? [`${env.JIT_GO_COVER},./jitprobe`] : []), "./jitprobe"],
  };
}
