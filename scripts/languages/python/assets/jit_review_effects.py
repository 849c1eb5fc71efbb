"""Tells of each act that is not known to stay inside the process, before it happens. A listener may raise."""

import _imp
import functools
import os
import re
import sys
from types import BuiltinFunctionType, ModuleType
from typing import Any, Callable, Dict, Optional, Tuple

# Native code of packages that only computes. No other may load, since nothing shows what it does.
PURE_PACKAGES = re.compile(
    r"(numpy|pandas|pydantic|pydantic_core|msgspec|orjson|ujson|msgpack|yaml|tomli|regex|markupsafe|rpds|greenlet|wrapt"
    r"|multidict|yarl|frozenlist|propcache|charset_normalizer|bcrypt|sqlalchemy|\w+__mypyc)(\.|$)"
)
# Python's own native functions that only compute or read, or whose every way out raises an audit event.
PURE_FUNCTIONS = re.compile(
    r"(builtins|sys|array|atexit|binascii|c?math|errno|faulthandler|gc|grp|itertools|marshal|mmap|pwd|pyexpat|select"
    r"|unicodedata|zlib|_?(abc|ast|asyncio|bisect|blake2|bz2|codecs\w*|collections|contextvars|csv|ctypes|datetime|decimal"
    r"|elementtree|functools|hashlib|heapq|hmac|imp|io|json|locale|lzma|md5|multibytecodec|opcode|operator|pickle|queue"
    r"|random|sha\d+|signal|socket|sqlite3|sre|ssl|stat|statistics|string|struct|symtable|sysconfig|thread|tokenize"
    r"|tracemalloc|types|typing|warnings|weakref|zoneinfo|zstd))\.|time\.(?!clock_set)|resource\.get"
    r"|(posix|nt)\.([lf]?stat|_?get|read|list|scandir|access|open$|close|lseek|fspath|_path|_create_environ|urandom|isatty"
    r"|uname|cpu_count|sched_get|sysconf|confstr|strerror|times|(put|unset)env|register_at_fork|set_blocking|device_enc)"
)
PURE_EVENTS = re.compile(
    r"(compile|exec|import|open)$|(array|builtins|code|cpython|function|gc|glob|marshal|object|pickle|sys|time|_thread)\."
    r"|os\.(listdir|scandir|f?walk|putenv|unsetenv)|pathlib\.Path\.(r?glob|walk)|socket\.gethostname|sqlite3\.connect/"
)
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
SQLITE_ATTACH = 24


def effect_of(event: str, args: Tuple[Any, ...]) -> Optional[str]:
    if event == "open" and args[2] & WRITING and args[0] != os.devnull:
        return "open for writing"
    # Only native code is imported with its file.
    if event == "import" and args[1] and os.path.basename(os.path.dirname(args[1])) not in ("lib-dynload", "DLLs"):
        return None if PURE_PACKAGES.match(args[0]) else f"import {args[0]}"
    if event == "sqlite3.connect" and args[0] in (":memory:", b":memory:") and sys._getframe(2).f_globals is globals():
        return None
    # An event loop wraps a pair of sockets that lead only to each other. Loading ctypes opens Python itself.
    if event == "socket.__new__" and sys._getframe(2).f_locals.get("fileno") is not None:
        return None
    return None if PURE_EVENTS.match(event) or (event == "ctypes.dlopen" and args[0] is None) else event


def on_effect(listener: Callable[[str], None]) -> None:
    def on_audit(event: str, args: Tuple[Any, ...]) -> None:
        effect = effect_of(event, args)
        if effect:
            listener(effect)

    def told(name: str, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        listener(name)
        return function(*args, **keywords)

    def authorize(act: int, file: Optional[str], *_: object) -> int:
        if act == SQLITE_ATTACH and file != "":
            listener("ATTACH")
        return 0

    def connect(function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        """A database in memory can attach one on disk."""
        database = function(*args, **keywords)
        database.set_authorizer(authorize)
        return database

    def watch(names: Dict[str, Any]) -> None:
        for key, value in list(names.items()):
            if type(value) is BuiltinFunctionType and isinstance(value.__self__, ModuleType):
                name = f"{value.__self__.__name__}.{value.__name__}"
                if name == "_sqlite3.connect":
                    names[key] = functools.update_wrapper(functools.partial(connect, value), value)
                elif not (PURE_FUNCTIONS.match(name) or PURE_PACKAGES.match(name)):
                    names[key] = functools.update_wrapper(functools.partial(told, name, value), value)

    def load(execute: Callable[[ModuleType], int], module: ModuleType) -> None:
        execute(module)
        watch(vars(module))

    for module in list(sys.modules.values()):
        if type(module) is ModuleType:
            watch(vars(module))
    for name in ("exec_builtin", "exec_dynamic"):
        setattr(_imp, name, functools.partial(load, getattr(_imp, name)))
    sys.addaudithook(on_audit)
