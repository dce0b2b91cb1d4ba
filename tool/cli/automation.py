"""`review run` and `schedule`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tool.cli.call import Call, Parsed
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal, progress_bar
from tool.core import actions
from tool.core.actions import NextAction
from tool.core.errors import ToolError

if TYPE_CHECKING:
    from tool.automation.journal import RunRecord
    from tool.automation.schedule import Status
    from tool.automation.timetable import Slot
    from tool.review.gather.plan import Depth

_STATUS = NextAction(("schedule", "status"), "See the next runs, and how the last ones went")
_INSTALL = NextAction(("schedule", "install"), "Schedule the weekly and daily runs")
_RESULTS = {
    "final": "{run} is scored, sealed and committed.",
    "unscored": "{run} was gathered, but is not final.",
    "triaged": "{run} is gathered and committed.",
    "running": "It is still at work.",
    "failed": "It failed.",
}


def _root(call: Call) -> Path:
    """A scheduled book that has moved is still known by its old path, to tell of that and to be removed."""
    from tool.automation.journal import Journal

    return call.resolve() if Journal(call.resolve()).launcher.exists() else call.root


def _show_outcome(terminal: Terminal, outcome: "RunRecord") -> None:
    colour = "red" if not outcome.ok else "yellow" if outcome.reason else "green"
    terminal.line(_RESULTS[outcome.result].format(run=outcome.run), colour)
    for line in outcome.reason.splitlines():
        terminal.line(line, colour)
    terminal.warnings([*outcome.alerts, *outcome.notices])
    terminal.line(f"Telegram: {outcome.telegram}.")


@click.command("run")
@click.option(
    "--depth",
    type=click.Choice(["light", "full"]),
    default="full",
    help="light is the daily triage, which needs no agent. Default: full.",
)
@click.option("--offline", is_flag=True, help="Use stored prices and the cache, and send nothing.")
@click.option("--wait", is_flag=True, help="If another run is at work, wait for it instead of refusing.")
@presented
def run_unattended(call: Call, depth: "Depth", offline: bool, wait: bool) -> Result:
    """Sync, gather, have your agent score, validate, finalize and notify, with nobody there.

    A full run abandons an open review, keeping its files, but spares one with your work in it for a week. With
    no agent, or one that fails, the new review stays open and its report says why.

    \b
    Example:
      tool review run
    """
    from tool.automation.unattended import Unattended
    from tool.cli.gather_views import show_troubles, troubles_of
    from tool.setup.context import system_prompt

    unattended = Unattended(_root(call), depth, offline=offline)
    with progress_bar("Reviewing") as progress:
        gathered = unattended.run(system_prompt, progress, wait=wait)
    outcome = unattended.outcome

    def view(terminal: Terminal, _: object) -> None:
        # Fired triggers are among the alerts.
        show_troubles(terminal, gathered._replace(emergencies=[]))
        _show_outcome(terminal, outcome)

    steps = [NextAction(("report", str(outcome.run)), "Read the report")]
    return Result(
        outcome.model_dump(mode="json") | {"gathered": troubles_of(gathered)},
        view,
        steps + ([actions.STATUS] if outcome.result == "unscored" else []),
        exit_code=0 if outcome.ok else 1,
    )


@click.group()
def schedule() -> None:
    """Weekly and daily runs by the system's own scheduler."""


def _weekly(text: str) -> "Slot":
    from tool.automation.timetable import parse_weekly

    return parse_weekly(text)


def _daily(text: str) -> "Slot | None":
    from tool.automation.timetable import parse_daily

    return parse_daily(text)


def _show_times(terminal: Terminal, found: "Status") -> None:
    terminal.line(f"Scheduled with {found.scheduler}, on this machine's clock.", "green")
    terminal.table(found.runs, Column("Run", "kind"), Column("When", "when"), Column("Next", "next"))


@schedule.command()
@click.option(
    "--weekly",
    type=Parsed("'day hh:mm'", _weekly),
    default="sun 18:00",
    help="Local time of the weekly review. Default: 'sun 18:00'.",
)
@click.option(
    "--daily",
    type=Parsed("hh:mm|off", _daily),
    default="close",
    help="Local time of the triage, on New York's weekdays. Default: after its close.",
)
@click.option(
    "--scheduler", type=click.Choice(["cron", "launchd"]), help="Default: launchd on macOS, else cron."
)
@presented
def install(call: Call, weekly: "Slot", daily: "Slot | None", scheduler: str | None) -> Result:
    """Schedule `tool review run` for this book, or change its times. Other entries are left alone.

    A scheduled run reads your config file, but not your shell's environment.

    \b
    Example:
      tool schedule install --weekly 'sun 19:30'
    """
    from tool.automation import schedule as scheduling

    cautions = scheduling.install(
        call.book, {"weekly": weekly} | ({"daily": daily} if daily else {}), scheduler
    )
    found = scheduling.status(call.root)

    def view(terminal: Terminal, _: object) -> None:
        _show_times(terminal, found)
        terminal.warnings(cautions)

    return Result(found.model_dump(mode="json") | {"warnings": cautions}, view, [_STATUS])


@schedule.command()
@presented
def status(call: Call) -> Result:
    """Show the next runs, how the last ones went, and any that were missed. Exits 1 if one needs you.

    \b
    Example:
      tool schedule status
    """
    from tool.automation import schedule as scheduling
    from tool.automation.timetable import shown

    found = scheduling.status(_root(call))

    def view(terminal: Terminal, _: object) -> None:
        if found.installed:
            _show_times(terminal, found)
            terminal.line(f"Log: {found.log}")
        else:
            terminal.line("Nothing is scheduled for this book.")
        for outcome in found.last:
            terminal.line(f"\nLast {outcome.kind} run, {shown(outcome.started)}", bold=True)
            _show_outcome(terminal, outcome)
        for problem in found.problems:
            terminal.line(f"\n{problem}", "red")

    has_failed = any(not each.ok and each.result != "running" for each in found.last)
    try:
        scheduling.refuse_if_unfit(call.book)
        steps = [] if found.installed else [_INSTALL]
    except ToolError:
        steps = []
    return Result(
        found.model_dump(mode="json"), view, steps, exit_code=1 if has_failed or found.problems else 0
    )


@schedule.command()
@presented
def remove(call: Call) -> Result:
    """Take this book's runs out of the scheduler. For a book that has moved, give its old path to -C.

    \b
    Example:
      tool schedule remove
    """
    from tool.automation import schedule as scheduling

    removed = scheduling.remove(_root(call))
    said = "This book's scheduled runs are removed." if removed else "Nothing was scheduled for this book."
    return Result({"removed": removed}, lambda terminal, _: terminal.line(said))
