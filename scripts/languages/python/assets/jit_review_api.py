"""Prints what the packages in the first folder offer and those in the second do not, by griffe. Nothing is imported."""

from __future__ import annotations

import json
import logging
import os
import sys
from collections.abc import Iterator

import griffe


def load(folder: str, name: str) -> griffe.Module:
    package = griffe.load(name, search_paths=[folder], allow_inspection=False, try_relative_path=False)
    publish_imports(package, name)
    return package


def publish_imports(module: griffe.Module, top: str) -> None:
    """Users rely on what an __init__.py imports from its own package, also where no __all__ lists it."""
    for name, member in module.members.items():
        if not member.is_alias:
            if member.is_module:
                publish_imports(member, top)
        elif module.is_init_module and module.exports is None and member.target_path.startswith(f"{top}."):
            member.public = not name.startswith("_")


def is_harmless(each: griffe.Breakage, package: griffe.Module) -> bool:
    if each.kind.name == "CLASS_REMOVED_BASE":
        return {*map(str, each.old_value)} - {*map(str, each.new_value)} <= {"object"}
    if each.kind.name == "OBJECT_REMOVED":
        # A module's __getattr__ may still serve the name.
        return each.obj.inherited or (each.obj.parent.path == package.path and "__getattr__" in package.members)
    return each.kind.name in ("ATTRIBUTE_CHANGED_VALUE", "PARAMETER_CHANGED_DEFAULT")


def breaks(before: str, after: str) -> Iterator[dict[str, str]]:
    old, new = ({os.path.splitext(name)[0] for name in os.listdir(folder)} for folder in (before, after))
    for name in sorted(old - new):
        yield {"name": name, "message": "is gone"}
    for name in sorted(old & new):
        package = load(after, name)
        for each in griffe.find_breaking_changes(load(before, name), package):
            if is_harmless(each, package):
                continue
            values = (each.old_value, each.new_value) if each.kind.name.startswith("PARAMETER") else ()
            parameter = next((f": {value.name}" for value in values if value is not None), "")
            said = "is gone" if each.kind.name == "OBJECT_REMOVED" else f"has changed ({each.kind.value}{parameter})"
            yield {"name": each.obj.path, "message": said}


logging.disable(logging.CRITICAL)
with open(sys.argv[3], "w", encoding="utf-8") as out:
    json.dump(list(breaks(sys.argv[1], sys.argv[2])), out)
