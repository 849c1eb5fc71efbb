// What a Go module offers, by apidiff.

import { join } from "node:path";
import { onPath } from "../../base/environment.ts";
import { writeFile } from "../../base/files.ts";
import { readText } from "../../base/read.ts";
import type { Api } from "../api.ts";

const TOOL = "apidiff (go install golang.org/x/exp/cmd/apidiff@latest)";

export const api: Api = {
  manifests: ["go.mod"],
  isPublished: () => true,
  mayBePublic: (declaration, { path, code }) =>
    /^package main\b/m.test(code)
      ? declaration.startsWith("func main(")
      : !/(^|\/)(internal|vendor|testdata)\//.test(path) &&
        /^(func (\(.*?\) )?|(type|var|const) (\(.* )?)\p{Lu}/u.test(declaration),

  async describe(context, folder, into) {
    if (!onPath("apidiff", context.env)) return { missing: TOOL };
    const module = /^module\s+"?([^\s"]+)/m.exec(readText(join(folder, "go.mod")) ?? "")?.[1];
    if (!module) return {};
    const run = (...argv: string[]) => context.exec({ argv, cwd: folder, role: "support" });
    const exit = await run("apidiff", "-m", "-w", join(into, "exports"), module);
    if (exit.code !== 0) return { failed: exit };
    const { output } = await run("go", "list", "-f", '{{if eq .Name "main"}}{{.ImportPath}}{{end}}', "./...");
    writeFile(join(into, "programs"), output.replaceAll(module, "."));
    return {};
  },

  async compare(context, folder, before, after) {
    const programs = readText(join(before, "programs"))?.split("\n").filter(Boolean);
    if (!programs) return { breaks: [] };
    if (readText(join(after, "programs")) === undefined)
      return { breaks: [{ name: "the module", message: "is gone" }] };
    const argv = ["apidiff", "-m", "-incompatible", join(before, "exports"), join(after, "exports")];
    const exit = await context.exec({ argv, cwd: folder, role: "support" });
    if (exit.code !== 0) return { breaks: [], failed: exit };
    // Nobody can import a program, and a constant with another value still compiles.
    const isInProgram = (name: string): boolean =>
      programs.some((path) => (path === "." ? !name.includes("/") : name.startsWith(`${path}.`)));
    const breaks = [...exit.output.matchAll(/^- (.+?): (.+)$/gm)]
      .map(([, name = "", message = ""]) => ({ name, message: message === "removed" ? "is gone" : message }))
      .filter(({ name, message }) => !isInProgram(name) && !message.startsWith("value changed"));
    return { breaks };
  },
};
