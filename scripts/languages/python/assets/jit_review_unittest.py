"""Stands in for `python -m unittest`: loads and runs each requested file in turn, and records its results."""

from __future__ import annotations

import argparse
import importlib
import importlib.util
import os
import sys
import time
import traceback
import unittest
import warnings
from types import ModuleType

from jit_review_events import FILES, REQUEST, describe, keep_files_apart, record, record_failure


class Recorder(unittest.TestResult):
    def __init__(self, file: str) -> None:
        super().__init__()
        self.file = file
        self.began = 0.0

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.began = time.perf_counter()

    def addSuccess(self, test: unittest.TestCase) -> None:
        record("passed", self.file, ms=(time.perf_counter() - self.began) * 1000)

    def addError(self, test: unittest.TestCase, err: tuple) -> None:
        kind = "assertion" if isinstance(err[1], AssertionError) else "error"
        detail = self._exc_info_to_string(err, test)  # type: ignore[attr-defined]
        record_failure(self.file, kind, describe(err[1]), detail, str(test).split(" ")[0])

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: tuple | None) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: object = None) -> None:
        record("skipped", self.file)

    addUnexpectedSuccess = addSkip
    addExpectedFailure = addSkip  # type: ignore[assignment]


def declared(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("-s", "--start-directory")
    parser.add_argument("-t", "--top-level-directory")
    parser.add_argument("-p", "--pattern")
    parser.add_argument("-k")
    parser.add_argument("--durations")
    return parser.parse_known_args(arguments)


def top_level(options: argparse.Namespace, rest: list[str]) -> str:
    """The folder that unittest would put on the path and name modules from."""
    words = [word for word in rest if not word.startswith("-")]
    if words[:1] != ["discover"]:
        return os.getcwd()
    start, _, top = (words[1:] + [None] * 3)[:3]
    folder = options.top_level_directory or top or options.start_directory or start or "."
    return os.path.abspath(folder if os.path.isdir(folder) else ".")


def load(file: str, top: str) -> ModuleType:
    parts = os.path.relpath(os.path.splitext(file)[0], top).split(os.sep)
    packages = [os.path.join(top, *parts[:end], "__init__.py") for end in range(1, len(parts))]
    if packages and not any("." in part for part in parts) and all(map(os.path.exists, packages)):
        return importlib.import_module(".".join(parts))
    sys.path.append(os.path.dirname(file))
    spec = importlib.util.spec_from_file_location(parts[-1], file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def tests_of(file: str, suite: unittest.TestSuite | unittest.TestCase) -> list[unittest.TestCase]:
    """Those of a suite's tests that the file defines."""
    if isinstance(suite, unittest.TestSuite):
        return [test for each in suite for test in tests_of(file, each)]
    defined = getattr(sys.modules.get(type(suite).__module__), "__file__", None)
    return [suite] if defined and os.path.realpath(defined) == file else []


def narrowed(file: str, suite: unittest.TestSuite) -> unittest.TestSuite:
    """The file's share of what the declared command selected. Where that could not import the file, this raises."""
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            narrowed(file, test)
        elif type(test).__name__ == "_FailedTest":
            if file.endswith(os.sep + test._testMethodName.replace(".", os.sep) + ".py"):
                raise vars(test)["_exception"]
    return unittest.TestSuite(tests_of(file, suite))


class Selection(unittest.TestProgram):
    """Loads the tests that the declared arguments select, and runs none."""

    test: unittest.TestSuite

    def runTests(self) -> None:
        pass


def run(file: str, top: str) -> None:
    record("loading", file)
    try:
        if REQUEST.get("isOwn"):
            suite = narrowed(file, Selection(module=None, argv=sys.argv).test)
        else:
            suite = unittest.TestLoader().loadTestsFromModule(load(file, top))
    except unittest.SkipTest:
        record("skipped", file)
    except BaseException as error:
        record_failure(file, "load", describe(error), traceback.format_exc())
    else:
        record("running", file)
        suite.run(Recorder(file))
    record("idle", file)
    record("done", file)


def main() -> None:
    options, rest = declared(sys.argv[1:])
    top = top_level(options, rest)
    sys.path[:1] = [top, os.getcwd()]
    if not sys.warnoptions:
        warnings.simplefilter("default")
    if REQUEST.get("apart") and len(FILES) > 1:
        keep_files_apart()
    for file in FILES:
        run(file, top)


if __name__ == "__main__":
    main()
