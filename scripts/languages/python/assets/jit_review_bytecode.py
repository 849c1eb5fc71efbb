"""Keeps compiled modules between a tree's runs, by their content. A `.pyc` goes by time and size, which a mutant may share."""

import marshal
import os
import sys
import warnings

# The import system's own parts: they are loaded already, and tests that fake the disk leave them alone.
from _frozen_importlib_external import SourceFileLoader
from _imp import source_hash
from _io import FileIO

FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "bytecode", "")
may_write = True


def compiled(source, settings, compile_source):
    """The code that `compile_source` gives. `settings` is all besides the source that has a say in it."""
    entry = FOLDER + source_hash(0, repr((sys.version, sys.flags.optimize, settings)).encode() + source).hex()
    try:
        with FileIO(entry) as file:
            return marshal.loads(file.read())
    except Exception:
        # It is missing, or cut short by a kill, or another process is still writing it.
        pass
    code = may_write and without_warnings(compile_source)
    if not code:
        return compile_source()
    try:
        with FileIO(entry, "x") as file:
            file.write(marshal.dumps(code))
    except Exception:
        pass
    return code


def without_warnings(compile_source):
    """Nothing where compiling warns, since a test may fail on that warning, and must do so in every run."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        code = compile_source()
    return None if caught else code


def install():
    plain = SourceFileLoader.source_to_code

    def source_to_code(self, data, *rest, **named):
        if type(data) is not bytes:
            return plain(self, data, *rest, **named)
        return compiled(data, (rest, named), lambda: plain(self, data, *rest, **named))

    SourceFileLoader.source_to_code = source_to_code
