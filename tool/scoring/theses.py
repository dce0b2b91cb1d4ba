"""A thesis with its hypotheses, as its packet and `thesis status` show it."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from tool.book.reader import Book
from tool.portfolio.watchlist import hypotheses_as_of
from tool.theses.observations import Observation
from tool.theses.status import ThesisStatus

Row = dict[str, Any]
# How long an ended hypothesis stays in view.
RECENT = timedelta(weeks=4)


def hypothesis_rows(
    book: Book, standings: ThesisStatus, slug: str, observations: Iterable[Observation] = ()
) -> list[Row]:
    """The active ones by their dates, then the ended ones, newest first."""
    evidence: dict[str, list[Row]] = {}
    for each in observations:
        if each.evidence:
            note = {"run": each.run, "bearing": each.evidence[1], "text": each.text.partition("|")[2].strip()}
            evidence.setdefault(each.evidence[0], []).append(note)
    active, ended = [], []
    for name, hypothesis in hypotheses_as_of(book, slug, standings.day).items():
        row: Row = {"id": f"{slug}/{name}", "name": name, "bear": hypothesis.is_bear, **dict(hypothesis)}
        row["evidence"] = evidence.get(f"{slug}/{name}", [])
        if hypothesis.status == "active":
            active.append(row | standings.reading(hypothesis)._asdict())
        else:
            ended.append(row | {"counts_as": standings.ended_as(hypothesis)})
    active.sort(key=lambda row: str(row["due"]))
    return active + sorted(ended, key=lambda row: str(row["resolved"]), reverse=True)


def in_view(rows: list[Row], standings: ThesisStatus) -> list[Row]:
    return [
        row
        for row in rows
        if row["status"] == "active" or (row["resolved"] or standings.day) >= standings.day - RECENT
    ]


def to_end(book: Book, standings: ThesisStatus, slugs: Iterable[str]) -> list[Row]:
    """The active hypotheses whose test is decided, or that are due with no test to wait for."""
    readings = (
        (f"{slug}/{name}", each, standings.reading(each))
        for slug in slugs
        for name, each in hypotheses_as_of(book, slug, standings.day).items()
        if each.status == "active"
    )
    return [
        {
            "id": id,
            "thesis": id.partition("/")[0],
            "claim": each.claim,
            "due": each.due,
            "result": reading.result,
            "detail": reading.detail,
        }
        for id, each, reading in readings
        if reading.needs_ending
    ]
