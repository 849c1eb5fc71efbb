"""A pytest plugin that runs only the requested files, one test after another, and records their results.

It changes options after pytest has parsed them, so those from `addopts` and from other plugins are covered too.
PYTEST_DONT_REWRITE, since it has no assertion and rewriting would cost every call some time.
"""

import collections
import gc
import inspect
import sys

import pytest
from jit_review_events import FILES, REQUEST, describe, keep_files_apart, record, record_failure

OVERRIDES = {
    "pyargs": False,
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
    # Listing the plugins' versions reads the metadata of each.
    "no_header": True,
    # At this level pytest does not shorten the values in an assertion.
    "verbose": 2,
}

remaining = collections.Counter()


def keep_rewritten_modules(bytecode):
    """pytest compiles tests and plugins itself, in a private function whose first result is only for its own `.pyc`."""
    from _pytest.assertion import rewrite

    plain = rewrite._rewrite_test

    def rewrite_test(path, config):
        if not sys.dont_write_bytecode:
            return plain(path, config)
        settings = (str(path), pytest.__version__, config.getini("enable_assertion_pass_hook"))
        return None, bytecode.compiled(path.read_bytes(), settings, lambda: plain(path, config)[1])

    rewrite._rewrite_test = rewrite_test


if "jit_review_bytecode" in sys.modules and pytest.__version__.startswith(("8.", "9.")):
    keep_rewritten_modules(sys.modules["jit_review_bytecode"])


def path_of(node):
    return str(getattr(node, "path", None) or node.fspath)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config):
    # pytest has loaded itself and the installed plugins by now, but no conftest.py. Those objects live to the end, so
    # the collector can be spared from going through them.
    if hasattr(gc, "freeze"):
        gc.freeze()
    if REQUEST.get("apart") and len(FILES) > 1:
        # The first traceback makes an index of all modules. Made here, it serves every file.
        inspect.getmodule(inspect.currentframe())
        keep_files_apart()
    # pytest-cov starts here, and brings its threshold with it.
    early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config):
    for name, value in OVERRIDES.items():
        if hasattr(config.option, name):
            setattr(config.option, name, value)
    if not REQUEST.get("isOwn"):
        config.option.keyword, config.option.deselect = "", None
        # `-m "not slow"` keeps tests out; `-m unit` picks some, as a path does.
        if not config.option.markexpr.lstrip().startswith("not "):
            config.option.markexpr = ""
    config.args[:] = FILES
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    path = path_of(collector)
    record("loading", path)
    report = (yield).get_result()
    files = [file for file in FILES if (file + "/").replace("\\", "/").startswith(path.replace("\\", "/") + "/")]
    for file in files:
        if report.failed:
            text = report.longreprtext
            errors = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
            named = [line for line in errors if "Error" in line.split(":")[0]]
            record_failure(file, "load", (named or errors or [text])[-1], text)
        elif report.skipped:
            record("skipped", file)
    record("idle", path)


def pytest_collection_finish(session):
    remaining.update(path_of(item) for item in session.items)


def pytest_deselected(items):
    for item in items:
        record("skipped", path_of(item))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtestloop(session):
    for file in FILES:
        if not remaining[file]:
            record("done", file)
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item):
    file = path_of(item)
    record("running", file)
    if (yield).excinfo:
        return
    record("idle", file)
    remaining[file] -= 1
    if not remaining[file]:
        record("done", file)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item, call):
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


def kind_of(error, message):
    if message.startswith("Failed: Timeout"):
        return "timeout"
    return "assertion" if isinstance(error, (AssertionError, pytest.fail.Exception)) else "error"
