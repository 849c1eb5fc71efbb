"""Copied to a scratch folder as `sitecustomize.py`, it records which lines of a few files each process runs."""

import atexit
import os
import sys
from contextlib import suppress

# Every process loads this file, so it imports nothing for the sake of types.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType, FrameType
    from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
# Before Python 3.12 a function is traced while it has a watched line yet to run. This bounds a hot loop's cost.
MAX_LINES = 20000000
MAX_CASES = 400
ONLY_SYNTAX_TREE = 1024


def statements_in(node: "Any") -> "Iterator[range]":
    """The lines of each statement, without those of its body. Docstrings and declarations compile to nothing."""
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for each in getattr(node, field, []):
            kind, value = type(each).__name__, type(getattr(each, "value", None)).__name__
            is_inert = (kind, value) in (("Expr", "Constant"), ("AnnAssign", "NoneType"))
            if not is_inert and kind not in ("Global", "Nonlocal", "Try", "ExceptHandler", "match_case"):
                body = getattr(each, "body", None) or [case.pattern for case in getattr(each, "cases", [])]
                yield range(each.lineno, max(each.lineno + 1, body[0].lineno) if body else each.end_lineno + 1)
            yield from statements_in(each)


def watched(file: str, number: int, changed: "set[int]") -> "list[list[int]]":
    """The statements with a changed line, or all if none is given. Parsing is slow, so one process does it for all."""
    path = os.path.join(HERE, "%d.statements" % number)
    if not os.path.exists(path):
        with open(file, "rb") as source:
            text = source.read()
        code = {at for at, line in enumerate(text.splitlines(), 1) if line.strip()[:1] not in (b"", b"#")}
        # The file's warnings are for the process that imports it to show.
        with __import__("warnings").catch_warnings(record=True):
            syntax = compile(text, file, "exec", ONLY_SYNTAX_TREE)
        every = [sorted(code.intersection(each)) for each in statements_in(syntax)]
        # A record with no line at all would mean a file that never loaded.
        found = [each for each in every if not changed or changed.intersection(each)] or every[:1]
        with open("%s.%d" % (path, os.getpid()), "w") as draft:
            draft.writelines(" ".join(map(str, each)) + "\n" for each in found)
        os.replace(draft.name, path)
    with open(path) as known:
        return [[*map(int, line.split())] for line in known]


def write(label: str, file: str, lines: "set[int]") -> None:
    """At once, so that a process that is killed loses nothing."""
    with suppress(OSError):
        log.write(("%s %d %s\n" % (label, numbers[file], " ".join(map(str, lines)))).encode())


def give_up() -> None:
    with suppress(OSError):
        log.write(b"gap\n")


def ran(file: str, line: int) -> None:
    left[file] -= statement_at[file][line]
    write(SHELL_CASE, file, statement_at[file][line])


def record(label: "str | None" = None) -> None:
    """Gives the lines that ran since the last record to the case `label`, and watches them anew."""
    if next(cases, None) is None:
        return
    for file, lines in statement_at.items():
        if label is not None and len(left[file]) < len(lines):
            write(label.encode("utf-8", "replace").hex(), file, lines.keys() - left[file])
        left[file].update(lines)
    if hasattr(sys, "monitoring"):
        sys.monitoring.restart_events()


def monitor() -> None:
    tool = 4

    def on_line(code: "CodeType", line: int) -> object:
        if line in left.get(code.co_filename, ()):
            ran(code.co_filename, line)
        return sys.monitoring.DISABLE

    sys.monitoring.use_tool_id(tool, "jit-review")
    sys.monitoring.register_callback(tool, sys.monitoring.events.LINE, on_line)
    sys.monitoring.set_events(tool, sys.monitoring.events.LINE)
    # Code still runs while Python empties its modules, this one too.
    atexit.register(sys.monitoring.set_events, tool, 0)


def watched_in(code: "CodeType") -> "set[int]":
    lines = [code.co_firstlineno]
    for step in code.co_lnotab[1::2]:
        lines.append(lines[-1] + step - 256 * (step > 127))
    # The first line of a function is run by what surrounds it.
    return statement_at[code.co_filename].keys() & (lines if code.co_name[0] == "<" else lines[1:] or lines)


def trace(calls: float) -> None:
    import threading

    room = MAX_LINES
    # By id, since hashing code is slow. Holding the code keeps its id from being used again.
    known: "dict[int, tuple[set[int], CodeType]]" = {}
    begun: "list[bool]" = []

    def on_call(frame: "FrameType", event: str, argument: object) -> "Callable | None":
        nonlocal calls
        calls -= 1
        if calls < 0:
            sys.settrace(None)
            give_up()
        code = frame.f_code
        if code.co_filename not in left or room < 0:
            return None
        if id(code) not in known:
            known[id(code)] = watched_in(code), code
        return None if known[id(code)][0].isdisjoint(left[code.co_filename]) else on_line

    def on_line(frame: "FrameType", event: str, argument: object) -> "Callable":
        nonlocal room
        room -= 1
        file = frame.f_code.co_filename
        if room < 0:
            frame.f_trace_lines = False
            give_up()
        elif event == "line" and frame.f_lineno in left[file]:
            ran(file, frame.f_lineno)
            frame.f_trace_lines = not known[id(frame.f_code)][0].isdisjoint(left[file])
        return on_line

    # Tracing would double a runner's start-up, so it waits for the first measured file.
    def on_audit(event: str, arguments: tuple) -> None:
        if event == "exec" and not begun and getattr(arguments[0], "co_filename", None) in left:
            begun.append(True)
            # coverage.py and debuggers take the hook for themselves, and only the main thread can trace itself.
            if sys.gettrace() is None:
                sys.settrace(on_call)
            else:
                give_up()

    def check() -> None:
        if begun and (sys.gettrace() is not on_call or "coverage.collector" in sys.modules):
            give_up()
        sys.settrace(None)

    threading.settrace(on_call)
    sys.addaudithook(on_audit)
    # A forked process that must skip the other exit handlers calls this one itself.
    vars(sys)["jit_review_check_lines"] = atexit.register(check)


def is_copy(path: str, file: str) -> bool:
    """Whether it has the file's name and most of its lines, as an installer's copy has."""
    if os.path.basename(path) != os.path.basename(file) or not os.path.isfile(path):
        return False
    with open(path, "rb") as copied, open(file, "rb") as source:
        own = set(source)
        return len(own.intersection(copied)) * 2 > len(own)


def on_unwatched(event: str, arguments: tuple) -> None:
    """A copy of a file, or a Python that is started without this hook, may run any line."""
    if event == "exec":
        path = getattr(arguments[0], "co_filename", "")
        with suppress(OSError):
            if path not in numbers and any(is_copy(path, file) for file in numbers):
                give_up()
    if event == "subprocess.Popen" and "python" in str(arguments[:2]):
        path = (os.environ if arguments[3] is None else arguments[3]).get("PYTHONPATH", "")
        if HERE not in path or {"-I", "-E", "-S"}.intersection(map(str, arguments[1])):
            give_up()


with suppress(Exception), open(os.path.join(HERE, "files"), encoding="utf-8") as listing:
    log = open(os.open(os.path.join(HERE, "log"), os.O_WRONLY | os.O_APPEND | os.O_CREAT), "ab", 0, closefd=False)
    SHELL_CASE = os.environ.get("JIT_CASE", "").encode().hex()
    max_calls, *entries = listing.read().splitlines()
    numbers: "dict[str, int]" = {}
    statement_at: "dict[str, dict[int, set[int]]]" = {}
    for number, (changed, file) in enumerate(entry.split("\t", 1) for entry in entries):
        numbers[file], statement_at[file] = number, {}
        with suppress(OSError, SyntaxError, ValueError):
            for statement in watched(file, number, {*map(int, changed.split())}):
                for line in statement:
                    statement_at[file].setdefault(line, set()).update(statement)
    # The watched lines that have yet to run in the present case.
    left = {file: set(lines) for file, lines in statement_at.items()}
    cases = iter(range(MAX_CASES))
    vars(sys)["jit_review_record"] = record
    sys.addaudithook(on_unwatched)
    monitor() if hasattr(sys, "monitoring") else trace(float(max_calls))

# Python imports only the first `sitecustomize` on its path, so the next one is ours to run.
_ours = sys.modules.pop("sitecustomize")
sys.path[:] = [each for each in sys.path if os.path.abspath(each) != HERE]
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = _ours
