// Ruby.

import { posix } from "node:path";
import { keptInFront } from "../../command/follow/wrappers.ts";
import { atTop, namedLike } from "../conventions.ts";
import type { Commands, Language } from "../language.ts";
import type { DependencyRules } from "../lending.ts";
import { tracks } from "../lending.ts";
import type { EnvChanges } from "../relocation.ts";
import { minitest, rails, rake, rspec } from "./runners.ts";

const commands: Commands = {
  wrappers: [keptInFront(/^(bundler?|rbenv) exec\b/, ["--gemfile"])],
  checks: /^(rubocop|standardrb|brakeman|reek|steep|srb|erb_?lint|bundler?-audit|rake (rubocop|standard|lint))( |$)/,
  installs: /^(bundler?( (install|update)\b|$)|gem install\b)/,
  notInstalled: /^bundler: command not found|Could not find .* in (locally installed gems|any of the)/m,
};

const dependencies: DependencyRules = {
  roleOf: (_, path) => (/(^|\/)(tmp\/cache|\.yardoc|\.ruby-lsp)$/.test(path) ? "unrelated" : undefined),
  localSettings: /(^|\/)(\.bundle\/config|Gemfile\.lock|config\/database\.yml)$/,
  neighbours: { Gemfile: /\bpath(?::|\s*=>)\s*["'](\.\.[^"']*)/g },
  // Spring keeps an application loaded between runs, and Bootsnap misses an edit of the same size in the same second.
  lend: (lending): EnvChanges =>
    tracks(lending, /(^|\/)Gemfile$/) ? { DISABLE_SPRING: "1", DISABLE_BOOTSNAP_COMPILE_CACHE: "1" } : {},
  installer: {
    files: /(^|\/)Gemfile(\.lock)?$/,
    lockfiles: /^Gemfile$/,
    dependenciesIn: (_, text) => text.match(/^\s*gem\b.*|(?<=^GEM\r?\n)( .*\r?\n)+/gm),
    isInstalledIn: () => false,
    // Bundler takes each side's versions from the installed gems, if they are there.
    command: () => "bundle check",
  },
  programs: ["ruby", "bundle"],
  variables: /^(RUBY(OPT|LIB)|GEM_(HOME|PATH)|BUNDLE_(GEMFILE|PATH|WITH|WITHOUT)|RAILS_ENV)$/,
};

export const ruby: Language = {
  name: "ruby",
  source: /\.(rb|rake)$/,
  runners: [rspec, minitest, rails, rake],
  files: { manifests: /(^|\/)Gemfile$|\.gemspec$/, generated: /(^|\/)db\/schema\.rb$/, settings: /(^|\/)Rakefile$/ },
  testPath(stem, _, neighbour) {
    return neighbour ? namedLike(neighbour, stem, `${stem}_test.rb`) : `test/${stem}_test.rb`;
  },
  canary: (text, mark) => atTop(text, `raise "${mark}"`),
  imports: {
    notFound: /cannot load such file -- ([\w./-]+)|Could not find (?:gem ')?([\w-]+).* in (?:locally|any of)/,
    namesOf: (_, path) =>
      path.endsWith(".rb") ? [...posix.dirname(path).split("/"), posix.basename(path, ".rb")] : [],
  },
  commands,
  dependencies,
};
