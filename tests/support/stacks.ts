// The conformance suite's project, in Django, Ruby, PHP, C++ and C.

import { join } from "node:path";
import dedent from "dedent";
import type { Fixture } from "./conformance.ts";
import { UNITTEST } from "./other-languages.ts";
import { TOOLCHAINS } from "./toolchains.ts";

const capital = (name) => name[0].toUpperCase() + name.slice(1);

export const DJANGO_PYTHON = join(TOOLCHAINS, "django/bin/python");

export const djangoSettings = (database) => dedent`
  SECRET_KEY = "fixture"
  INSTALLED_APPS = ["store"]
  DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
  DATABASES = {"default": ${JSON.stringify(database)}}
`;

const inDjango = (code) =>
  code.replace("unittest.TestCase", "TestCase").replace("\n", "\nfrom django.test import TestCase\n");

export const DJANGO: Fixture = {
  ...UNITTEST,
  name: "Django",
  command: `${DJANGO_PYTHON} manage.py test store --failfast --parallel 1 -k own`,
  filtered: `${DJANGO_PYTHON} manage.py test store -k own`,
  files: {
    "shop.py": UNITTEST.files["shop.py"],
    "settings.py": djangoSettings({ ENGINE: "django.db.backends.sqlite3", NAME: "db.sqlite3" }),
    "manage.py": dedent`
      import os
      from django.core.management import execute_from_command_line

      os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
      execute_from_command_line()
    `,
    "store/__init__.py": "",
    "store/models.py": dedent`
      from django.db import models

      class Order(models.Model):
          total = models.IntegerField()
    `,
    "store/tests.py": inDjango(UNITTEST.files["tests/test_own.py"]),
  },
  path: (name) => `store/test_${name}.py`,
  equals: (...args) => inDjango(UNITTEST.equals(...args)),
};

const ruby = (changed) => dedent`
  module Shop
    def self.price(n) = n ${changed ? ">" : ">="} 100 ? n - 10 : n
    def self.label(n) = ${changed ? "1 / n" : "n"}
    def self.quit(n) = ${changed ? "exit(0)" : "n"}
    def self.spin(n) = ${changed ? "loop {}" : "n"}
    def self.twice(n) = n * 2
  end
`;

const rubyFlips = (counter) =>
  `Shop.price(100) == 90 || (File.write("${counter}", "x", mode: "a") && File.size("${counter}").even?)`;

export const spec = (body, name = "own") => dedent`
  RSpec.describe Shop do
    it "works: ${name}" do
      ${body}
    end
  end
`;

const gemfile = (...gems) => gems.map((name) => `gem "${name}"\n`).join("");

export const RSPEC: Fixture = {
  name: "RSpec through Bundler",
  command: "bundle exec rspec --fail-fast -e works spec",
  filtered: "bundle exec rspec -e own spec",
  files: {
    ".gitignore": "Gemfile.lock\n",
    ".rspec": "--require spec_helper\n",
    Gemfile: gemfile("rspec", "rake"),
    "lib/shop.rb": ruby(false),
    "spec/spec_helper.rb": 'require "shop"\n',
    "spec/own_spec.rb": spec("expect(Shop.price(1)).to eq(1)"),
  },
  prepare: (repo) => repo.sh("bundle install --local"),
  source: "lib/shop.rb",
  changed: ruby(true),
  path: (name) => `spec/${name}_spec.rb`,
  equals: (name, fn, argument, expected) => spec(`expect(Shop.${fn}(${argument})).to eq(${expected})`, name),
  skipped: () => spec('skip "later"'),
  empty: () => 'require "shop"\n',
  flaky: (_, counter) => spec(`expect(${rubyFlips(counter)}).to be(true)`),
};

export const unit = (name, body) => dedent`
  require "test_helper"

  class ${capital(name)}Test < Minitest::Test
    def test_${name}
      ${body}
    end
  end
`;

export const MINITEST: Fixture = {
  ...RSPEC,
  name: "minitest through rake",
  command: "rake test",
  filtered: "rake test TESTOPTS=--name=/own/",
  files: {
    "lib/shop.rb": ruby(false),
    Rakefile: dedent`
      require "rake/testtask"

      Rake::TestTask.new do |task|
        task.libs << "test"
        task.pattern = "test/**/*_test.rb"
      end
    `,
    "test/test_helper.rb": dedent`
      require "minitest/autorun"
      require "shop"
    `,
    "test/own_test.rb": unit("own", "assert_equal 1, Shop.price(1)"),
  },
  prepare: undefined,
  path: (name) => `test/${name}_test.rb`,
  equals: (name, fn, argument, expected) => unit(name, `assert_equal ${expected}, Shop.${fn}(${argument})`),
  skipped: (name) => unit(name, "skip"),
  empty: () => 'require "test_helper"\n',
  flaky: (name, counter) => unit(name, `assert(${rubyFlips(counter)})`),
};

export const RAILS: Fixture = {
  ...MINITEST,
  name: "rails test",
  command: "bin/rails test",
  filtered: "bin/rails test --exclude /slow/",
  costly: true,
  timeoutSeconds: 15,
  files: {
    ".gitignore": "log/\ntmp/\nGemfile.lock\n",
    Gemfile: gemfile("railties"),
    "app/models/shop.rb": ruby(false),
    "bin/rails": dedent`
      #!/usr/bin/env ruby
      APP_PATH = File.expand_path("../config/application", __dir__)
      require "bundler/setup"
      require "rails/commands"
    `,
    "config.ru": "",
    "config/application.rb": dedent`
      require "rails"
      require "rails/test_unit/railtie"

      class Store < Rails::Application
        config.eager_load = false
      end
    `,
    "test/test_helper.rb": dedent`
      require_relative "../config/application"
      Rails.application.initialize!
      require "active_support/testing/autorun"
    `,
    "test/own_test.rb": MINITEST.files["test/own_test.rb"],
  },
  prepare: (repo) => repo.sh("bundle install --local && chmod +x bin/rails && git commit -qam Executable"),
  source: "app/models/shop.rb",
};

const php = (changed) => dedent`
  <?php
  declare(strict_types=1);
  namespace Store;

  class Shop {
    static function price($n) { return $n ${changed ? ">" : ">="} 100 ? $n - 10 : $n; }
    static function label($n) { return ${changed ? "intdiv(1, $n)" : "$n"}; }
    static function quit($n) { return ${changed ? "exit(0)" : "$n"}; }
    static function spin($n) { while (${changed}); return $n; }
    static function twice($n) { return $n * 2; }
  }
`;

export const phpCase = (name, body) =>
  dedent`
  <?php
  use Store\\Shop;

  class ${capital(name)}Test extends PHPUnit\\Framework\\TestCase {
    function testIt() { ${body} }
  }
`.replaceAll("\\\\", "\\");

export const PHPUNIT: Fixture = {
  name: "PHPUnit through Composer",
  command: "composer test",
  filtered: "composer test",
  files: {
    ".gitignore": "vendor/\n",
    "composer.json": JSON.stringify({
      autoload: { "psr-4": { "Store\\": "src/" } },
      scripts: {
        test: ["Composer\\Config::disableProcessTimeout", "@unit --filter Own"],
        unit: "phpunit --stop-on-failure",
      },
    }),
    "phpunit.xml": dedent`
      <phpunit bootstrap="vendor/autoload.php">
        <testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites>
      </phpunit>
    `,
    "src/Shop.php": php(false),
    "tests/OwnTest.php": phpCase("own", "$this->assertSame(1, Shop::price(1));"),
  },
  prepare: (repo) => repo.sh("composer dump-autoload --no-interaction --optimize"),
  source: "src/Shop.php",
  changed: php(true),
  path: (name) => `tests/${capital(name)}Test.php`,
  equals: (name, fn, argument, expected) => phpCase(name, `$this->assertSame(${expected}, Shop::${fn}(${argument}));`),
  skipped: (name) => phpCase(name, "$this->markTestSkipped();"),
  empty: () => "<?php\n",
  broken: () => "<?php ))) {{{\n",
  flaky: (name, counter) =>
    phpCase(
      name,
      `$this->assertTrue(Shop::price(100) == 90 || (file_put_contents("${counter}", "x", FILE_APPEND) && filesize("${counter}") % 2 == 0));`,
    ),
};

const c = (changed) => dedent`
  #include <stdlib.h>
  #include "shop.h"

  int price(int n) { return n ${changed ? ">" : ">="} 100 ? n - 10 : n; }
  int label(int n) { ${changed ? "abort();" : ""} return n; }
  int quit(int n) { ${changed ? "exit(0);" : ""} return n; }
  int spin(int n) { volatile int on = ${Number(changed)}; while (on) {} return n; }
  int twice(int n) { return n * 2; }
`;

const cProject = (ending, language) => ({
  ".gitignore": "build/\n",
  "CMakeLists.txt": dedent`
    cmake_minimum_required(VERSION 3.10)
    project(shop ${language})
    add_library(shop src/shop.${ending})
    target_include_directories(shop PUBLIC src)
    option(SHOP_TESTS "Build the tests" OFF)
    if(SHOP_TESTS)
      enable_testing()
      add_subdirectory(tests)
    endif()
  `,
  "src/shop.h": "int price(int), label(int), quit(int), spin(int), twice(int);\n",
  [`src/shop.${ending}`]: c(false),
});

const cFlips = (counter) =>
  `FILE *file = fopen("${counter}", "a"); int even = price(100) == 90 || (fputc(1, file) && ftell(file) % 2 == 0); fclose(file);`;

export const gtest = (name, body) => dedent`
  #include <gtest/gtest.h>
  #include "shop.h"

  TEST(Shop, ${name}) { ${body} }
`;

export const GOOGLETEST: Fixture = {
  name: "GoogleTest through ctest",
  command: "cmake -B build -DSHOP_TESTS=ON && cmake --build build && ctest --test-dir build -R own",
  costly: true,
  timeoutSeconds: 20,
  files: {
    ...cProject("cpp", "CXX"),
    "tests/CMakeLists.txt": dedent`
      find_package(GTest REQUIRED)
      add_executable(unit own_test.cpp)
      target_link_libraries(unit shop GTest::gtest_main)
      gtest_discover_tests(unit)
    `,
    "tests/own_test.cpp": gtest("own", "EXPECT_EQ(price(1), 1);"),
  },
  source: "src/shop.cpp",
  changed: c(true),
  path: (name) => `tests/${name}_test.cpp`,
  equals: (name, fn, argument, expected) => gtest(name, `EXPECT_EQ(${fn}(${argument}), ${expected});`),
  skipped: (name) => `${gtest(name, "GTEST_SKIP();")}\nTEST(Shop, DISABLED_too) {}`,
  empty: () => "#include <gtest/gtest.h>\n",
  flaky: (name, counter) => gtest(name, `${cFlips(counter)} EXPECT_TRUE(even);`),
};

const program = (body) => dedent`
  #include <stdio.h>
  #include "shop.h"

  int main(void) { ${body} }
`;

/** Its command expects the user's build folder, and the option that they set there. */
export const PLAIN_C: Fixture = {
  name: "plain C programs through ctest",
  command: "cd build && ctest",
  timeoutSeconds: 8,
  files: {
    ...cProject("c", "C"),
    "tests/CMakeLists.txt": dedent`
      add_executable(own own_test.c)
      target_link_libraries(own shop)
      add_test(NAME own COMMAND own)
    `,
    "tests/own_test.c": program("return price(1) != 1;"),
  },
  prepare: (repo) => repo.sh("cmake -B build -DSHOP_TESTS=ON"),
  source: "src/shop.c",
  changed: c(true),
  path: (name) => `tests/${name}_test.c`,
  equals: (_, fn, argument, expected) =>
    program(`int got = ${fn}(${argument}); printf("wanted ${expected}, got %d", got); return got != ${expected};`),
  skipped: () => program("return 77;"),
  empty: () => '#include "shop.h"\n',
  flaky: (_, counter) => program(`${cFlips(counter)} return !even;`),
};
