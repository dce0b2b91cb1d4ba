"""Reading runs back: the list of them, and what one decided."""

from collections import Counter
from datetime import date
from typing import Any, TypedDict

from tool.book import runs
from tool.book.models.decision import Decision, Decisions
from tool.book.reader import Book
from tool.core.errors import WrongCall
from tool.core.names import parse_slug, parse_symbol
from tool.portfolio.watchlist import require_thesis
from tool.scoring.memory import citable_name
from tool.scoring.review import Review
from tool.scoring.wording import KEYS, by_urgency, decision_note, marks
from tool.theses.observations import observations_on, read_observations, read_prose


class Noted(TypedDict):
    run: str
    date: str
    prefix: str | None
    text: str


class RunRow(TypedDict):
    run: str
    date: date
    status: str
    marks: list[str]


class ListedRun(RunRow):
    # How many symbols got each.
    actions: dict[str, int]


class FullRun(RunRow):
    # Each list holds its model's fields, for output.
    decisions: list[dict[str, Any]]
    observations: list[dict[str, Any]]
    summary: str
    notices: list[dict[str, Any]]
    gaps: list[dict[str, Any]]


def decisions_of(run: runs.Run) -> list[Decision]:
    """What was recorded for a final run; for an open one, what its scores give so far."""
    if not run.is_weekly:
        return []
    if run.status == "final":
        return run.book.load(run.path(runs.DECISIONS), Decisions).decisions
    return Review.of(run).decisions.decisions if run.status == "open" else []


def decision_row(decision: Decision) -> dict[str, Any]:
    shown = {"symbol", "action", "composite", "held", "theses", "held_back", "causes", "flips"}
    shown |= {"carried_from", "thesis", "health", "time_pressure", "raised_by", "unraised"}
    return {**decision.model_dump(include=shown), "note": decision_note(decision, KEYS) or None}


def looked_up(book: Book, subject: str, prefix: str | None) -> list[Noted]:
    """A thesis that has since been deleted or renamed is still found under its old name."""
    try:
        name = (
            parse_slug(subject)
            if subject in book.thesis_documents or not subject.isupper()
            else parse_symbol(subject)
        )
    except ValueError as error:
        raise WrongCall("usage", f"{error}.") from None
    found = list(observations_on(book, name))
    if not found and not name.isupper():
        require_thesis(book, name)
    wanted = (prefix or "").upper().rstrip(": ").replace("-", "_")
    return [
        {
            "run": each.run,
            "date": each.run[:10],
            "prefix": each.prefix,
            "text": each.dated(citable_name(each.run)).text,
        }
        for each in found
        if wanted in ("", each.prefix)
    ]


def _run_row(run: runs.Run) -> RunRow:
    return RunRow(run=run.name, date=run.manifest.date, status=run.manifest.status, marks=marks(run.manifest))


def run_row(run: runs.Run) -> ListedRun:
    decisions = by_urgency(decisions_of(run)) if run.status == "final" else []
    return {**_run_row(run), "actions": Counter(each.action for each in decisions)}


def run_in_full(run: runs.Run) -> FullRun:
    sheets = {symbol: document.value for symbol, document in run.score_documents.items()}
    decisions = []
    for decision in by_urgency(decisions_of(run)):
        sheet = sheets.get(decision.symbol)
        written = sheet.model_dump(exclude={"carried_from"}) if sheet else {"scorer": "", "scores": {}}
        decisions.append({**decision_row(decision), **written})
    return {
        **_run_row(run),
        "decisions": decisions,
        "observations": [each._asdict() for each in read_observations(run)],
        "summary": read_prose(run, run.path(runs.SUMMARY)),
        "notices": [notice.shown for notice in run.watchlist.notices],
        "gaps": [gap.shown for gap in run.watchlist.gaps],
    }
