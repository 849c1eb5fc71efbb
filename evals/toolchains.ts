// What each kind of fixture needs, how its suite is run, and how the grader runs one test file without the skill.

import { posix } from "node:path";

export interface Toolchain {
  /** Shell lines that succeed where the fixture can run. */
  preconditions: string[];
  /** Declared in the fixture's AGENTS.md. */
  suite: string;
  /** What every such fixture starts with. */
  files: Record<string, string>;
  /** Copied from this project's node_modules, where present. A link would lead the agent to the scenarios. */
  packages?: string[];
  one(path: string, code: string): string[];
}

const NODE_FILES = {
  ".gitignore": "node_modules/\n",
  "package.json": '{ "name": "app", "private": true, "type": "module" }\n',
};
const PYTHON_FILES = { ".gitignore": "__pycache__/\n.pytest_cache/\n", "tests/__init__.py": "" };

export const TOOLCHAIN_NAMES = ["javascript", "typescript", "unittest", "pytest", "go"] as const;

export const TOOLCHAINS: Record<(typeof TOOLCHAIN_NAMES)[number], Toolchain> = {
  javascript: { preconditions: [], suite: "node --test", files: NODE_FILES, one: (path) => ["node", "--test", path] },
  typescript: {
    preconditions: [],
    suite: "node --import tsx --test test/*.test.ts",
    files: NODE_FILES,
    packages: ["tsx", "esbuild", "@esbuild", "get-tsconfig", "resolve-pkg-maps"],
    one: (path) => ["node", "--import", "tsx", "--test", path],
  },
  unittest: {
    preconditions: ["python3 --version"],
    suite: "python3 -m unittest",
    files: PYTHON_FILES,
    one: (path) => ["python3", "-B", "-m", "unittest", path],
  },
  pytest: {
    preconditions: ["pytest --version"],
    suite: "pytest",
    files: PYTHON_FILES,
    one: (path) => ["pytest", "-q", path],
  },
  go: {
    preconditions: ["go version"],
    suite: "go test ./...",
    files: { "go.mod": "module example.test/app\n\ngo 1.21\n" },
    one: (path, code) => {
      const names = [...code.matchAll(/^func ((?:Test|Example|Fuzz)\w*)\(/gm)].map((match) => match[1]);
      return ["go", "test", "-count=1", "-vet=off", "-run", `^(${names.join("|")})$`, `./${posix.dirname(path)}`];
    },
  },
};
