"""`schedule`: setting up a book's weekly and daily runs, and seeing how they have gone."""

import os
import shlex
import sys
from pathlib import Path

from pydantic import BaseModel

from tool.automation import agent, timetable
from tool.automation.journal import Journal, Memory, RunRecord, Schedule, mark_cut_short, missed_text
from tool.automation.schedule_cautions import cautions_for, out_of_reach_on_a_mac
from tool.automation.schedulers import SCHEDULERS
from tool.automation.timetable import Slot
from tool.book.git.commit import Repository
from tool.book.reader import Book
from tool.core import actions, clock, config
from tool.core.errors import ToolError


def usual_scheduler() -> str:
    return "launchd" if sys.platform == "darwin" else "cron"


def refuse_if_unfit(book: Book) -> None:
    Repository.holding(book.root)
    if book.policy.sample:
        raise ToolError(
            "sample_book", "A sample book has invented prices, so it is not scheduled.", actions.INIT
        )


def install(book: Book, slots: dict[str, Slot], scheduler: str | None) -> list[str]:
    """What the user should know of the runs to come."""
    refuse_if_unfit(book)
    journal = Journal(book.root)
    before = journal.read(Schedule)
    scheduler = scheduler or (before.scheduler if before else usual_scheduler())
    journal.put(journal.launcher, _launcher(book.root, journal))
    SCHEDULERS[scheduler](journal).set_to(slots)
    if before and before.scheduler != scheduler:
        SCHEDULERS[before.scheduler](journal).set_to({})
    since = before.since if before and before.slots == slots else clock.now()
    journal.write(Schedule(scheduler=scheduler, since=since, slots=slots))
    is_a_mac = "launchd" in (scheduler, usual_scheduler())
    return (out_of_reach_on_a_mac(book.root) if is_a_mac else []) + cautions_for(slots)


def remove(root: Path) -> bool:
    """Whether there was anything to remove."""
    journal = Journal(root)
    schedule = journal.read(Schedule)
    try:
        removed = SCHEDULERS[schedule.scheduler if schedule else usual_scheduler()](journal).set_to({})
    except ToolError as error:
        if error.code != "no_scheduler":
            raise
        removed = False
    journal.path_of(Schedule).unlink(missing_ok=True)
    journal.launcher.unlink(missing_ok=True)
    return removed or schedule is not None


class NextRun(BaseModel):
    kind: str
    when: str
    next: str


class Status(BaseModel):
    installed: bool
    scheduler: str | None
    runs: list[NextRun]
    last: list[RunRecord]
    problems: list[str]
    log: str


def status(root: Path) -> Status:
    journal, now = Journal(root), clock.now()
    schedule, memory = journal.read(Schedule), journal.read(Memory) or Memory()
    if memory.last and not journal.is_running():
        memory = journal.read(Memory) or memory
        mark_cut_short(memory)
    problems = [missed_text(kind, times) for kind, times in journal.missed(memory, now).items() if times]
    problems += [
        missed_text(kind, [moment])
        for kind, moment in memory.missed_through.items()
        if schedule
        and kind in schedule.slots
        and (kind not in memory.last or memory.last[kind].started < moment)
    ]
    if schedule and not (
        journal.launcher.exists() and SCHEDULERS[schedule.scheduler](journal).holds(schedule.slots)
    ):
        problems.append(f"The entries in {schedule.scheduler} were changed or removed. Install them again.")
    return Status(
        installed=schedule is not None,
        scheduler=schedule.scheduler if schedule else None,
        runs=[
            NextRun(kind=kind, when=slot.text, next=timetable.shown(next(slot.times_after(now))))
            for kind, slot in (schedule.slots.items() if schedule else ())
        ],
        last=list(memory.last.values()),
        problems=problems,
        log=str(journal.log),
    )


def _launcher(root: Path, journal: Journal) -> bytes:
    """A script can hold any path, and a PATH of any length. A line of a crontab cannot."""
    settings = {
        "PATH": agent.search_path(),
        "TOOL_CONFIG": config.config_path().absolute(),
        "TOOL_STATE": config.state_folder().absolute(),
    }
    # -P keeps a folder named tool/ from being run in place of the program.
    command = shlex.join([sys.executable, "-P", "-m", "tool", "-C", str(root), "--format", "text"])
    lines = [
        "# Written by `tool schedule install`.",
        *(f"export {name}={shlex.quote(str(value))}" for name, value in settings.items()),
        f"exec >>{shlex.quote(str(journal.log))} 2>&1",
        "date",
        f'exec {command} "$@"',
    ]
    return os.fsencode("\n".join(lines) + "\n")
