"""Running a command in a process of its own, and killing it at a chosen point."""

import itertools
import os
import signal
import sys
import time

from support import Tool

_CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "subprocess.Popen"}
# Moments inside `git commit`, by the hook that git runs then. It holds the index's lock in all but the last.
IN_GIT = {
    "before the commit": ("pre-commit", "true"),
    "holding the branch's lock": ("reference-transaction", '[ "$1" = prepared ]'),
    "between the branch and the index": ("reference-transaction", '[ "$1" = committed ]'),
    "after the commit": ("post-commit", "true"),
}


def start(book, command, at_change=lambda *_: None):
    """Fork, and call `at_change` with a count and a description before each write, rename or new process."""
    if pid := os.fork():
        return pid
    status, counter = 99, itertools.count()

    def listen(event, details):
        if event in _CHANGES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
            at_change(next(counter), f"{event} {details[1] if event == 'subprocess.Popen' else details[0]}")

    try:
        os.setsid()
        sys.dont_write_bytecode = True
        sys.addaudithook(listen)
        status = Tool(book)(command).code
    finally:
        os._exit(status)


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
