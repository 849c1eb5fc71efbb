"""Runs as each Python process in a scratch tree starts, and makes it import the tree's code, not the user's."""

import os
import sys

# Any Python that a test starts loads this file, Python 2 too. So types are comments, and nothing is imported for them.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable  # noqa: F401
    from importlib.machinery import ModuleSpec  # noqa: F401

INSTALLED = ("site-packages", "dist-packages")


def enter(moves, roots, renamed):  # type: (list[list[str]], list[str], dict[str, str]) -> None
    """`moves` pairs each of the user's folders with its stand-in, longest first."""

    def moved(path):  # type: (str) -> str
        if not isinstance(path, str) or not os.path.isabs(path) or is_installed(path):
            return path
        real = os.path.realpath(path)
        for origin, destination in moves:
            if real == origin or real.startswith(origin + os.sep):
                return path if origin == destination else destination + real[len(origin) :]
        return path

    # Editable installs: `.pth` files have put the user's folders on the path, and finders hold maps of them.
    sys.path[:] = [moved(path) for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            move_values(getattr(module, "MAPPING", {}), moved)
            move_values(getattr(module, "NAMESPACES", {}), moved)
        elif isinstance(getattr(module, "__dict__", {}).get("__path__"), list):
            module.__path__[:] = [moved(path) for path in module.__path__]
    for finder in sys.meta_path:
        move_values(getattr(finder, "_redirections", {}), moved)

    # Installed copies: the sources go before them, but after the standard library, which they must not shadow.
    first = next((index for index, path in enumerate(sys.path) if is_installed(path)), len(sys.path))
    sys.path[first:first] = [root for root in roots if root not in sys.path[:first]]
    if renamed and sys.version_info[0] > 2:
        sys.meta_path.insert(0, RenamedPackages(renamed))
    run_next_sitecustomize()


def is_installed(path):  # type: (str) -> bool
    return any(part in INSTALLED for part in path.split(os.sep))


def move_values(mapping, moved):  # type: (dict, Callable[[str], str]) -> None
    for key, value in list(mapping.items()):
        mapping[key] = [moved(each) for each in value] if isinstance(value, list) else moved(value)


class RenamedPackages(object):
    """Finds packages whose folder is not named after them."""

    def __init__(self, folders):  # type: (dict[str, str]) -> None
        self.folders = folders

    def find_spec(self, name, path=None, target=None):  # type: (str, object, object) -> ModuleSpec | None
        if name not in self.folders:
            return None
        from importlib.util import spec_from_file_location

        start = os.path.join(self.folders[name], "__init__.py")
        return spec_from_file_location(name, start) if os.path.exists(start) else None


def run_next_sitecustomize():  # type: () -> None
    """Python imports only the first `sitecustomize` on its path, and ours has taken the place of the user's."""
    here = os.path.dirname(os.path.abspath(__file__))
    ours = sys.modules.pop("sitecustomize")
    sys.path[:] = [each for each in sys.path if os.path.abspath(each) != here]
    try:
        __import__("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = ours
