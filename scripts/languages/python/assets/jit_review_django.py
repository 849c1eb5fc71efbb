"""Extends the project's Django test runner: migrates once, then gives each file its own process and databases."""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import os
import pickle
import sys
import tempfile
import traceback
import unittest
from collections.abc import Collection, Iterator
from types import ModuleType
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.test.utils import get_runner
from jit_review_events import FILES, REQUEST, can_fork, describe, end_process, fork_for, record, record_failure
from jit_review_unittest import Recorder, load, narrowed

Base: Any = get_runner(settings, os.environ["JIT_REVIEW_DJANGO_RUNNER"] or None)
SIDE = hashlib.sha256(os.environ["JIT_REVIEW_DJANGO_TREE"].encode()).hexdigest()[:10]
COPY = "1"


def import_file(file: str) -> ModuleType:
    """Under its app's name where it has one, since a model must not be imported under two."""
    owners = [app for app in apps.get_app_configs() if file.startswith(os.path.realpath(app.path) + os.sep)]
    if owners:
        app = max(owners, key=lambda each: len(each.path))
        parts = os.path.relpath(os.path.splitext(file)[0], os.path.realpath(app.path)).split(os.sep)
        return importlib.import_module(".".join([app.name] + parts))
    top = os.path.dirname(file)
    while os.path.exists(os.path.join(top, "__init__.py")):
        top = os.path.dirname(top)
    sys.path.append(top)
    return load(file, top)


def outlives_process(connection: BaseDatabaseWrapper) -> bool:
    in_memory = getattr(connection.creation, "is_in_memory_db", None)
    return not (in_memory and in_memory(connection.settings_dict["TEST"]["NAME"] or ":memory:"))


class Runner(Base):
    test_runner = unittest.TextTestRunner

    def __init__(self, *args: Any, **options: Any) -> None:
        options.update(interactive=False, keepdb=False, failfast=False, parallel=0, pdb=False)
        if not REQUEST.get("isOwn"):
            options.update(tags=None, test_name_patterns=None)
        super().__init__(*args, **options)
        self.parallel = 0
        self.stored: list[BaseDatabaseWrapper] = []
        if not can_fork():
            del FILES[1:]
        self.forks = len(FILES) != 1

    def run_tests(self, test_labels: list[str], *args: Any, **options: Any) -> int:
        self.labels = test_labels
        try:
            return super().run_tests(test_labels, *args, **options)
        except Exception as error:
            # A migration or a system check has failed. After a file has run, its own result stands.
            for file in [] if hasattr(self, "began") else FILES:
                record_failure(file, "load", describe(error), traceback.format_exc())
                record("done", file)
            raise

    def suite_of(self, file: str) -> unittest.TestSuite:
        record("loading", file)
        suite = unittest.TestSuite()
        try:
            if REQUEST.get("isOwn"):
                suite = narrowed(file, super().build_suite(self.labels))
            else:
                suite = super().build_suite([import_file(file).__name__])
        except unittest.SkipTest:
            record("skipped", file)
        except BaseException as error:
            record_failure(file, "load", describe(error), traceback.format_exc())
        record("idle", file)
        return suite

    def build_suite(self, *args: Any, **options: Any) -> unittest.TestSuite:
        return unittest.TestSuite() if self.forks else self.suite_of(FILES[0])

    def get_databases(self, suite: unittest.TestSuite) -> Collection[str]:
        """Only a file's own process may load it, so one is asked which databases it needs."""
        if not self.forks:
            return super().get_databases(suite)
        needed = {} if FILES else {each.alias: False for each in connections.all() if outlives_process(each)}
        for file in list(FILES):
            with tempfile.TemporaryFile() as answer:
                if fork_for(file):
                    try:
                        pickle.dump(super().get_databases(self.suite_of(file)), answer)
                        answer.flush()
                    finally:
                        end_process()
                answer.seek(0)
                with contextlib.suppress(EOFError):
                    aliases = pickle.load(answer)
                    for alias in aliases:
                        needed[alias] = needed.get(alias) or not isinstance(aliases, dict) or aliases[alias]
        return needed

    def setup_databases(self, **options: Any) -> list | None:
        # The two sides run at once, and the user may have kept a test database of their own.
        for connection in filter(outlives_process, connections.all()):
            test = connection.settings_dict["TEST"]
            if connection.vendor == "sqlite":
                test["NAME"] = "%s.%s" % (test["NAME"], SIDE)
            elif connection.settings_dict["NAME"]:
                test["NAME"] = "%s_%s" % (connection.creation._get_test_db_name()[:40], SIDE)
        made = super().setup_databases(**options)
        self.stored = [each for each, _, is_first in made or [] if is_first and outlives_process(each)]
        return made

    def get_test_runner_kwargs(self) -> dict[str, Any]:
        return {"resultclass": lambda *args, **options: Recorder(FILES[0])}

    def run_file(self, suite: unittest.TestSuite) -> None:
        record("running", FILES[0])
        super().run_suite(suite)
        record("idle", FILES[0])
        record("done", FILES[0])

    def run_suite(self, suite: unittest.TestSuite, **options: Any) -> unittest.TestResult:
        self.began = True
        if not self.forks:
            self.run_file(suite)
        # With no file, the copies are still made and removed, which removes those of a killed call.
        for file in (list(FILES) or [None]) if self.forks else []:
            with self.copies():
                if file and fork_for(file):
                    try:
                        self.enter_copies()
                        self.run_file(self.suite_of(file))
                    finally:
                        end_process()
        return unittest.TestResult()

    @contextlib.contextmanager
    def copies(self) -> Iterator[None]:
        """A database in memory is copied by the fork itself."""
        connections.close_all()
        for connection in self.stored:
            connection.creation.clone_test_db(COPY, verbosity=0, autoclobber=True)
        connections.close_all()
        yield
        for connection in self.stored:
            connection.creation.destroy_test_db(verbosity=0, suffix=COPY)

    def enter_copies(self) -> None:
        names = {each.settings_dict["NAME"]: each.creation.get_test_db_clone_settings(COPY) for each in self.stored}
        for connection in connections.all():
            copy = names.get(connection.settings_dict["NAME"])
            if copy:
                connection.settings_dict["NAME"] = copy["NAME"]
