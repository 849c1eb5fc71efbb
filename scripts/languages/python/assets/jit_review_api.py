"""Prints what the packages in the first folder offer and those in the second do not, by griffe. Nothing is imported."""

import json
import logging
import os
import sys

import griffe

# A user's call still works after these.
HARMLESS = {"ATTRIBUTE_CHANGED_VALUE", "PARAMETER_CHANGED_DEFAULT"}


def load(folder, name):
    return griffe.load(name, search_paths=[folder], allow_inspection=False, try_relative_path=False)


def breaks(before, after):
    old, new = ({os.path.splitext(name)[0] for name in os.listdir(folder)} for folder in (before, after))
    for name in sorted(old - new):
        yield {"name": name, "message": "is gone"}
    for name in sorted(old & new):
        for each in griffe.find_breaking_changes(load(before, name), load(after, name)):
            if each.kind.name in HARMLESS:
                continue
            values = (each.old_value, each.new_value) if each.kind.name.startswith("PARAMETER") else ()
            parameter = next((f": {value.name}" for value in values if value is not None), "")
            said = "is gone" if each.kind.name == "OBJECT_REMOVED" else f"has changed ({each.kind.value}{parameter})"
            yield {"name": each.obj.path, "message": said}


logging.disable(logging.CRITICAL)
with open(sys.argv[3], "w", encoding="utf-8") as out:
    json.dump(list(breaks(sys.argv[1], sys.argv[2])), out)
