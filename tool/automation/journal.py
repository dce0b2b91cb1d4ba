"""What is remembered of a book's unattended runs. It is the user's, so it lives in their state folder."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from itertools import takewhile
from pathlib import Path
from typing import Literal, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel

from tool.automation.timetable import Slot, shown
from tool.core import config, disk
from tool.core.errors import ToolError

M = TypeVar("M", bound=BaseModel)
DEPTHS = {"weekly": "full", "daily": "light"}
_TIME_TO_START = timedelta(minutes=10)


class RunRecord(BaseModel):
    kind: str
    started: datetime
    result: Literal["running", "final", "unscored", "triaged", "failed"] = "running"
    run: str | None = None
    reason: str = ""
    alerts: list[str] = []
    notices: list[str] = []
    telegram: str = "not set up"
    ok: bool = False


class Memory(BaseModel):
    """Written only by the run that holds the lock."""

    last: dict[str, RunRecord] = {}
    # By kind, the last time that was told as missed.
    missed_through: dict[str, datetime] = {}
    # The alerts that were sent and still stand, each with the prices that were then lacking.
    raised: dict[str, list[str]] = {}
    # Items of the triage that were sent, and when each was last listed.
    seen: dict[str, date] = {}
    unsent: list[str] = []
    # By the digest of the work in an open review, the day from which a run may abandon it.
    spared_until: dict[str, date] = {}


class Schedule(BaseModel):
    scheduler: str
    since: datetime
    slots: dict[str, Slot]


class Journal:
    def __init__(self, root: Path) -> None:
        name = re.sub(r"[^a-z0-9]+", "-", root.name.lower())[:24].strip("-") or "book"
        self.id = f"{name}-{hashlib.sha256(os.fsencode(root)).hexdigest()[:10]}"
        self.folder = config.state_folder().absolute() / "books" / self.id
        self.launcher = self.folder / "launch.sh"
        self.log = self.folder / "runs.log"

    def path_of(self, model: type[BaseModel]) -> Path:
        return self.folder / f"{model.__name__.lower()}.json"

    def read(self, model: type[M]) -> M | None:
        """A damaged file costs a repeated alert at worst, which is no reason to stop a run."""
        try:
            return model.model_validate_json(self.path_of(model).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def write(self, record: BaseModel) -> None:
        self.put(self.path_of(type(record)), record.model_dump_json(indent=1).encode())

    def put(self, path: Path, content: bytes, mode: int | None = None) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        disk.put(path, content, mode)

    @contextmanager
    def only_run(self, patience: float) -> Iterator[None]:
        """Not the book's own lock, which the agent needs. The system frees it if this process dies."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        try:
            held = FileLock(self.folder / "run.lock").acquire(patience)
        except Timeout:
            raise ToolError("run_in_progress", "Another `tool review run` is at work on this book.") from None
        with held:
            yield

    def is_running(self) -> bool:
        try:
            with self.only_run(0):
                return False
        except ToolError:
            return True

    def missed(self, memory: Memory, now: datetime) -> dict[str, list[datetime]]:
        """By kind, the times since its last run that have not been told as missed."""
        schedule, missed = self.read(Schedule), {}
        if schedule is None:
            return {}
        for kind, slot in schedule.slots.items():
            last = memory.last.get(kind)
            marks = (schedule.since, last.started if last else None, memory.missed_through.get(kind))
            due = slot.times_after(max(filter(None, marks)))
            missed[kind] = list(takewhile(lambda moment: moment <= now - _TIME_TO_START, due))
        return missed


def missed_text(kind: str, times: list[datetime]) -> str:
    last = shown(times[-1])
    which = (
        f"{len(times)} {kind} runs were missed. The last, of {last},"
        if times[1:]
        else f"The {kind} run of {last}"
    )
    return f"{which} did not start. The machine may have been off."


def mark_cut_short(memory: Memory) -> list[RunRecord]:
    """For when no run holds the lock."""
    dead = [outcome for outcome in memory.last.values() if outcome.result == "running"]
    for outcome in dead:
        outcome.result, outcome.reason = "failed", "It was killed, or the machine went down."
    return dead


def failure_text(outcome: RunRecord) -> str:
    return f"The {outcome.kind} run of {shown(outcome.started)} failed. {outcome.reason}"
