"""Records the tests' calls to the watched files' public functions and classes, as model/calls.ts describes."""

import collections
import datetime
import enum
import functools
import inspect
import itertools
import json
import math
import os
import pickle
import re
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from jit_review_effects import on_effect

with open(os.environ["JIT_REVIEW_CALLS"], encoding="utf-8") as settings:
    TREE, WATCHED, OUT = map(json.load(settings).get, ["tree", "watched", "out"])
FILE = open(OUT, "ab", buffering=0)
MOST_STEPS, MOST_OF_A_KIND, MOST_CALLS, MOST_PARTS = 12, 200, 20000, 500
METHODS = re.compile(
    r"[a-zA-Z]|__(?!new|del_|hash|repr|.*attr|.*class|.*state|reduce|set_name|post_init|[gs]et_)[a-z]+__"
)

# For each object that a recorded call made, by its id: its variable, the objects that it has met, and the calls on them
# all so far.
histories: "dict[int, dict]" = {}
counts: collections.Counter = collections.Counter()
order = itertools.count()
running: "list[dict]" = []
# What runs after a call has returned, such as a generator, still counts as its doing.
latest: "dict | None" = None


def note_effect(name: str) -> None:
    for call in running:
        call["steps"][-1].setdefault("effect", name)


on_effect(note_effect)


def import_of(module: str, qualified: str) -> list:
    name, file = qualified.split(".")[0], getattr(sys.modules[module], "__file__", None) or ""
    if "<" in qualified or name[0] == "_" or is_test(file):
        raise ValueError("a test could not import it")
    return [module, name, name]


def is_test(file: str) -> bool:
    return file.startswith(TREE) and file[len(TREE) + 1 :] not in WATCHED and "site-packages" not in file


def named(pairs: Iterable, inner: Callable) -> list:
    return [{"open": key, "items": [inner(item)], "kind": "named"} for key, item in pairs]


def encode(value: Any, used: list, parts: Iterator) -> Any:
    """Raises for what is neither plain data nor made by a recorded call."""
    kind, inner = type(value), lambda each: encode(each, used, parts)

    def made(items: list, module: str = kind.__module__, name: str = kind.__qualname__) -> dict:
        return {"open": name + "(", "items": items, "close": ")", "uses": import_of(module, name)}

    if next(parts) > MOST_PARTS:
        raise ValueError("too large")
    if kind is str or (kind is int and abs(value) < 2**53) or (kind is float and math.isfinite(value) and value % 1):
        return value
    if kind is float:
        number = value if math.isfinite(value) else {"open": repr(str(value))}
        return {"open": "float(", "items": [number], "close": ")"}
    if value is None or kind in (bool, int, bytes) or (kind in (tuple, set) and not value):
        return {"open": repr(value)}
    if id(value) in histories:
        used.append(histories[id(value)])
        return {"open": used[-1]["name"]}
    if kind in (list, set):
        ends = ("[", "]") if kind is list else ("set([", "])")
        return {"open": ends[0], "items": [*map(inner, value)], "close": ends[1], "kind": "list"}
    if kind is tuple:
        return {"open": "(", "items": [*map(inner, value)], "close": ",)" if len(value) == 1 else ")"}
    if kind is dict and all(type(key) in (str, int, float, bool) for key in value):
        items = named(((f"{key!r}: ", item) for key, item in value.items()), inner)
        return {"open": "{", "items": items, "close": "}", "kind": "table"}
    if isinstance(value, enum.Enum):
        return {"open": f"{kind.__qualname__}.{value.name}", "uses": made([])["uses"]}
    if kind in (datetime.date, datetime.datetime, datetime.time):
        fields = [getattr(value, name) for name in "year month day hour minute second".split() if hasattr(value, name)]
        extra = [(f"{name}=", getattr(value, name)) for name in ("microsecond", "tzinfo") if getattr(value, name, None)]
        return made(fields + named(extra, inner))
    is_record = hasattr(kind, "__dataclass_fields__")
    if not is_record and (callable(value) or (kind.__eq__ is object.__eq__ and kind.__module__ != "zoneinfo")):
        raise ValueError("it is more than its data")
    text = re.fullmatch(rf"[\w.]*{kind.__name__}\((?:key=)?'([^'\\]*)'\)", repr(value))
    if text:
        return made([text[1]])
    if hasattr(kind, "__array__"):
        data = inner(value.to_dict("records") if hasattr(kind, "columns") else value.tolist())
        index = [*value.index] if hasattr(kind, "iloc") else []
        extra = named([("index=", index)] if index != [*range(len(index))] else [], inner)
        return made([data, *extra], name="array" if kind.__name__ == "ndarray" else kind.__name__)
    if isinstance(value, (dict, list, set, frozenset, collections.deque)) and not hasattr(kind, "default_factory"):
        return made([inner(dict(value) if isinstance(value, dict) else list(value))])
    with suppress(AttributeError, ValueError):
        fields = [(f"{each.name}=", getattr(value, each.name)) for each in inspect.signature(kind).parameters.values()]
        # A constructor may take one value in several forms. The object's own text tells whether these are its fields.
        if fields and (is_record or all(name in repr(value) for name, _ in fields)):
            return made(named(fields, inner))
    maker, args, *state = value.__reduce_ex__(2)
    if maker is kind and not any(state):
        return made([*map(inner, args)])
    import_of(kind.__module__, kind.__qualname__)
    return made([{"open": repr(pickle.dumps(value, 4))}], "pickle", "loads")


def begin(role: str, module: str, name: str, args: tuple, keywords: dict) -> Any:
    global latest
    caller: Any = sys._getframe(2)
    file = (caller.f_back if caller.f_globals is vars(functools) else caller).f_code.co_filename
    if not is_test(file):
        return None
    used: "list[dict]" = []
    latest, parts = None, itertools.count()
    inner = functools.partial(encode, used=used, parts=parts)
    try:
        step: dict = {"order": next(order)}
        if step["order"] > MOST_CALLS:
            return None
        if role in ("method", "read", "write"):
            if id(args[0]) not in histories:
                data = {"callee": "", "args": [inner(args[0])], "order": step["order"] - 0.5}
                remember(args[0], data, [data], set())
            step["callee"] = inner(args[0])["open"] + (name and f".{name}")
        else:
            if role != "function":
                owner = args[0] if role == "class" else type(args[0])
                module, name = owner.__module__, owner.__qualname__ + (f".{name}" if role == "class" else "")
            step.update(callee=name, uses=import_of(module, name))
        pairs = ((f"{key}=", item) for key, item in keywords.items())
        step["args"] = [*map(inner, args[role != "function" :]), *named(pairs, inner)]
        if role == "read":
            step.update(callee="", args=[{"open": step["callee"]}])
        elif role == "write":
            step.update(callee=f"(lambda value: setattr({inner(args[0])['open']}, {name!r}, value))")
    except Exception:
        return None
    earlier = {each["order"]: each for history in used for each in history["steps"]}
    steps = [earlier[key] for key in sorted(earlier)] + [step]
    if len(steps) > MOST_STEPS:
        return None
    met = {each for history in used for each in history["met"]}
    for each in met:
        histories[each].update(steps=steps, met=met)
    latest = {"steps": steps, "marks": [], "test": file[len(TREE) + 1 :], "met": met}
    running.append(latest)
    return latest


def remember(value: object, step: dict, steps: list, met: set) -> dict:
    step["name"] = f"{type(value).__name__.lower()}_jit{next(order)}"
    # Holding the object keeps its id from being used again.
    histories[id(value)] = {"name": step["name"], "steps": steps, "met": met, "object": value}
    met.add(id(value))
    return step


def has_state(value: object) -> bool:
    """An instance of the project's that can change, or a library's that is no data, such as a database in memory."""
    kind = type(value)
    if any(each in classes for each in kind.__mro__):
        options = getattr(kind, "__dataclass_params__", None)
        return not (isinstance(value, (enum.Enum, tuple)) or getattr(options, "frozen", False))
    if kind.__module__ == "builtins" or isinstance(value, Iterator):
        return inspect.isfunction(value)
    with suppress(Exception):
        encode(value, [], itertools.count())
        return False
    return True


def end(call: Any, result: Any) -> Any:
    """Gives the result. A function is watched in its turn."""
    if call is None:
        return result
    if id(result) not in histories and has_state(result):
        result = wrap(result, "closure", "", "") if inspect.isfunction(result) else result
        remember(result, call["steps"][-1], call["steps"], call["met"])
    running[:] = [each for each in running if each is not call]
    write(call)
    return result


def write(call: dict) -> None:
    kind = (re.sub(r"_jit\d+", "", call["steps"][-1]["callee"]), *call["marks"])
    counts[kind] += 1
    if counts[kind] <= MOST_OF_A_KIND:
        FILE.write(json.dumps({**call, "met": None}).encode() + b"\n")


def mark(place: str) -> None:
    if latest and place not in latest["marks"]:
        latest["marks"].append(place)
        latest["steps"][-1]["isMarked"] = True
        if not running:
            write(latest)


def wrap(function: Any, role: str, module: str, name: str) -> Any:
    async def awaited(call: dict, coroutine: Awaitable) -> Any:
        result = None
        try:
            result = await coroutine
        finally:
            result = end(call, result)
        return result

    @functools.wraps(function)
    def recorded(*args: Any, **keywords: Any) -> Any:
        about = ("method", module, name, (recorded, *args)) if role == "closure" else (role, module, name, args)
        call, result = None if running else begin(*about, keywords), None
        try:
            result = function(*args, **keywords)
        finally:
            if call and inspect.iscoroutine(result):
                call["steps"][-1]["awaits"] = True
                result = awaited(call, result)
            elif role == "new":
                end(call, args[0])
            else:
                result = end(call, result)
        return result

    vars(recorded).update({name: getattr(function, name) for name in dir(function) if name.startswith("cache_")})
    return recorded


classes: "set[type]" = set()


def watch() -> None:
    """A module calls this as its last statement. It may have another meaning for `globals` by then."""
    names = sys._getframe(1).f_globals
    module = names["__name__"]
    for name, value in list(names.items()):
        if issubclass(type(value), type):
            if value.__module__ == module:
                watch_class(value)
        elif name[0] != "_" and type(value) in (type(watch), functools._lru_cache_wrapper, functools.partial):
            # A decorator's wrapper and a partial come from another module too, but that one does not hold them.
            home = getattr(value, "__module__", "")
            if home == module or getattr(sys.modules.get(home), getattr(value, "__name__", ""), None) is not value:
                names[name] = wrap(value, "function", module, name)


def watch_class(owner: type) -> None:
    if owner in classes or issubclass(owner, BaseException):
        return
    classes.add(owner)
    for key, member in [each for each in vars(owner).items() if METHODS.match(each[0])]:
        kind, at = type(member), (owner.__module__, key)
        if kind is property:
            getter = member.fget and wrap(member.fget, "read", *at)
            setter = member.fset and wrap(member.fset, "write", *at)
            setattr(owner, key, property(getter, setter, member.fdel, member.__doc__))
        elif kind is functools.cached_property:
            member.func = wrap(member.func, "read", *at)
        elif kind is staticmethod:
            qualified = f"{owner.__qualname__}.{key}"
            setattr(owner, key, kind(wrap(member.__func__, "function", owner.__module__, qualified)))
        elif kind is classmethod:
            setattr(owner, key, kind(wrap(member.__func__, "class", *at)))
        elif kind in (type(watch), functools._lru_cache_wrapper):
            setattr(owner, key, wrap(member, "new" if key == "__init__" else "method", *at))
        elif kind is type and member.__qualname__ == f"{owner.__qualname__}.{key}":
            watch_class(member)
