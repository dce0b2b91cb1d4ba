"""The system's own schedulers. Each holds a book's entries, and touches no other."""

import os
import plistlib
import re
import shlex
import subprocess
from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock

from tool.automation.journal import DEPTHS, Journal
from tool.automation.timetable import Slot
from tool.core import config
from tool.core.errors import ToolError
from tool.core.text import outside_text

# As Vixie cron, cronie and macOS say it, and as BusyBox does.
_NO_CRONTAB = re.compile(rb"no crontab for|can't open '[^'/]+': No such file")


def _not_installed(program: str) -> ToolError:
    message = f"`{program}` is not installed. Install it, or have another scheduler call `tool review run`."
    return ToolError("no_scheduler", message)


def _call(*words: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        env = os.environ | {"LC_ALL": "C"}
        return subprocess.run(words, input=given, capture_output=True, env=env, timeout=30, check=False)
    except FileNotFoundError:
        raise _not_installed(words[0]) from None
    except subprocess.TimeoutExpired:
        raise ToolError("scheduler_failed", f"`{words[0]}` did not answer.") from None


def _checked(done: subprocess.CompletedProcess[bytes]) -> bytes:
    if done.returncode:
        said = outside_text(done.stderr.decode(errors="replace"), 200) or "it gave no reason"
        raise ToolError("scheduler_failed", f"`{' '.join(done.args[:2])}` failed: {said}")
    return done.stdout


def _command(journal: Journal, kind: str) -> list[str]:
    return ["/bin/sh", str(journal.launcher), "review", "run", "--depth", DEPTHS[kind], "--wait"]


class Cron:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._mark = f" # thesisbook {journal.id}".encode()

    def holds(self, slots: Mapping[str, Slot]) -> bool:
        return list(filter(self._is_ours, self._read())) == self._lines(slots)

    def set_to(self, slots: Mapping[str, Slot]) -> bool:
        """Whether that changed anything."""
        with FileLock(config.state_folder() / "crontab.lock"):
            present, wanted = self._read(), self._lines(slots)
            if list(filter(self._is_ours, present)) == wanted:
                return False
            others = b"".join(line for line in present if not self._is_ours(line))
            joint = b"\n" if others and not others.endswith(b"\n") else b""
            _checked(_call("crontab", "-", given=others + joint + b"".join(wanted)))
        return True

    def _is_ours(self, line: bytes) -> bool:
        return line.rstrip().endswith(self._mark)

    def _read(self) -> list[bytes]:
        """Any other failure stops here: taken for an empty crontab, it would wipe the real one."""
        done = _call("crontab", "-l")
        if done.returncode and not done.stdout and _NO_CRONTAB.search(done.stderr):
            return []
        return re.findall(rb"[^\n]*\n|[^\n]+", _checked(done))

    def _lines(self, slots: Mapping[str, Slot]) -> list[bytes]:
        if slots and re.search(r"[\n\r\\]", str(self._journal.folder)):
            message = (
                "cron cannot name a state folder with a line break or a backslash in it. Set TOOL_STATE."
            )
            raise ToolError("bad_setting", message)
        lines = []
        for kind, slot in slots.items():
            # To cron, % ends a command. Escaped outside the quotes, it also suits a cron to which it does not.
            command = " ".join(
                "\\%".join(map(shlex.quote, word.split("%"))) for word in _command(self._journal, kind)
            )
            when = f"{slot.minute} {slot.hour} * * {','.join(map(str, slot.days))}"
            lines.append(os.fsencode(f"{when} {command}") + self._mark + b"\n")
        return lines


def agents_folder() -> Path:
    return Path.home() / "Library/LaunchAgents"


class Launchd:
    def __init__(self, journal: Journal) -> None:
        if not hasattr(os, "getuid"):
            raise _not_installed("launchctl")
        self._journal = journal
        self._domain = f"gui/{os.getuid()}"

    def holds(self, slots: Mapping[str, Slot]) -> bool:
        return all(self._holds(kind, slots.get(kind)) for kind in DEPTHS)

    def set_to(self, slots: Mapping[str, Slot]) -> bool:
        stale = [kind for kind in DEPTHS if not self._holds(kind, slots.get(kind))]
        for kind in stale:
            path = self._path(kind)
            if self._is_loaded(kind):
                _checked(_call("launchctl", "bootout", f"{self._domain}/{path.stem}"))
            path.unlink(missing_ok=True)
            if kind in slots:
                # launchd refuses a file that others can write.
                self._journal.put(path, self._plist(kind, slots[kind]), 0o644)
                done = _call("launchctl", "bootstrap", self._domain, str(path))
                if done.returncode:
                    path.unlink()
                _checked(done)
        return bool(stale)

    def _holds(self, kind: str, slot: Slot | None) -> bool:
        path = self._path(kind)
        written = path.read_bytes() if path.exists() else None
        return written == (slot and self._plist(kind, slot)) and self._is_loaded(kind) == bool(slot)

    def _is_loaded(self, kind: str) -> bool:
        return not _call("launchctl", "print", f"{self._domain}/{self._path(kind).stem}").returncode

    def _path(self, kind: str) -> Path:
        return agents_folder() / f"thesisbook.{self._journal.id}.{kind}.plist"

    def _plist(self, kind: str, slot: Slot) -> bytes:
        times = [{"Weekday": day, "Hour": slot.hour, "Minute": slot.minute} for day in slot.days]
        return plistlib.dumps(
            {
                "Label": self._path(kind).stem,
                "ProgramArguments": _command(self._journal, kind),
                "StartCalendarInterval": times,
            }
        )


SCHEDULERS: dict[str, type[Cron | Launchd]] = {"cron": Cron, "launchd": Launchd}
