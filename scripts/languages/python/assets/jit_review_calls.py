"""Records the calls that tests make to the public functions and classes of the watched files, as model/calls.ts describes."""

import collections
import dataclasses
import datetime
import decimal
import enum
import functools
import inspect
import itertools
import json
import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress

from jit_review_effects import on_effect

with open(os.environ["JIT_REVIEW_CALLS"], encoding="utf-8") as settings:
    TREE, WATCHED, OUT = map(json.load(settings).get, ["tree", "watched", "out"])
FD = os.open(OUT, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
MOST_STEPS, MOST_OF_A_KIND, MOST_CALLS, MOST_PARTS = 12, 200, 20000, 500
METHODS = re.compile(r"[a-zA-Z]|__(init|call|(get|set|del)item|contains|add|sub|mul|lt|eq|str)__")

# For each object that a recorded call made, by its id: its variable, the objects that it has met, and the calls on them
# all so far.
stories = {}
counts = collections.Counter()
order = itertools.count()
running = []
# What runs after a call has returned, such as a generator, still counts as its doing.
latest = None


def note_harm(_):
    for call in running:
        call["steps"][-1]["isHarmful"] = True


on_effect(note_harm)


def import_of(thing):
    module, name = thing.__module__, thing.__qualname__.split(".")[0]
    file = getattr(sys.modules[module], "__file__", "")
    if "<" in thing.__qualname__ or name[0] == "_" or (file.startswith(TREE) and file[len(TREE) + 1 :] not in WATCHED):
        raise ValueError("a test could not import it")
    return [module, name, name]


def named(pairs, inner):
    return [{"open": key, "items": [inner(item)], "kind": "named"} for key, item in pairs]


def encode(value, used, parts):
    """Raises for what is neither plain data nor made by a recorded call."""
    kind, inner = type(value), lambda each: encode(each, used, parts)

    def made(items):
        return {"open": kind.__qualname__ + "(", "items": items, "close": ")", "uses": import_of(kind)}

    if next(parts) > MOST_PARTS:
        raise ValueError("too large")
    if kind is str or (kind is int and abs(value) < 2**53) or (kind is float and math.isfinite(value) and value % 1):
        return value
    if kind is float:
        return {"open": "float(", "items": [value if math.isfinite(value) else {"open": repr(str(value))}], "close": ")"}
    if value is None or kind in (bool, int, bytes) or (kind in (tuple, set) and not value):
        return {"open": repr(value)}
    if id(value) in stories:
        used.append(stories[id(value)])
        return {"open": used[-1]["name"]}
    if kind in (list, set):
        ends = ("[", "]") if kind is list else ("set([", "])")
        return {"open": ends[0], "items": [*map(inner, value)], "close": ends[1], "kind": "list"}
    if kind is tuple:
        return {"open": "(", "items": [*map(inner, value)], "close": ",)" if len(value) == 1 else ")"}
    if kind is dict and all(type(key) in (str, int) for key in value):
        items = named(((f"{key!r}: ", item) for key, item in value.items()), inner)
        return {"open": "{", "items": items, "close": "}", "kind": "table"}
    if isinstance(value, enum.Enum):
        return {"open": f"{kind.__qualname__}.{value.name}", "uses": import_of(kind)}
    if kind is decimal.Decimal:
        return made([str(value)])
    if kind is datetime.timedelta:
        return made([value.days, value.seconds, value.microseconds])
    if kind is datetime.timezone:
        return made([inner(value.utcoffset(None))])
    if kind in (datetime.date, datetime.datetime, datetime.time):
        fields = [getattr(value, name) for name in "year month day hour minute second".split() if hasattr(value, name)]
        extra = [(f"{name}=", getattr(value, name)) for name in ("microsecond", "tzinfo") if getattr(value, name, None)]
        return made(fields + named(extra, inner))
    if kind.__module__ == "zoneinfo":
        return made([{"open": repr(value.key)}])
    names = value._fields if isinstance(value, tuple) else [each.name for each in dataclasses.fields(value) if each.init]
    return made(named(((f"{name}=", getattr(value, name)) for name in names), inner))


def begin(function, role, args, keywords):
    global latest
    file = sys._getframe(2).f_code.co_filename
    if not file.startswith(TREE) or file[len(TREE) + 1 :] in WATCHED or "site-packages" in file:
        return None
    latest, used, parts, steps = None, [], itertools.count(), []
    try:
        step = {"order": next(order)}
        if step["order"] > MOST_CALLS:
            return None
        if role == "method":
            if id(args[0]) not in stories:
                data = {"callee": "", "args": [encode(args[0], used, parts)], "order": step["order"] - 0.5}
                steps.append(remember(args[0], data, [data], set()))
            step["callee"] = f"{encode(args[0], used, parts)['open']}.{function.__name__}"
        else:
            owner = {"new": lambda: type(args[0]), "class": lambda: args[0], "function": lambda: function}[role]()
            step["callee"] = owner.__qualname__ + (f".{function.__name__}" if role == "class" else "")
            step["uses"] = import_of(owner)
        inner = functools.partial(encode, used=used, parts=parts)
        step["args"] = [*map(inner, args[role != "function" :]), *named(((f"{k}=", v) for k, v in keywords.items()), inner)]
    except Exception:
        return None
    earlier = {each["order"]: each for story in used for each in story["steps"]}
    steps = [earlier[key] for key in sorted(earlier)] + [step]
    if len(steps) > MOST_STEPS:
        return None
    kin = {each for story in used for each in story["kin"]}
    for each in kin:
        stories[each].update(steps=steps, kin=kin)
    latest = {"steps": steps, "marks": [], "test": file[len(TREE) + 1 :], "kin": kin}
    running.append(latest)
    return latest


def remember(value, step, steps, kin):
    step["name"] = f"{type(value).__name__.lower()}_jit{next(order)}"
    # Holding the object keeps its id from being used again.
    stories[id(value)] = {"name": step["name"], "steps": steps, "kin": kin, "object": value}
    kin.add(id(value))
    return step


def has_state(value):
    """An instance of the project's that can change, or a library's that is no data, such as a database in memory."""
    kind = type(value)
    if any(each in classes for each in kind.__mro__):
        return not (isinstance(value, (enum.Enum, tuple)) or getattr(getattr(kind, "__dataclass_params__", 0), "frozen", 0))
    if kind.__module__ == "builtins" or isinstance(value, Iterator):
        return False
    with suppress(Exception):
        encode(value, [], itertools.count())
        return False
    return True


def end(call, result):
    if call is None:
        return
    running[:] = [each for each in running if each is not call]
    if id(result) not in stories and has_state(result):
        remember(result, call["steps"][-1], call["steps"], call["kin"])
    write(call)


def write(call):
    kind = (re.sub(r"_jit\d+", "", call["steps"][-1]["callee"]), *call["marks"])
    counts[kind] += 1
    if counts[kind] <= MOST_OF_A_KIND and not any(step.get("isHarmful") for step in call["steps"]):
        os.write(FD, json.dumps({**call, "kin": None}).encode() + b"\n")


def mark(place):
    if latest and place not in latest["marks"]:
        latest["marks"].append(place)
        latest["steps"][-1]["isMarked"] = True
        if not running:
            write(latest)


def wrap(function, role):
    async def awaited(call, coroutine):
        result = None
        try:
            result = await coroutine
            return result
        finally:
            end(call, result)

    @functools.wraps(function)
    def recorded(*args, **keywords):
        call = None if running else begin(function, role, args, keywords)
        if call and inspect.iscoroutinefunction(function):
            call["steps"][-1]["awaits"] = True
            return awaited(call, function(*args, **keywords))
        result = None
        try:
            result = function(*args, **keywords)
            return result
        finally:
            end(call, args[0] if role == "new" else result)

    vars(recorded).update({name: getattr(function, name) for name in dir(function) if name.startswith("cache_")})
    return recorded


classes = set()


def watch():
    """A module calls this as its last statement. It may have another meaning for `globals` by then."""
    module = sys._getframe(1).f_globals
    for name, value in list(module.items()):
        is_function = inspect.isfunction(value) or isinstance(value, functools._lru_cache_wrapper)
        if not (is_function or inspect.isclass(value)) or value.__module__ != module["__name__"]:
            continue
        if is_function and name == value.__name__ and name[0] != "_":
            module[name] = wrap(value, "function")
        elif not is_function and value not in classes and not issubclass(value, (enum.Enum, BaseException)):
            classes.add(value)
            for key, member in list(vars(value).items()):
                function = getattr(member, "__func__", member)
                if METHODS.match(key) and inspect.isfunction(function) and function.__name__ == key:
                    role = {staticmethod: "function", classmethod: "class"}.get(type(member))
                    wrapped = wrap(function, role or ("new" if key == "__init__" else "method"))
                    setattr(value, key, type(member)(wrapped) if role else wrapped)
