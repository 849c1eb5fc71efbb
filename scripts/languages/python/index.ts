// Python.

import { atTop, namedLike } from "../conventions.ts";
import type { Language } from "../language.ts";
import { api } from "./api.ts";
import { commandLine } from "./command-line.ts";
import { commands } from "./commands.ts";
import { dependencies } from "./dependencies/index.ts";
import { django } from "./django.ts";
import { meter } from "./lines.ts";
import { harmless, links } from "./links.ts";
import { probe } from "./probe.ts";
import { pytest } from "./pytest.ts";
import { replay } from "./replay.ts";
import { suggest } from "./suggest.ts";
import { syntax } from "./syntax.ts";
import { unittest } from "./unittest.ts";
import { writer } from "./writer.ts";

export const python: Language = {
  name: "python",
  source: /\.pyi?$/,
  runners: [pytest, unittest, django],
  files: {
    tests: /(^|\/)conftest\.py$/,
    manifests: /(^|\/)(pyproject\.toml|setup\.(py|cfg)|(requirements|constraints)[^/]*(\/[^/]+)?\.(txt|in)|Pipfile)$/,
    generated: /_pb2(_grpc)?\.pyi?$/,
    settings: /(^|\/)(conftest\.py|tox\.ini|pytest\.ini)$/,
  },
  collected: /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/,
  testPath: (stem, _, neighbour) =>
    neighbour ? namedLike(neighbour, stem, `test_${stem}.py`) : `tests/test_${stem}.py`,
  testTitle: /(?<=^\s*(?:def test|class Test))\w*/gm,
  canary: (text, mark) => atTop(text, `raise RuntimeError("${mark}")`),
  litter: /(^|\/)(\.pytest_cache|__pycache__|uv-\w+\.lock)(\/|$)/,
  imports: {
    notFound: /No module named '?([\w.]+)/,
    namesOf: (_, path) => (path.endsWith(".py") ? path.slice(0, -".py".length).split("/") : []),
  },
  commands,
  dependencies,
  links,
  commandLine,
  harmless,
  suggest,
  syntax,
  api,
  probe,
  meter,
  writer,
  replay,
};
