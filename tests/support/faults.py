"""Running a command in a process of its own, and killing it at a chosen point."""

import errno
import itertools
import os
import signal
import sys
import time
from pathlib import Path

from support import Tool

_CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "subprocess.Popen", "sync"}
CRASHED = 99
# Moments inside `git commit`, by the hook that git runs then. It holds the index's lock in all but the last.
IN_GIT = {
    "before the commit": ("pre-commit", "true"),
    "holding the branch's lock": ("reference-transaction", '[ "$1" = prepared ]'),
    "between the branch and the index": ("reference-transaction", '[ "$1" = committed ]'),
    "after the commit": ("post-commit", "true"),
}


def start(book, command, at_change=lambda *_: None):
    """Fork, and call `at_change` with a count and a description before each write, sync, rename or new process."""
    if pid := os.fork():
        return pid
    status, counter, opened = CRASHED, itertools.count(), {}

    def listen(event, details):
        if event in _CHANGES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
            named = {"subprocess.Popen": details[1:2], "os.rename": details[:2]}.get(event, details[:1])
            at_change(next(counter), "\t".join(map(str, (event, *named))))

    def remember(path, *more, os_open=os.open, **options):
        opened[handle := os_open(path, *more, **options)] = path
        return handle

    try:
        os.setsid()
        sys.dont_write_bytecode = True
        os.open, os.fsync = remember, lambda handle: listen("sync", [opened[handle]])
        sys.addaudithook(listen)
        reply = Tool(book)(command)
        status = CRASHED if "internal_error" in reply.out else reply.code
        if status:
            os.write(2, (reply.out + reply.err).encode())
    finally:
        os._exit(status)


def fill_up_at(book, command, point):
    """From that point on, a new file stays empty, and neither it nor a folder can be made whole."""

    def at_change(count, what):
        event, path = what.split("\t")[:2]
        if count < point or event not in ("open", "os.mkdir", "sync") or not path.startswith(str(book)):
            return
        if event == "open" and not tearing and Path(path).parent.is_dir() and not Path(path).is_dir():
            tearing.append(path)
            Path(path).write_bytes(b"")
            tearing.clear()
        if not tearing:
            raise OSError(errno.ENOSPC, "No space left on device")

    tearing = []
    return wait(start(book, command, at_change))


def wait(pid):
    """The exit code, or minus the signal."""
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def changes_made(book, command):
    """Run it to the end, and list the points at which it could have been killed."""
    log = book.with_name("points.log")
    with log.open("wb", buffering=0) as file:
        assert wait(start(book, command, lambda _, what: file.write(f"{what}\n".encode()))) == 0
    return log.read_text().splitlines()


def kill_at(book, command, point, delay=0.0):
    """SIGKILL it, with its children. A delay lets the change begin, so the kill may land inside git."""
    trigger, pull = os.pipe()

    def at_change(count, _):
        if count == point:
            if not delay:
                os.killpg(0, signal.SIGKILL)
            os.write(pull, b"!")

    pid = start(book, command, at_change)
    os.close(pull)
    if os.read(trigger, 1):
        time.sleep(delay)
        os.killpg(pid, signal.SIGKILL)
    os.close(trigger)
    return wait(pid)


def kill_in_git(book, command, moment, victim="0"):
    """By default the whole process group dies; `$PPID` is git alone."""
    name, condition = IN_GIT[moment]
    hook = book / ".git/hooks" / name
    hook.write_text(f'#!/bin/sh\nif {condition}; then rm "$0"; kill -9 {victim}; fi\n')
    hook.chmod(0o755)
    return wait(start(book, command))
