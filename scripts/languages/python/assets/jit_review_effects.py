"""Tells of each attempt to write a file, start a process or use the network, before it happens. A listener may raise."""

import os
import re
import sys

KINDS = {
    "file": r"os\.(ch\w+|link|symlink|mkdir|remove\w*|rename|rmdir|truncate|utime|setxattr)|shutil\.|tempfile\.",
    "process": r"subprocess\.|os\.(system|exec|fork|posix_spawn|spawn|kill|startfile)|pty\.|ctypes\.dl|webbrowser\.",
    "network": r"socket\.(bind|connect|send|getaddrinfo|gethostby|getnameinfo)|syslog\.",
}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def on_effect(listener):
    kinds = {}
    # Keeping a module that a call imports would count as that call's doing.
    if "jit_review_bytecode" in sys.modules:
        sys.modules["jit_review_bytecode"].may_write = False

    def on_audit(event, arguments):
        if event not in kinds:
            kinds[event] = next((kind for kind, names in KINDS.items() if re.match(names, event)), None)
        if event == "open" and arguments[2] & WRITING:
            listener("file")
        elif event == "sqlite3.connect" and arguments[0] != ":memory:":
            listener("file")
        elif kinds[event]:
            listener(kinds[event])

    sys.addaudithook(on_audit)
