"""Running the command on a terminal."""

import os
import pty
import subprocess

from support import INSTALLED


def on_a_terminal(folder, *words):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "80"}
    process = subprocess.Popen([INSTALLED, *words], cwd=folder, stdout=theirs, stderr=theirs, env=env)
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 65536):
            shown += chunk
    except OSError:
        pass
    assert process.wait() == 0
    return shown.decode()
