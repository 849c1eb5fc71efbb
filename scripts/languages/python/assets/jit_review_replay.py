"""Makes recorded and varied calls with all effects denied, and reports in a probe's line format what came of each."""

import collections
import importlib
import itertools
import json
import opcode
import os
import random
import re
import resource
import signal
import time
from collections.abc import Coroutine, Iterator
from contextlib import suppress
from pprint import pformat

from jit_review_effects import on_effect

OUT = os.open(os.environ["JIT_PROBE_OUT"], os.O_WRONLY | os.O_APPEND)
MOST_HANGS, LONGEST, MOST_BYTES = 3, 10000, 2 << 30
state = {"is_loaded": False, "is_spoiled": False}


class Hang(BaseException):
    pass


def hang(*_):
    raise Hang


def deny(kind):
    # Libraries look at the machine as they load. A file or a connection that was opened then could be used unseen.
    if state["is_loaded"] or kind != "process":
        state["is_spoiled"] = True
        raise PermissionError(f"a replayed call may not use a {kind}")


def describe(value):
    """An instance shows only by its own text, since its fields may be its private business."""
    if isinstance(value, Iterator):
        return "yields " + describe(list(itertools.islice(value, 200)))
    if type(value) is set and value:
        return "{" + ", ".join(sorted(map(describe, value))) + "}"
    text = re.sub(r"<(?:[^<>]|<\w+>)* at 0x\w+>", "<object>", pformat(value, width=10**9))
    return re.sub(r"\b0x[0-9a-fA-F]{9,}", "0x", text)


def thrown(error):
    last = error.__traceback__
    while last.tb_next:
        last = last.tb_next
    is_raised = opcode.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] in ("RAISE_VARARGS", "RERAISE")
    # That is every database driver's name for a constraint of the schema.
    is_meant = is_raised or type(error).__name__ == "IntegrityError"
    return f"{type(error).__name__}: {error}{'' if is_meant else ' (unforeseen)'}"


def settled(result):
    return importlib.import_module("asyncio").run(result) if isinstance(result, Coroutine) else result


def observe(scope, steps):
    """One step whose result is not needed may throw, since what it leaves behind then matters too."""
    scope["_arguments"] = lambda *args, **keywords: (args, keywords)
    calls = (eval(f"{callee or 'lambda it: it'}, _arguments({code})", scope) for _, callee, code in steps)
    seen = ""
    try:
        for at, (name, _, _) in enumerate(steps[:-1]):
            function, (args, keywords) = next(calls)
            try:
                scope[name] = settled(function(*args, **keywords))
            except (Exception, SystemExit) as error:
                if name or seen:
                    raise
                seen = f"step {at + 1} throws {thrown(error)}; then "
        function, (args, keywords) = next(calls)
        before = describe([*args, *keywords.values()])
        first = describe(settled(function(*args, **keywords)))
        after = describe([*args, *keywords.values()])
        once = seen + first + ("" if after == before else f"; arguments afterwards: {after}")
        seen = f"{once}; second call: "
        second = describe(settled(function(*args, **keywords)))
        return "value", once if second == first else seen + second
    except (Exception, SystemExit) as error:
        return ("value", f"{seen}throws {thrown(error)}") if seen else ("error", thrown(error))


def replay(request):
    cases, total_ms = map(json.loads(request).get, ["cases", "totalMs"])
    on_effect(deny)
    loaded = {}
    for module, name in sorted({(module, name) for case in cases for module, name, _ in case["imports"]}):
        with suppress(Exception):
            loaded[module, name] = getattr(importlib.import_module(module), name)
    state["is_loaded"] = True
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGALRM, hang)
    deadline, hangs = time.monotonic() + total_ms / 1000, collections.Counter()
    for case in cases:
        scope = {local: loaded.get((module, name)) for module, name, local in case["imports"]}
        callee = case["steps"][-1][1]
        if time.monotonic() > deadline:
            break
        if None in scope.values() or hangs[callee] >= MOST_HANGS:
            continue
        state["is_spoiled"], chance = False, random.getstate()
        try:
            signal.setitimer(signal.ITIMER_REAL, case["limitMs"] / 1000, case["limitMs"] / 1000)
            status, text = observe(scope, case["steps"])
        except Hang:
            status, text = "value", "(hangs)"
            hangs[callee] += 1
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        if not state["is_spoiled"] and chance == random.getstate():
            line = "\t".join([status, case["label"], re.sub(r"[\t\n\r]", " ", text[:LONGEST])])
            os.write(OUT, f"{line}\n".encode("utf-8", "backslashreplace"))
    os._exit(0)
