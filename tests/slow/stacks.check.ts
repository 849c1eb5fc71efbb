// What is particular to Django, Ruby, PHP and CMake: files kept apart, ways to start, and the project's own failures.

import assert from "node:assert/strict";
import dedent from "dedent";
import { followDeclared } from "../../scripts/runs/routes.ts";
import { direct } from "../support/direct.ts";
import { UNITTEST } from "../support/other-languages.ts";
import { needsPostgres, startPostgres } from "../support/postgres.ts";
import { tempFolder, writeFiles } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import * as stacks from "../support/stacks.ts";
import { needs } from "../support/toolchains.ts";

const { DJANGO, GOOGLETEST, MINITEST, PHPUNIT, RSPEC, gtest, phpCase, spec, unit } = stacks;
const some = sample(2);

/** Runs the declared command, and reads its failures. */
async function failuresOf(project) {
  const { output } = await project.declared();
  return project.runner.failures(output, project.invocation, project.tree);
}

/** It passes only in an untouched process and database, and spoils both. */
const SPOILER = dedent`
  import shop, unittest
  from store.models import Order

  class Case(unittest.TestCase):
      databases = {"default"}

      def test_it(self):
          self.assertEqual((Order.objects.count(), shop.twice(1)), (0, 2))
          Order.objects.create(total=1)
          shop.twice = abs
`;

async function keepsDjangoApart(database, options = {}) {
  const files = { ...DJANGO.files, "settings.py": stacks.djangoSettings(database) };
  const project = direct(`${DJANGO.command} --keepdb`, files, options);
  const tests = {
    "store/test_a.py": SPOILER,
    "store/test_b.py": "import os\nos._exit(0)",
    "store/test_c.py": SPOILER,
  };
  const { kinds, exit, coverage } = await project.run(tests, { cover: ["shop.py"] });
  assert.deepEqual(kinds, ["passed", "apart", "passed"], exit.output);
  assert.ok(coverage["shop.py"].hit.includes(23), JSON.stringify(coverage));
  return project;
}

some("each Django file gets a process and a SQLite database of its own", needs("django-admin"), async () => {
  const ENGINE = "django.db.backends.sqlite3";
  await keepsDjangoApart({ ENGINE, NAME: "db" });
  const project = await keepsDjangoApart({ ENGINE, NAME: "db", TEST: { NAME: "kept.db" } });
  project.write({ "store/models.py": "raise KeyError" });
  assert.deepEqual((await project.run({ "store/test_a.py": "", "store/test_b.py": "" })).kinds, ["load", "load"]);
  project.write({ ...DJANGO.files, "store/tests.py": DJANGO.equals("own", "twice", 2, 5) });
  assert.deepEqual(await failuresOf(project), [
    { name: "test_own (store.tests.Case.test_own)", file: "store/tests.py", message: "AssertionError: 4 != 5" },
  ]);
});

some("Django leaves a server's databases as they were, even after a hang", needsPostgres(), async (t) => {
  const { port, sql } = await startPostgres(t);
  sql("create database test_shop");
  const databases = () => sql("select oid, datname from pg_database order by 1");
  const before = databases();
  const server = { ENGINE: "django.db.backends.postgresql", HOST: "127.0.0.1", PORT: port, USER: "postgres" };
  let isHung = () => false;
  const project = await keepsDjangoApart({ ...server, NAME: "shop" }, { limitMs: () => (isHung() ? 0 : 120_000) });
  assert.equal(databases(), before);
  isHung = () =>
    sql("select count(*) from pg_stat_activity where query like '%store_order%' and datname like '%\\_1'") === "1";
  const hangs = `${SPOILER}\n        while True: pass`;
  const { exit } = await project.run({ "store/test_a.py": hangs, "store/test_b.py": hangs });
  assert.deepEqual([exit.timedOut, databases()], [true, before]);
});

some("unittest keeps the files of a call apart when asked", needs("python3"), async () => {
  const spoils = `${UNITTEST.equals("a", "twice", 1, 2)}        shop.twice = abs\n`;
  const tests = { "tests/test_a.py": spoils, "tests/test_b.py": spoils };
  const { kinds } = await direct(UNITTEST.command, UNITTEST.files).run(tests, { apart: true });
  assert.deepEqual(kinds, ["passed", "passed"]);
});

const LINTED = 'task(:rubocop) { abort "style" }\ntask default: [:rubocop, :test]\n';
const ALL = { "test/all.rb": 'require "test_helper"\nrequire "own_test"\n' };

for (const [command, files] of [
  ["rake", { Rakefile: `require "minitest/test_task"\nMinitest::TestTask.create\n${LINTED}` }],
  ["ruby -Ilib -I test test/all.rb -n own", ALL],
]) {
  some(`\`${command}\` runs one minitest file alone, and no other test counts for it`, needs("rake"), async () => {
    const { kinds, exit } = await direct(command, { ...MINITEST.files, ...files }).run({
      "test/a_test.rb": unit("a", "assert_equal 2, Shop.twice(1); Shop.singleton_class.undef_method(:twice)"),
      "test/b_test.rb": 'require "test_helper"\ndescribe("b") { it("c") { _(Shop.twice(1)).must_equal 2 } }',
      "test/c_test.rb": 'require "own_test"',
      "test/d_test.rb": 'require "nowhere"',
    });
    assert.deepEqual(kinds, ["passed", "passed", "absent", "load"], exit.output);
  });
}

some("rake's RSpec task runs one file alone, whatever .rspec selects", needs("rake", "rspec"), async () => {
  const project = direct("rake", {
    ...RSPEC.files,
    ".rspec": "--require spec_helper --tag quick",
    Rakefile: 'require "rspec/core/rake_task"\nRSpec::Core::RakeTask.new\ntask default: :spec\n',
  });
  const { kinds, exit } = await project.run({
    "spec/a_spec.rb": spec("expect(1).to eq(1)"),
    "spec/b_spec.rb": spec("pending; expect(1).to eq(2)"),
    "spec/c_spec.rb": spec("expect(Shop).to receive(:price)"),
  });
  assert.deepEqual(kinds, ["passed", "skipped", "assertion"], exit.output);
});

some("the project's own Ruby failures have a file and a message", needs("rake", "rspec"), async () => {
  const specs = direct("rspec", { ...RSPEC.files, "spec/own_spec.rb": spec("expect(4).to eq(5)") });
  const [example] = await failuresOf(specs);
  assert.deepEqual([example.name, example.file], ["Shop works: own", "spec/own_spec.rb"]);
  assert.match(example.message, /expected: 5 +got: 4/);
  const tests = { "test/a_test.rb": unit("a", "assert_equal 5, 4"), "test/b_test.rb": unit("b", "Shop.twice(nil)") };
  const found = await failuresOf(direct("rake test", { ...MINITEST.files, ...tests }));
  const [a, b] = found.sort((one, other) => one.name.localeCompare(other.name));
  assert.deepEqual([a.name, a.file, b.file], ["ATest#test_a", "test/a_test.rb", "test/b_test.rb"]);
  assert.match(`${a.message} ${b.message}`, /Expected: 5 +Actual: 4 NoMethodError/);
});

some("PHPUnit's failures have a file and both values", needs("phpunit"), async () => {
  const differs = phpCase("own", '$this->assertSame("a", "b");');
  const project = direct("phpunit tests", { "tests/OwnTest.php": differs });
  const message = "expected 'a', actual 'b' (Failed asserting that two strings are identical.)";
  assert.deepEqual(await failuresOf(project), [{ name: "OwnTest::testIt", file: "tests/OwnTest.php", message }]);
  const { kinds, messages } = await project.run({
    "tests/OwnTest.php": differs,
    "tests/IdleTest.php": phpCase("idle", "").replace("testIt", "helper"),
    "tests/LostTest.php": phpCase("lost", "").replace("PHPUnit", "Nowhere"),
  });
  assert.deepEqual([kinds, messages[0]], [["assertion", "absent", "load"], message]);
});

some("a globbing CMake project builds as before after a run, and names its failures", needs("cmake"), async () => {
  const project = direct("ctest --test-dir build --output-on-failure", {
    ...GOOGLETEST.files,
    "tests/own_test.cpp": gtest("own", "EXPECT_EQ(twice(2), 5);"),
    "tests/CMakeLists.txt": dedent`
      find_package(GTest REQUIRED)
      file(GLOB sources *.cpp)
      add_executable(unit \${sources})
      target_link_libraries(unit shop GTest::gtest_main)
      gtest_discover_tests(unit PROPERTIES ENVIRONMENT SHOP=open)
    `,
  });
  const build = async (shell) => assert.equal((await project.context.exec({ shell, cwd: project.tree })).code, 0);
  await build("cmake -B build -DSHOP_TESTS=ON && cmake --build build");
  const tests = { "tests/a_test.cpp": gtest("a", 'EXPECT_STREQ(getenv("SHOP"), "open"); throw 1;') };
  const { kinds, messages } = await project.run(tests);
  assert.deepEqual(kinds, ["error"], messages[0]);
  await build("cmake --build build");
  const [{ name, file, message }] = await failuresOf(project);
  assert.deepEqual([name, file], ["Shop.own", "tests/own_test.cpp"]);
  assert.match(message, /4 +5$/);
});

some("each way to start these runners is followed to its runner", () => {
  const tree = tempFolder();
  writeFiles(tree, { ...MINITEST.files, ...PHPUNIT.files });
  for (const [command, expected] of Object.entries({
    "coverage run --branch manage.py test": "django",
    "uv run ./manage.py test shop": "django",
    "python -W error -m django test": "django",
    "python manage.py migrate": undefined,
    "bundle install && bundle exec rake test": "rake",
    "bundle exec rake db:migrate": undefined,
    "bin/rails db:test:prepare test": "rails test",
    "ruby -Itest -e 'Dir[\"test/*_test.rb\"].each { |f| load f }'": "minitest",
    "ruby build.rb": undefined,
    "composer run-script test -- --testdox": "phpunit",
    "composer exec -- phpunit": "phpunit",
    "php -d memory_limit=-1 vendor/bin/phpunit": "phpunit",
    "cmake --build build --target test": "ctest",
  })) {
    const { routes } = followDeclared(tree, { command, cwd: ".", outputs: [] }, {});
    assert.equal(routes[0]?.runner.name, expected, command);
  }
});
