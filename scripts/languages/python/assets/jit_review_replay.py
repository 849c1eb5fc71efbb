"""Makes recorded and varied calls with all effects denied, and reports what came of each as an observation."""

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
import sys
import time
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import suppress
from pprint import pformat
from typing import Any, Dict, List

from jit_review_effects import on_effect

OUT = open(os.environ["JIT_PROBE_OUT"], "ab", buffering=0)
MOST_HANGS, MOST_ITEMS, LONGEST, MOST_BYTES = 3, 200, 10000, 2 << 30
# How often a call that draws random numbers is made, so that the fields which depend on them show.
DRAWS = 8
TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[,:] |[\w.]+|.""", re.S)
# Why the present call is left out, or that its error was an accident.
note: Dict[str, str] = {}


class Hang(BaseException):
    pass


def hang(*_: object) -> None:
    raise Hang


def deny(name: str) -> None:
    note.update(reason="effect", name=name)
    # Where native code only speeds a package up, the package then does without.
    kind = ModuleNotFoundError if name.startswith("import ") else PermissionError
    raise kind(f"a replayed call may not use {name}")


def describe(value: Any) -> str:
    """An instance shows only by its own text, since its fields may be its private business."""
    if isinstance(value, AsyncIterator):
        value = settled(gathered(value))
    if isinstance(value, Iterator):
        return f"iter({describe(list(itertools.islice(value, MOST_ITEMS)))})"
    text = re.sub(r"<(?:[^<>]|<\w+>)* at 0x\w+>", "<object>", pformat(value, width=10**9))
    text = re.sub(r"\b0x[0-9a-fA-F]{9,}", "0x", text)
    return (with_sets_sorted(iter(TOKEN.findall(text))) if "{" in text else text)[:LONGEST]


async def gathered(source: Any) -> Any:
    items = []
    async for item in source:
        items.append(item)
        if len(items) == MOST_ITEMS:
            break
    return iter(items)


def with_sets_sorted(tokens: "Iterator[str]", end: str = "") -> str:
    """Reads up to the bracket `end`. This works on the text, since a set may lie in any object's own."""
    items, is_set = [""], end == "}"
    for token in tokens:
        if token == end:
            return ", ".join(sorted(items, key=lambda item: (len(item), item)) if is_set else items) + end
        is_set = is_set and token != ": "
        if token == ", ":
            items.append("")
        else:
            items[-1] += token + (with_sets_sorted(tokens, ")]}"["([{".index(token)]) if token in "([{" else "")
    return ", ".join(items)


def thrown(error: Any) -> str:
    last = error.__traceback__
    while last.tb_next:
        last = last.tb_next
    is_raised = opcode.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] in ("RAISE_VARARGS", "RERAISE")
    # That is every database driver's name for a constraint of the schema.
    if not is_raised and type(error).__name__ != "IntegrityError":
        note.setdefault("reason", "accident")
    return f"{type(error).__name__}: {error}"[:LONGEST]


def settled(result: Any) -> Any:
    return importlib.import_module("asyncio").run(result) if isinstance(result, Coroutine) else result


def observe(scope: Dict[str, Any], steps: List[List[str]]) -> Dict[str, Any]:
    """One step whose result is not needed may throw, since what it leaves behind then matters too."""
    scope["_arguments"] = lambda *args, **keywords: (args, keywords)
    calls = (eval(f"{callee or 'lambda it: it'}, _arguments({code})", scope) for _, callee, code in steps)
    text = None
    parts: Dict[str, str] = {}
    try:
        for at, (name, _, _) in enumerate(steps[:-1]):
            function, (args, keywords) = next(calls)
            try:
                scope[name] = settled(function(*args, **keywords))
            except (Exception, SystemExit) as error:
                if name or parts:
                    raise
                parts[f"step {at + 1} throws"] = thrown(error)
        function, (args, keywords) = next(calls)
        before = describe([*args, *keywords.values()])
        text = describe(settled(function(*args, **keywords)))
        after = describe([*args, *keywords.values()])
        if after != before:
            parts["arguments afterwards"] = after
        second = describe(settled(function(*args, **keywords)))
        if second != text:
            parts["second call"] = second
    except (Exception, SystemExit) as error:
        if text is None:
            return {"status": "error", "text": thrown(error), "parts": parts}
        parts["second call throws"] = thrown(error)
    return {"status": "value", "text": text, "parts": parts}


def report(**line: object) -> None:
    OUT.write(json.dumps(line).encode() + b"\n")


def replay(request: str) -> None:
    if sys.implementation.name != "cpython":
        raise SystemExit("replay can guard only CPython's ways out")
    cases, total_ms = map(json.loads(request).get, ["cases", "totalMs"])
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    end = os._exit
    on_effect(deny)
    loaded, unloaded = {}, {}
    for module, name in sorted({(module, name) for case in cases for module, name, _ in case["imports"]}):
        note.clear()
        try:
            loaded[module, name] = getattr(importlib.import_module(module), name)
        except (Exception, SystemExit):
            unloaded[module, name] = {"reason": "load", **note}
    # On a busy machine, loading it would use up the time of the first coroutine, which would then seem to hang.
    importlib.import_module("asyncio")
    signal.signal(signal.SIGALRM, hang)
    deadline = time.monotonic() + total_ms / 1000
    hangs: Dict[str, int] = collections.Counter()
    for case in cases:
        scope = {local: loaded.get((module, name)) for module, name, local in case["imports"]}
        callee = case["steps"][-1][1]
        if time.monotonic() > deadline:
            break
        note.clear()
        note.update({"reason": "hang"} if hangs[callee] >= MOST_HANGS else {})
        for module, name, _ in case["imports"]:
            note.update(unloaded.get((module, name), {}))
        chance = random.getstate()
        try:
            signal.setitimer(signal.ITIMER_REAL, case["limitMs"] / 1000, case["limitMs"] / 1000)
            results = [] if note else [observe(scope, case["steps"])]
            if chance != random.getstate():
                results += [observe(scope, case["steps"]) for _ in range(DRAWS - 1)]
        except Hang:
            results = [{"status": "hang", "text": "(hangs)"}]
            hangs[callee] += 1
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        if note:
            report(label=f"note on {case['label']}", status="value", text="", parts=note)
        for seen in results if note.get("reason", "accident") == "accident" else []:
            report(label=case["label"], **seen)
    end(0)
