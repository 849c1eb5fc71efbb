"""The probe helper for Python. `probe` places it beside the script."""

from __future__ import annotations

import asyncio
import enum
import inspect
import itertools
import json
import os
import re
import sys
from collections.abc import Awaitable, Callable, Iterator, Mapping
from time import perf_counter as _now

_PATH = os.environ.get("JIT_PROBE_OUT")
_out = open(_PATH, "ab") if _PATH else sys.stdout.buffer
_room = float(os.environ.get("JIT_PROBE_MAX_BYTES", "inf"))
# In a run whose lines are measured, it tells those of one named case from the rest.
_record = getattr(sys, "jit_review_record", lambda label=None: None)


def _write(**line: object) -> None:
    global _room
    text = ("" if _PATH else "JIT-PROBE\t") + json.dumps(line, ensure_ascii=False) + "\n"
    _room -= _out.write(text.encode("utf-8", "backslashreplace"))
    _out.flush()
    if _room < 0:
        os._exit(0)


def _without_addresses(text: str) -> str:
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def show(value: object, above: tuple[int, ...] = ()) -> str:
    """Text that is equal for equal values: keys are sorted, and nothing depends on an address."""
    if value is None or isinstance(value, (str, bytes, int, float, enum.Enum)):
        return repr(value)
    if id(value) in above:
        return "[cycle]"

    def inner(each: object) -> str:
        return show(each, (*above, id(value)))

    kind = type(value)
    if isinstance(value, BaseException):
        return _without_addresses(f"{kind.__name__}: {value}")
    if isinstance(value, Mapping):
        pairs = sorted(f"{inner(key)}: {inner(item)}" for key, item in value.items())
        return ("" if kind is dict else kind.__name__) + "{" + ", ".join(pairs) + "}"
    if isinstance(value, (set, frozenset)):
        return kind.__name__ + "{" + ", ".join(sorted(map(inner, value))) + "}"
    if isinstance(value, (list, tuple, Iterator)):
        name = "" if kind is list else "iterator" if isinstance(value, Iterator) else kind.__name__
        return name + "[" + ", ".join(map(inner, itertools.islice(value, 100_000))) + "]"
    if kind.__repr__ is object.__repr__:
        names = sorted({*getattr(value, "__dict__", ()), *getattr(kind, "__slots__", ())} - {"__dict__", "__weakref__"})
        fields = (f"{name}={inner(getattr(value, name))}" for name in names if hasattr(value, name))
        return f"{kind.__name__}({', '.join(fields)})"
    return _without_addresses(repr(value))


async def _awaited(result: Awaitable) -> object:
    return await result


def probe(name: object, run: Callable[[], object], more: Callable[[], dict] = dict) -> None:
    """Records what `run()` returns or raises. A coroutine is run to its end."""
    if not callable(run):
        raise TypeError(f"probe({name!r}, ...) needs a function as its second argument")
    text = name if isinstance(name, str) else show(name)
    _write(label=text, status="begin")
    if more is dict:
        _record()
    try:
        result = run()
        if inspect.isawaitable(result):
            result = asyncio.run(_awaited(result))
        _write(label=text, status="value", text=show(result), **more())
    except (Exception, SystemExit) as error:
        _write(label=text, status="error", text=show(error), **more())
    if more is dict:
        _record(text)


def label(name: str, /, *args: object, **keywords: object) -> str:
    """`label("f", 1, a=2)` is `f(1, a=2)`. An iterator is named and left unread."""

    def shown(each: object) -> str:
        return "<iterator>" if isinstance(each, Iterator) else show(each)

    return f"{name}({', '.join([*map(shown, args), *(f'{key}={shown(item)}' for key, item in keywords.items())])})"


def call(name: str, function: Callable, /, *args: object, **keywords: object) -> None:
    """Probes `function(*args, **keywords)` and what it leaves of its arguments, labelled by `name` and those."""
    before = label("", *args, **keywords)

    def changes() -> dict:
        after = label("", *args, **keywords)
        return {"sweep": True, "parts": None if after == before else {"arguments afterwards": after}}

    probe(f"{name}{before}", lambda: function(*args, **keywords), changes)


def cost(name: object, run: Callable[[], object]) -> None:
    """Probes `run()`, then times it. The quickest batch counts, since a busy machine only ever adds time."""
    probe(name, run)
    best, size, start = float("inf"), 1, _now()
    try:
        while best == float("inf") or _now() - start < 0.15:
            began = _now()
            for _ in range(size):
                result = run()
                if inspect.isawaitable(result):
                    result = asyncio.run(_awaited(result))
                if isinstance(result, Iterator):
                    list(itertools.islice(result, 100_000))
            ms = (_now() - began) * 1000
            if ms < 0.2:
                size *= 2
            else:
                best = min(best, ms / size)
    except (Exception, SystemExit):
        return
    _write(label=name if isinstance(name, str) else show(name), status="cost", text=repr(best))


cross = itertools.product
