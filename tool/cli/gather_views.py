"""How a gather looks on a terminal, be it of a review, a triage or a card."""

from datetime import date
from typing import TYPE_CHECKING, TypedDict

from tool.book import runs
from tool.cli.columns import SYMBOL, share
from tool.cli.terminal import Column, Terminal
from tool.core.names import counted

if TYPE_CHECKING:
    from tool.review.gather.gather import Gathered
    from tool.review.gather.triage import Triage
    from tool.swing.level_watch import WatchedLevel

Fetch = TypedDict("Fetch", {"symbol": str, "from": date})


class DryRun(TypedDict):
    run: str
    path: str
    dry_run: bool
    fetch: list[Fetch]
    abandoned: list[str]


def show_dry_run(terminal: Terminal, plan: DryRun) -> None:
    terminal.line(
        f"Would write {plan['path']}, fetching prices for {counted(terminal.meta['total'], 'symbol')}."
    )
    terminal.table(plan["fetch"], SYMBOL, Column("From", "from"))
    for name in plan["abandoned"]:
        terminal.line(f"Would abandon {name}, which has no scores.")


def troubles_of(gathered: "Gathered") -> dict[str, object]:
    """For JSON."""
    return {
        "emergencies": [each._asdict() for each in gathered.emergencies],
        "notices": [each.shown for each in gathered.notices],
        "gaps": [each.shown for each in gathered.gaps],
    }


def show_troubles(terminal: Terminal, gathered: "Gathered") -> None:
    for each in gathered.emergencies:
        terminal.paragraph(f"EMERGENCY: {each.id} {each.text}", colour="red")
    for notice in gathered.notices:
        terminal.line(f"{notice.subject}: {notice.text}.", "yellow")
    for gap in gathered.gaps:
        remedy = f" Remedy: {gap.remedy}." if gap.remedy else ""
        terminal.paragraph(f"Gap in {gap.subject}: {gap.text}.{remedy}", colour="yellow")


def show_gathered(terminal: Terminal, gathered: "Gathered", path: str) -> None:
    for name in gathered.abandoned:
        terminal.line(f"Abandoned {name}, which had no scores. Its files are kept.")
    counts = f"{counted(gathered.symbols, 'symbol')}, {counted(gathered.facts, 'fact')}"
    terminal.line(f"Gathered and committed {gathered.run}: {counts}.", "green")
    show_troubles(terminal, gathered)
    if gathered.triage:
        _show_triage(terminal, gathered.triage)
    elif not gathered.symbols:
        terminal.line("Nothing is held or in a thesis yet, so there is nothing to score.")
    else:
        terminal.line(f"Start with {path}/{runs.OVERVIEW}, then fill in the files in {runs.SCORES}/.")


def show_levels(terminal: Terminal, levels: list["WatchedLevel"]) -> None:
    for each in levels:
        is_past = each.state == "passed" or each.past_your_price
        colour = "red" if is_past and each.kind == "stop" else "yellow"
        terminal.paragraph(each.text, colour=colour if is_past or each.doubt else None)


def _show_triage(terminal: Terminal, triage: "Triage") -> None:
    levels = [each for each in triage.levels if each.state != "not_passed"]
    show_levels(terminal, levels)
    moves = (("1 day", "return_1d"), ("1 week", "return_1w"), ("Weight", "weight"))
    tables = {
        "triggers": (Column("Trigger", "id"), Column("State", "text")),
        "moved": (
            Column("Moved", "symbol"),
            *(share(title, key, "") for title, key in moves),
        ),
        "reporting": (
            Column("Reports soon", "symbol"),
            Column("On", lambda row: f"{row.date} (estimated)" if row.estimated else row.date),
        ),
        "released": (Column("Results out", "symbol"), Column("On", "date")),
        "filed": (Column("Just filed", "symbol"), Column("On", "date"), Column("Filing", "filing")),
        "hypotheses": (
            Column("Hypothesis", "id"),
            Column("Due", "due"),
            Column("Test", "result"),
            Column("Claim", "claim"),
        ),
    }
    for key, columns in tables.items():
        if rows := getattr(triage, key):
            terminal.line()
            terminal.table(rows, *columns)
    if not any(triage._replace(levels=levels)):
        terminal.line("In what was fetched, nothing moved much, reports soon or falls due.")
