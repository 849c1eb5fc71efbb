// Python installs that lead back to the user's checkout: each tree must still import its own code.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { catchesAndKills } from "../support/catches.ts";
import { PYTEST, UNITTEST } from "../support/other-languages.ts";
import { agentsMd, fingerprint, Repo, tempFolder } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { needs, TOOLCHAINS } from "../support/toolchains.ts";
import { withDependencies } from "../support/with-dependencies.ts";

const oneReview = sample(1);
const someInstalls = sample(1);

const WHEELS = join(TOOLCHAINS, "wheels");
const withWheels = (program) => (existsSync(WHEELS) ? needs(program) : needs("the wheels of .ci/toolchains-other"));
const backend = (name, entry) => `[build-system]\nrequires = ["${name}"]\nbuild-backend = "${entry}"\n`;
const PROJECT = '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.10"\n';
const SETUPTOOLS = backend("setuptools", "setuptools.build_meta") + PROJECT;
const HATCH = backend("hatchling", "hatchling.build") + PROJECT;
const RENAMED = `${SETUPTOOLS}[tool.setuptools]\npackages = ["shop"]\npackage-dir = { shop = "code" }\n`;

/** A project whose package `shop` is in `folder`. Installs come from the wheels that the toolchains hold. */
function project(command, folder, manifest, more = {}) {
  const repo = new Repo({
    "AGENTS.md": agentsMd(command),
    ".gitignore": ".venv/\n__pycache__/\n*.egg-info/\nbuild/\n_version.py\n*.lock\n",
    "pyproject.toml": manifest,
    [`${folder}/__init__.py`]: PYTEST.files["shop.py"],
    "tests/test_own.py": UNITTEST.files["tests/test_own.py"],
    ...more,
  });
  Object.assign(repo.env, { UV_NO_INDEX: "1", UV_FIND_LINKS: WHEELS, PIP_NO_INDEX: "1", PIP_FIND_LINKS: WHEELS });
  Object.assign(repo.env, { UV_CACHE_DIR: tempFolder(), UV_PYTHON_DOWNLOADS: "never" });
  return repo;
}

const TESTS = {
  "tests/test_catches.py": UNITTEST.equals("catches", "price", 100, 90),
  "tests/test_hardens.py": UNITTEST.equals("hardens", "twice", 2, 4),
};
const review = (repo, folder, options = {}) =>
  catchesAndKills(repo, `${folder}/__init__.py`, PYTEST.changed, TESTS, options);
const activate = (repo, venv) => Object.assign(repo.env, { VIRTUAL_ENV: venv, PATH: `${venv}/bin:${repo.env.PATH}` });
const DISCOVER = "-m unittest discover -s tests";

oneReview(
  "a .pth editable install catches its regression, with an ignored _version.py and stale bytecode",
  withWheels("uv"),
  async () => {
    const own = `from shop import _version\n${UNITTEST.files["tests/test_own.py"]}`;
    const repo = project("PYTHONPATH=tests .venv/bin/pytest", "src/shop", SETUPTOOLS, { "tests/test_own.py": own });
    repo.write({ "src/shop/_version.py": "" }).sh("uv venv -q && uv pip install -q pytest -e .");
    await review(repo, "src/shop", { afterChange: ".venv/bin/python -c 'import shop'" });
  },
);

oneReview(
  "a finder's editable install of a renamed package-dir, active outside the repository, catches its regression",
  withWheels("uv"),
  async () => {
    const repo = project(`python ${DISCOVER}`, "code", RENAMED);
    const venv = join(tempFolder(), "with space");
    repo.sh(`uv venv -q "${venv}"`);
    activate(repo, venv);
    repo.sh("uv pip install -q -e .");
    const installed = fingerprint(venv);
    await review(repo, "code");
    assert.deepEqual(fingerprint(venv), installed);
  },
);

const PROBED = [
  ["an editable install", `.venv/bin/python ${DISCOVER}`, "-e ."],
  ["an environment that the command activates", ". .venv/bin/activate && pytest", "pytest -e ."],
  ["uv run", "uv run pytest", "pytest -e ."],
  ["a PYTHONPATH in a make recipe", "make test", "pytest", { Makefile: "test:\n\tPYTHONPATH=src .venv/bin/pytest\n" }],
  ["pytest's pythonpath", ".venv/bin/pytest", "pytest", { "pytest.ini": "[pytest]\npythonpath = src\n" }],
];
for (const [how, command, packages, more] of PROBED)
  test(`a probe imports each side's own code through ${how}`, withWheels("uv"), async () => {
    const repo = project(command, "src/shop", SETUPTOOLS, more);
    repo.sh(`uv venv -q && uv pip install -q ${packages}`);
    const started = await repo.stage({ "src/shop/__init__.py": PYTEST.changed }).start("--no-suite");
    const input = 'from jit_probe import call\nfrom shop import price\ncall("price", price, 100)\n';
    const { leads } = await repo.json(["probe", started, "p.py", "--stdin", "--wait"], { input });
    assert.deepEqual(
      leads.map(({ parent, diff }) => [parent, diff]),
      [["90", "100"]],
    );
  });

const INSTALLS = [
  ["an installed copy", "src/shop", SETUPTOOLS, "."],
  ["an installed copy of a renamed package-dir", "code", RENAMED, "."],
  ["a .pth file", "deep/down/shop", `${HATCH}[tool.hatch.build]\ndev-mode-dirs = ["deep/down"]\n`, "-e ."],
  [
    "a finder",
    "code",
    SETUPTOOLS,
    "-e .",
    { "setup.py": "import setuptools\nsetuptools.setup(packages=['shop'], package_dir=dict(shop='code'))" },
  ],
  ["hatch's exact editable install", "src/shop", `${HATCH}[tool.hatch.build]\ndev-mode-exact = true\n`, "-e ."],
];

for (const [name, folder, manifest, what, more] of INSTALLS) {
  someInstalls(`${name} in a Python that is only on PATH gives way to the tree's code`, withWheels("uv"), async () => {
    const repo = project("", folder, manifest, more);
    const prefix = tempFolder();
    repo.sh(`uv venv -q ${prefix} && uv pip install -q --python ${prefix} ${what}`);
    const { tree, sh } = await withDependencies(repo, { env: { PATH: `${prefix}/bin:${repo.env.PATH}` } });
    assert.equal(sh("cd / && python -c 'import shop; print(shop.__file__)'"), join(tree, folder, "__init__.py"));
  });
}

test(
  "the user's own sitecustomize still runs, and a source file shadows no standard module",
  needs("python3"),
  async () => {
    const repo = project("", "src/shop", SETUPTOOLS, {
      "src/json.py": "1 / 0",
      "start/sitecustomize.py": "print('theirs')",
    });
    const { sh } = await withDependencies(repo, { env: { PYTHONPATH: join(repo.dir, "start") } });
    assert.equal(sh("python3 -c 'import json, shop'"), "theirs");
  },
);

const UV_PROJECT = `${HATCH}[dependency-groups]\ndev = ["pytest"]\n`;

oneReview("uv run catches its regression and never re-points the user's environment", withWheels("uv"), async () => {
  const repo = project("uv run pytest", "src/shop", UV_PROJECT);
  repo.sh("uv venv -q && uv pip install -q pytest -e .");
  await review(repo, "src/shop");
});

test("an installer that runs in a tree leaves the user's packages alone", withWheels("uv"), async () => {
  const repo = project("", "src/shop", UV_PROJECT);
  repo.sh("uv venv -q && uv pip install -q pytest -e .");
  const before = fingerprint(repo.dir);
  const { sh } = await withDependencies(repo);
  sh("uv pip uninstall -q pytest shop; uv pip install -q --reinstall pytest -e .");
  assert.deepEqual(fingerprint(repo.dir), before);
});

oneReview(
  "--setup installs with pip into each tree, and not into the active environment",
  withWheels("python3"),
  async () => {
    const repo = project(`python ${DISCOVER}`, "src/shop", SETUPTOOLS);
    repo.sh("python3 -m venv .venv");
    activate(repo, join(repo.dir, ".venv"));
    await review(repo, "src/shop", { start: ["--setup", "pip install -e ."] });
  },
);

oneReview(
  "Poetry's environment outside the repository catches its regression, and no other is made",
  withWheels("poetry"),
  async () => {
    const repo = project(
      `poetry run python ${DISCOVER}`,
      "src/shop",
      backend("poetry-core", "poetry.core.masonry.api") + PROJECT,
    );
    const cache = tempFolder();
    Object.assign(repo.env, { POETRY_CACHE_DIR: cache, POETRY_KEYRING_ENABLED: "false" });
    repo.sh("poetry install -q && poetry run pip install -q iniconfig");
    repo.commit({ "tests/test_own.py": `import iniconfig\n${UNITTEST.files["tests/test_own.py"]}` });
    const installed = fingerprint(cache);
    await review(repo, "src/shop");
    assert.deepEqual(fingerprint(cache), installed);
  },
);

test("outside an environment, a probe gets the declared PYTHONPATH and the tree's code", needs("python3"), async () => {
  const repo = project(`PYTHONPATH=tests python3 ${DISCOVER}`, "src/shop", SETUPTOOLS, {
    "tests/test_own.py": "import unittest\nclass Case(unittest.TestCase):\n    def test_a(self): pass\n",
    "tests/totals.py": "LARGE = 100\n",
  });
  const folder = await repo.stage({ "src/shop/__init__.py": PYTEST.changed }).start("staged", "--no-suite");
  const input = 'from jit_probe import call\nimport shop, totals\ncall("price", shop.price, totals.LARGE)\n';
  const { leads } = await repo.json(["probe", folder, "p.py", "--stdin", "--wait"], { input });
  assert.deepEqual(
    leads.map(({ parent, diff }) => [parent, diff]),
    [["90", "100"]],
  );
});

test("a raised lower bound asks for --setup only if the installed version is below it", async () => {
  const repo = new Repo({
    "AGENTS.md": agentsMd(`.venv/bin/python ${DISCOVER}`),
    ".gitignore": ".venv/\n",
    "requirements.txt": "Big_Lib[fast]>=1.2\n",
    "shop.py": PYTEST.files["shop.py"],
    "tests/test_own.py": UNITTEST.files["tests/test_own.py"],
  });
  repo.sh('python3 -m venv --without-pip .venv && mkdir "$(echo .venv/lib/*/site-packages)/big_lib-1.10.0.dist-info"');
  const exits = [];
  for (const wanted of [">=1.9", ">=1.11", ">=1.2,<1.9", "==1.10.0"]) {
    repo.stage({ "requirements.txt": `Big_Lib[fast]${wanted}\n`, "shop.py": PYTEST.changed });
    exits.push((await repo.run(["start", "--wait", "--replay-seconds", "0"])).code);
  }
  assert.deepEqual(exits, [0, 4, 4, 4]);

  repo.commit({ "environment.yml": "dependencies:\n  - python>=3.8\n" });
  repo.stage({ "environment.yml": "dependencies:\n  - python>=3.99\n", "shop.py": PYTEST.files["shop.py"] });
  assert.equal((await repo.run(["start", "--wait", "--replay-seconds", "0"])).code, 4);
});
