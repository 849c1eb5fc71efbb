// PHP.

import { existsSync } from "node:fs";
import { posix } from "node:path";
import { attempt } from "../../base/disk.ts";
import { fieldsNamed } from "../../formats/toml.ts";
import type { Commands, Language } from "../language.ts";
import type { DependencyRules } from "../lending.ts";
import { composer } from "./composer.ts";
import { phpunit } from "./phpunit.ts";

const commands: Commands = {
  wrappers: [composer],
  checks:
    /^(php \S*\/)?(phpstan|psalm|phpcs|php-cs-fixer|pint|phpmd|parallel-lint|rector|composer (validate|audit|normalize))( |$)/,
  installs: /^composer (install|update)\b/,
  notInstalled: /^Could not open input file: .*phpunit|Cannot open .*vendor\/autoload\.php/m,
};

const dependencies: DependencyRules = {
  roleOf: (_, path) => (/(^|\/)\.(phpunit|php-cs-fixer)(\.result)?\.cache$/.test(path) ? "unrelated" : undefined),
  neighbours: { "composer.json": /"url"\s*:\s*"(\.\.[^"*]*)/g },
  installer: {
    files: /(^|\/)composer\.(json|lock)$/,
    lockfiles: /^composer\.lock$/,
    dependenciesIn: (_, text) =>
      fieldsNamed(
        attempt(() => JSON.parse(text)),
        /^(require|packages)(-dev)?$/,
      ),
    installed: () => [],
    isInstalledIn: (folder) => existsSync(posix.join(folder, "vendor")),
    command: () => undefined,
  },
  namedBy: /["'`](php|composer)["'` ]|[.]php["'` ]/,
  programs: ["php", "phpunit"],
  variables: /^(PHPRC|PHP_INI_SCAN_DIR|COMPOSER|APP_ENV)$/,
  marks: (repo) => [posix.join(repo, "vendor/composer/installed.json")],
};

export const php: Language = {
  name: "php",
  source: /\.php$/,
  runners: [phpunit],
  files: { tests: /Test\.php$/, manifests: /(^|\/)composer\.json$/, settings: /(^|\/)phpunit(\.dist)?\.xml(\.dist)?$/ },
  testPath: (stem, _, neighbour = "tests/any") =>
    posix.join(
      posix.dirname(neighbour),
      `${stem.replace(/(?:^|[\W_]+)(.)/g, (_all, letter) => letter.toUpperCase())}Test.php`,
    ),
  // A statement could not stand before `declare` or `namespace`. PHP names the word at which parsing fails.
  canary: (text, mark) => `<?php 0 ${mark} ?>${text}`,
  commands,
  dependencies,
};
