// The names that tell what a command does, also in languages with no folder. It imports nothing, so any layer may use it.

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** Programs that run tests. In lower case, without a version or a launcher's extension, like `PROGRAMS`. */
export const RUNNERS: Set<string> = words(`ava bats busted ctest eunit ginkgo gotestsum invoke-pester jasmine jest karma
  mocha nextest nose nosetests nox paratest pest phpunit prove py.test pytest rspec tap tape testthat tox trial unittest
  uvu vitest`);

/** Programs whose arguments say what they do. */
export const PROGRAMS: Set<string> =
  words(`ant bash bazel bazelisk bb buck bun bundle bunx cabal cargo clj clojure cmake
  composer conda corepack coverage cross crystal dart ddev deno devbox docker docker-compose dotnet dune earthly elm-test
  env flutter forge fvm gleam gmake go gradle gradlew grunt gulp hatch inv invoke julia just lake lein lerna mage make
  melos meson mill mise mix moon mvn mvnw ng nimble ninja nix node npm npx nx opam pants pdm php pio pipenv pixi pnpm
  pnpx podman poe poetry pwsh py python rails rake rebar rscript ruby rush rye sail sbt sh stack swift task tsx turbo uv
  uvx vp xcodebuild yarn zig zsh`);

/** Programs that mean something with no argument. */
export const COMPLETE_ALONE: Set<string> = words("make");

/** Programs for which `--test` runs the tests. */
export const HAS_TEST_FLAG: Set<string> = words("node tsx");

/** Everyday programs, for which `test` is a file or a pattern. */
export const FILE_TOOLS: Set<string> = words("cat echo find git grep ls mkdir rg rm touch");

/** Programs that check code without running it. */
export const LINTERS: Set<string> = words(
  "biome black clippy eslint flake8 fmt format lint mypy prettier ruff tsc vet",
);

/** Words that set a project up. */
export const SETUP: Set<string> = words("add create g gen generate i init install new pip remove uninstall");

/** Commands that read like a general gate and run no test. */
export const FALSE_GATES: RegExp = /^(cargo|deno(?! task)|npm ci)/;

/** Options that select some of the tests. */
export const FILTERS: Set<string> = words(`-Dtest -F -R -g -k -p -pl -run -t --bin --changed --doc --filter --grep
  --last-failed --lf --lib --package --project --test --test-name-pattern --testNamePattern --testPathPattern
  --testPathPatterns --tests`);

/** Other ways to select some of the tests. */
export const SELECTS: RegExp = /^yarn workspace |^npm .*-w | (--workspace=|--only|-only-testing)/;

/** Options whose next word is no test's path. */
export const VALUED: Set<string> = words(`C c config count f features import j n preset profile reporter require tags tb
  test-dir timeout`);

/** A test command for messages to show. */
export const EXAMPLE_COMMAND = "npm test";

/** A value of `--run` for messages to show. */
export const EXAMPLE_RUN = "ruby {}";

/** Words that say that a step builds the project. */
export const BUILDS: RegExp = /\b(build|compile|tsc)\b/;

/** Lines that a package manager prints around a command's own output. */
export const CHATTER: RegExp = /^(npm |>)/;

/** Commands that print the folder of the installed programs, and that folder. */
export const PRINTS_BIN: { command: RegExp; folder: string } = {
  command: /^(p?npm|yarn) bin$/,
  folder: "node_modules/.bin",
};

/** Where a launcher finds programs that are not on the path. */
export const LAUNCHER_BIN = ".venv/bin";

/** Folders of other people's code, and of builds. */
export const FOREIGN_FOLDERS: string[] = ["node_modules", "site-packages", "venv", ".venv", "vendor", "target"];

/** Folders that a package manager fills, also inside other projects. */
export const IN_PACKAGES: RegExp = /(^|[\\/])node_modules([\\/]|$)/i;

/** The start of a path in which a manifest is not the project's own. */
export const SAMPLES: RegExp =
  /^(.*\/)?(_*fixtures?_*|testdata|examples?|samples?|docs?|templates?|node_modules|vendor|\.[^/]+)\//;

/** Folders of other people's code that a project keeps beside its own. */
export const VENDOR_FOLDER: RegExp = /^(vendor|deps|third_party|bower_components|Pods|lua_modules)$/;

/** Build tools' output folders. */
export const OUTPUT_FOLDER: RegExp = /^(dist([-_.].*)?|_?build|out|target|obj|cmake-build-.*|\.(output|build))$/;

/** Folders that tools keep for themselves, with times and ids inside. */
export const TOOLS_OWN: RegExp = /^(\.git|\.cache|\.npm|Caches|telemetry)$/;

/** Files in which frameworks configure a database. */
export const DATABASE_SETTINGS: RegExp =
  /(^|\/)(database\.\w+|knexfile\.\w+|ormconfig\.\w+|data-?source\.\w+|(drizzle|mikro-orm)\.config\.\w+|schema\.prisma|config\/(config|test)\.\w+|alembic\.ini|settings(\/(base|test|local|dev)\w*)?\.py|application(-test)?\.(ya?ml|properties)|flyway\.(conf|toml)|liquibase\.properties)$/;

/** Variables of a test runner or package script that started us. */
export const LAUNCHERS_VARIABLES: RegExp =
  /^(TSX_TSCONFIG_PATH|NODE_TEST_CONTEXT|NODE_V8_COVERAGE|JEST_WORKER_ID|VITEST(_.*)?|INIT_CWD|npm_(package|lifecycle)_.*|npm_config_(local_)?prefix|npm_command)$/;

/** Lines of a script's output that say why it failed. */
export const ERROR_LINE: RegExp = /^[\w.]*(Error|Exception)\b|^(fatal )?(error|panic)\b|\.go:\d+:\d+: |ERROR: /;

/** Words that change only how a run looks. */
export const COSMETIC: RegExp = /^(run|--|-[vqsx]+|--(verbose|quiet|silent|nocapture))$/;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map((each) => each.source).join("|"), "i");

/** Modes that wait for a person, rewrite what the tests expect, or run no test. */
export const BARRED_MODES: RegExp = anyOf(
  /(?<!no-|\/)watch(all)?\b(?![= ]false|[\w-]*[/.])|pytest-watcher|\bptw\b|--looponfail|--continuous|cypress open/,
  /(:|--|\btests?-|\b(run|yarn|pnpm|bun|make|just) \w[\w:-]*-)ui\b(?![\w-]*[/.])/,
  /(?<![/_])update(?![\w-]*[/.])|--bless|\binsta (accept|review)|(^|\s)-u(\s(?!tdd|bdd|-m)|$)/,
  /--(help|version|list|collect-only|no-run|inspect\S*|pdb)\b|skipTests|-x test\b/,
);

/** Modes other than the everyday suite. */
export const SPECIAL_MODES: RegExp = anyOf(
  /e2e|playwright|cypress|integration|browser|smoke|bench|fuzz/,
  /\bcov(erage|er)?\b|coverprofile/,
);
