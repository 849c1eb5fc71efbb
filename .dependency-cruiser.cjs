// The layers of scripts/, top first. A folder imports only from the rows below its own, and types count too.
const ROWS = [
  ["cli\\.ts$", "jit\\.mjs$", "launch/"],
  ["steps/"],
  ["jobs/", "render/"],
  ["evidence/", "worker/"],
  ["runs/"],
  ["trees/", "store/"],
  ["languages/"],
  ["command/", "git/", "formats/"],
  ["model/"],
  ["base/"],
];

const inScripts = (folders) => folders.map((folder) => `^scripts/${folder}`);

const downOnly = ROWS.slice(1).flatMap((row, above) =>
  row.map((folder) => ({
    name: "imports-point-down",
    from: { path: inScripts([folder]) },
    to: {
      path: inScripts(ROWS.slice(0, above + 2).flat()),
      pathNot: inScripts([folder, "languages/tool-names\\.ts$"]),
    },
  })),
);

const rules = [
  ...downOnly,
  { name: "no-cycle", from: {}, to: { circular: true } },
  {
    name: "general-code-names-no-language",
    from: { pathNot: "^scripts/languages/" },
    to: { path: "^scripts/languages/[^/]+/", pathNot: "^scripts/languages/syntax/" },
  },
  { name: "every-folder-has-a-row", from: {}, to: { path: "^scripts/", pathNot: inScripts(ROWS.flat()) } },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: "error" })),
  // TypeScript 7 has no JavaScript API, so swc reads the files.
  options: { parser: "swc", tsPreCompilationDeps: true, includeOnly: "^scripts/" },
};
