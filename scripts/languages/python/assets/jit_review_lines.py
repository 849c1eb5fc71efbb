"""Copied to a scratch folder as `sitecustomize.py`, it records which lines of a few files each process runs."""

import atexit
import os
import sys
from contextlib import suppress

# Every process loads this file, so it imports nothing for the sake of types.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from collections.abc import Callable
    from types import CodeType, FrameType

HERE = os.path.dirname(os.path.abspath(__file__))
# Before Python 3.12 every call in the process costs a little. Past this many, measuring gives up.
MAX_EVENTS = 2000000
MAX_RECORDS = 400


def monitor(hits: "dict[str, set[int]]") -> "Callable[[], bool]":
    tool = 4

    def on_line(code: "CodeType", line: int) -> object:
        if code.co_filename in hits:
            hits[code.co_filename].add(line)
        return sys.monitoring.DISABLE

    sys.monitoring.use_tool_id(tool, "jit-review")
    sys.monitoring.register_callback(tool, sys.monitoring.events.LINE, on_line)
    sys.monitoring.set_events(tool, sys.monitoring.events.LINE)
    return lambda: True


def trace(hits: "dict[str, set[int]]") -> "Callable[[], bool]":
    import threading

    left = [MAX_EVENTS]

    def on_event(frame: "FrameType", event: str, argument: object) -> "Callable | None":
        left[0] -= 1
        if left[0] < 0:
            sys.settrace(None)
            return None
        lines = hits.get(frame.f_code.co_filename)
        if lines is None:
            return None
        if event == "line":
            lines.add(frame.f_lineno)
        return on_event

    begun: "list[bool]" = []

    # Tracing would double a runner's start-up, so it waits for the first measured file. When another thread is the
    # first to run one, the main thread stays untraced and the record is not whole.
    def on_audit(event: str, arguments: tuple) -> None:
        if event == "exec" and not begun and getattr(arguments[0], "co_filename", None) in hits:
            begun.append(True)
            # coverage.py and debuggers take the hook for themselves.
            if sys.gettrace() is None:
                sys.settrace(on_event)

    def is_whole() -> bool:
        is_ours = sys.gettrace() is on_event and "coverage.collector" not in sys.modules
        return not begun or (left[0] >= 0 and is_ours)

    threading.settrace(on_event)
    sys.addaudithook(on_audit)
    return is_whole


def statements(file: str, number: int) -> list:
    """The lines of each statement. Parsing is slow, so the first process does it for all."""
    import json

    with suppress(OSError, ValueError), open(os.path.join(HERE, "%d.statements" % number)) as known:
        return json.load(known)
    import ast

    with open(file, "rb") as source:
        text = source.read()
    code = {at for at, line in enumerate(text.splitlines(), 1) if line.strip()[:1] not in (b"", b"#")}
    nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.stmt) and not is_inert(node)]
    found = [sorted(code.intersection(range(node.lineno, last_own_line(node) + 1))) for node in nodes]
    write(number, json.dumps(found), "statements")
    return found


def is_inert(node: "ast.stmt") -> bool:
    """Docstrings and declarations compile to nothing."""
    kind, value = type(node).__name__, getattr(node, "value", None)
    if kind == "Expr":
        return type(value).__name__ in ("Constant", "Str", "Ellipsis")
    return kind in ("Global", "Nonlocal", "Try") or (kind == "AnnAssign" and value is None)


def last_own_line(node: "ast.stmt") -> int:
    body = getattr(node, "body", None) or [case.pattern for case in getattr(node, "cases", [])]
    return max(node.lineno, body[0].lineno - 1) if body else getattr(node, "end_lineno", node.lineno)


def record(label: object = None) -> None:
    """Puts aside the lines that ran since the last record, which are those of the case `label`."""
    records.append((label, {file: set(lines) for file, lines in hits.items()}))
    for lines in hits.values():
        lines.clear()
    if hasattr(sys, "monitoring"):
        sys.monitoring.restart_events()


def widened(spans: list, lines: set) -> list:
    return sorted({line for span in spans if not lines.isdisjoint(span) for line in span})


def save(is_whole: "Callable[[], bool]") -> None:
    with suppress(Exception):
        import json

        if not is_whole():
            return
        record(os.environ.get("JIT_CASE"))
        coverage, cases = {}, []
        for number, file in enumerate(hits):
            with suppress(OSError, SyntaxError, ValueError):
                spans = statements(file, number)
                hit = widened(spans, set().union(*(ran[file] for _, ran in records)))
                coverage[names[file]] = {"hit": hit, "missed": list(set().union(*spans).difference(hit))}
                for label, ran in records:
                    if label is not None and ran[file]:
                        own = {names[file]: {"hit": widened(spans, ran[file]), "missed": []}}
                        cases.append({"label": label, "coverage": own})
        write(os.getpid(), json.dumps(coverage))
        write(os.getpid(), json.dumps(cases), "cases")


def write(name: object, text: str, ending: str = "json") -> None:
    with suppress(OSError), open(os.path.join(HERE, "%s.%s" % (name, ending)), "w") as result:
        result.write(text)


def on_spawn(event: str, arguments: tuple) -> None:
    """A Python that is started without this hook may run any line."""
    if event == "subprocess.Popen" and "python" in str(arguments[:2]):
        path = (os.environ if arguments[3] is None else arguments[3]).get("PYTHONPATH", "")
        if HERE not in path or {"-I", "-E", "-S"}.intersection(map(str, arguments[1])):
            write("unwatched", "null")


with suppress(Exception), open(os.path.join(HERE, "files"), encoding="utf-8") as listing:
    tree, *paths = listing.read().splitlines()
    names = {os.path.normpath(os.path.join(tree, path)): path for path in paths}
    hits: "dict[str, set[int]]" = {file: set() for file in names}
    records: "list[tuple[object, dict[str, set[int]]]]" = []
    vars(sys)["jit_review_record"] = lambda label=None: record(label) if len(records) < MAX_RECORDS else None
    watching = monitor(hits) if hasattr(sys, "monitoring") else trace(hits)
    # The record says "unknown" until the process ends, so that one which is killed hides nothing.
    write(os.getpid(), "null")
    getattr(os, "register_at_fork", dict)(after_in_child=lambda: write(os.getpid(), "null"))
    sys.addaudithook(on_spawn)
    # A forked process that must skip the other exit handlers calls this one itself.
    vars(sys)["jit_review_save_lines"] = atexit.register(lambda: save(watching))

# Python imports only the first `sitecustomize` on its path, so the next one is ours to run.
_ours = sys.modules.pop("sitecustomize")
sys.path[:] = [each for each in sys.path if os.path.abspath(each) != HERE]
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = _ours
