// Which edits of a manifest or lockfile count as a change of dependencies.

import assert from "node:assert/strict";
import test from "node:test";
import { partsOf } from "../scripts/languages/list.ts";

/** Each file has one `VERSION` of its own, and one `WANTED` of a dependency. */
const FILES = {
  "package.json": '{"version":"VERSION","scripts":{"a":"VERSION"},"devDependencies":{"ms":"WANTED"}}',
  "package-lock.json":
    '{"version":"VERSION","packages":{"":{"version":"VERSION"},"node_modules/ms":{"version":"WANTED"}}}',
  "pyproject.toml": '[project]\nversion = "VERSION"\ndependencies = ["six==WANTED"]\n[tool.ruff]\nx = "VERSION"\n',
  "api/pyproject.toml": '[tool.poetry]\nversion = "VERSION"\n[tool.poetry.group.dev.dependencies]\nsix = "WANTED"\n',
  "uv.lock":
    '[[package]]\nname = "app"\nversion = "VERSION"\nsource = { editable = "." }\n[[package]]\nname = "six"\nversion = "WANTED"\n',
  "requirements/dev.txt": "# for VERSION\nsix==WANTED\n",
  "setup.py":
    'setup(\n    version="VERSION",\n    install_requires=[\n        "six==WANTED",\n    ],\n    python_requires=">=VERSION",\n)\n',
  "setup.cfg": "[metadata]\nversion = VERSION\n[options]\ninstall_requires =\n    six==WANTED\n",
  "environment.yml": "name: app-VERSION\ndependencies:\n  - six=WANTED\n",
  "go.mod": "module a\n\ngo VERSION\n\nrequire b.c/d vWANTED\n",
  "Cargo.toml": '[package]\nversion = "VERSION"\n[target.x.dev-dependencies]\nitoa = "WANTED"\n',
  "Cargo.lock": '[[package]]\nname = "app"\nversion = "VERSION"\n[[package]]\nname = "itoa"\nchecksum = "WANTED"\n',
  "composer.json": '{"version":"VERSION","require":{"a/b":"WANTED"}}',
  "Gemfile.lock": "PATH\n  specs:\n    app (VERSION)\n\nGEM\n  specs:\n    rake (WANTED)\n",
};

for (const [path, text] of Object.entries(FILES)) {
  test(`in ${path}, a dependency's version counts and the project's own does not`, () => {
    const { installer } = partsOf("dependencies").find((rules) => rules.installer?.files.test(path));
    const says = (version, wanted) =>
      installer.dependenciesIn(path.split("/").at(-1), text.replaceAll("VERSION", version).replace("WANTED", wanted));
    assert.deepEqual(says("1.1.0", "2.0.0"), says("1.0.0", "2.0.0"));
    assert.notDeepEqual(says("1.0.0", "2.1.0"), says("1.0.0", "2.0.0"));
  });
}
