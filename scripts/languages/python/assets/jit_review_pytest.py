"""A pytest plugin that runs only the requested files, one test after another, and records their results.

It changes options after pytest has parsed them, so those from `addopts` and from other plugins are covered too.
"""

from __future__ import annotations

import collections
import os
import sys
from typing import Any, Generator

import pytest
from jit_review_events import FILES, REQUEST, describe, keep_files_apart, record, record_failure

OVERRIDES = {
    "maxfail": 0,
    "continue_on_collection_errors": True,
    "lf": False,
    "stepwise": False,
    "stepwise_skip": False,
    "usepdb": False,
    "numprocesses": 0,
    "dist": "no",
    "tx": [],
    "looponfail": False,
    "reruns": 0,
    "force_reruns": None,
    "retries": 0,
    "testmon": False,
    "splits": None,
    "group": None,
    # At this level pytest does not shorten the values in an assertion.
    "verbose": 2,
}

Wrapper = Generator[None, Any, None]
remaining: collections.Counter[str] = collections.Counter()


def path_of(node: pytest.Item | pytest.Collector) -> str:
    return str(getattr(node, "path", None) or node.fspath)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Wrapper:
    if REQUEST.get("apart") and len(FILES) > 1:
        keep_files_apart()
    # pytest-cov starts here, and brings its threshold with it.
    early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Wrapper:
    for name, value in OVERRIDES.items():
        if hasattr(config.option, name):
            setattr(config.option, name, value)
    # Beside xdist, pytest-rerunfailures opens a socket for its workers. There are none, and a sandbox may refuse it.
    if "pytest_rerunfailures" in sys.modules:
        vars(sys.modules["pytest_rerunfailures"])["HAS_PYTEST_HANDLECRASHITEM"] = False
    if not REQUEST.get("isOwn"):
        config.args[:] = FILES
        config.option.pyargs, config.option.keyword, config.option.deselect = False, "", None
        # `-m "not slow"` keeps tests out; `-m unit` picks some, as a path does.
        if not config.option.markexpr.lstrip().startswith("not "):
            config.option.markexpr = ""
    yield


def files_in(path: str) -> list[str]:
    """The requested files at or below a path."""
    return [file for file in FILES if (file + os.sep).startswith(path + os.sep)]


# For the project's own tests, pytest selects as it was told to, and these two hooks only take away.
if int(pytest.__version__.split(".")[0]) >= 7:

    def pytest_ignore_collect(collection_path: os.PathLike[str]) -> bool | None:
        return None if files_in(str(collection_path)) or os.path.basename(collection_path) == "__init__.py" else True


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items[:] = [item for item in items if path_of(item) in FILES]


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Wrapper:
    path = path_of(collector)
    record("loading", path)
    report = (yield).get_result()
    for file in files_in(path):
        if report.failed:
            text = report.longreprtext
            errors = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
            named = [line for line in errors if "Error" in line.split(":")[0]]
            record_failure(file, "load", (named or errors or [text])[-1], text)
        elif report.skipped:
            record("skipped", file)
    record("idle", path)


def pytest_collection_finish(session: pytest.Session) -> None:
    remaining.update(path_of(item) for item in session.items)


def pytest_deselected(items: list[pytest.Item]) -> None:
    for item in items:
        record("skipped", path_of(item))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> Wrapper:
    for file in FILES:
        if not remaining[file]:
            record("done", file)
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Wrapper:
    file = path_of(item)
    record("running", file)
    if (yield).excinfo:
        return
    record("idle", file)
    remaining[file] -= 1
    if not remaining[file]:
        record("done", file)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo) -> Wrapper:
    report = (yield).get_result()
    file = path_of(item)
    if report.skipped or hasattr(report, "wasxfail"):
        record("skipped", file)
    elif report.failed:
        error = call.excinfo.value if call.excinfo else None
        message = report.longreprtext if error is None else describe(error)
        record_failure(file, kind_of(error, message), message, report.longreprtext, item.name)
    elif report.when == "call":
        record("passed", file, ms=report.duration * 1000)


def kind_of(error: BaseException | None, message: str) -> str:
    if message.startswith("Failed: Timeout"):
        return "timeout"
    return "assertion" if isinstance(error, (AssertionError, pytest.fail.Exception)) else "error"
