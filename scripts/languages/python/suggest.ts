// The test command that a project's settings point to.

import type { Suggest } from "../language.ts";

const SETTINGS = [
  "pytest.ini",
  "pyproject.toml",
  "setup.cfg",
  "tox.ini",
  "requirements-dev.txt",
  "requirements.txt",
  "Pipfile",
];
const LOCKFILES = {
  "uv.lock": "uv run",
  "poetry.lock": "poetry run",
  "pdm.lock": "pdm run",
  "Pipfile.lock": "pipenv run",
};

export const suggest: Suggest = ({ read, has }) => {
  const launcher = Object.entries(LOCKFILES).find(([name]) => has(name))?.[1];
  const source = SETTINGS.find((name) => /\bpytest\b/.test(read(name) ?? ""));
  if (source) return [{ command: launcher ? `${launcher} pytest` : "python -m pytest", source }];
  return read("manage.py") ? [{ command: `${launcher ?? ""} python manage.py test`.trim(), source: "manage.py" }] : [];
};
