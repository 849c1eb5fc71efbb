"""Records what becomes of each test file, a line of JSON at a time, so that it survives a crash."""

from __future__ import annotations

import atexit
import json
import os
import sys
import threading
import unittest.util

# Taken out of the environment, so that a Python process started by a test records nothing.
REQUEST = json.loads(os.environ.pop("JIT_REVIEW_REQUEST"))
FILES = REQUEST["files"]
MAX_TEXT = 20000

# Tests may replace `open` or `json.dumps`, or fork.
_events = open(REQUEST["events"], "a", encoding="utf-8")
_encode = json.JSONEncoder().encode
_getpid = os.getpid
_pid = _getpid()

# unittest shortens the values in its messages to 80 characters.
unittest.util._MAX_LENGTH = 1000  # type: ignore[misc]


def can_fork() -> bool:
    """Elsewhere, or with a thread running, a forked process is not as good as a fresh one."""
    return sys.platform == "linux" and threading.active_count() == 1


def fork_for(file: str) -> bool:
    """True in a new process that records this file. False in this one, once the other has ended."""
    global _pid
    sys.stdout.flush()
    child = os.fork()
    if child:
        os.waitpid(child, 0)
        return False
    FILES[:] = [file]
    _pid = _getpid()
    return True


def end_process() -> None:
    """Ends a forked process. Tearing down what it inherited is left to the process that set that up."""
    sys.stdout.flush()
    getattr(sys, "jit_review_check_lines", lambda: None)()
    os._exit(0)


def keep_files_apart() -> None:
    """Returns once for each file, each time in a new process. Call it before the project's own set-up has run."""
    if not can_fork():
        del FILES[1:]
    elif not any(fork_for(file) for file in list(FILES)):
        end_process()
    else:
        # It runs after the handlers that the project will register.
        atexit.register(end_process)


def record(event: str, file: str, **fields: object) -> None:
    if _getpid() == _pid:
        _events.write(_encode(dict(fields, event=event, file=str(file))) + "\n")
        _events.flush()


def record_failure(file: str, kind: str, message: str, detail: str, name: str | None = None) -> None:
    record("failed", file, kind=kind, message=message[:MAX_TEXT], detail=detail[-MAX_TEXT:], name=name)


def describe(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    return type(error).__name__ + (": " + text if text else "")
