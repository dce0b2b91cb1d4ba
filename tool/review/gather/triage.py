"""The daily triage: what moved, what reports soon, and which hypotheses are near their date. Nothing is scored."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from tool.book.models.policy import Policy
from tool.book.reader import Book
from tool.core import calendar
from tool.facts.model import Facts, value_of
from tool.facts.next_report import as_gathered
from tool.facts.triggers import fired
from tool.portfolio.watchlist import active_theses
from tool.review.gather.plan import SOON, last_close_by
from tool.scoring.review import Review
from tool.scoring.theses import hypothesis_rows
from tool.theses.status import ThesisStatus

Row = dict[str, Any]


def _size(facts: Facts, id: str) -> Decimal:
    return abs(value_of(facts, id) or Decimal(0))


def has_moved(symbol: str, facts: Facts, policy: Policy, day: date) -> bool:
    """An old price's last move is not today's."""
    spans = (("1d", policy.daily_move), ("1w", policy.large_move))
    return facts[f"{symbol}/close"].as_of == last_close_by(day) and any(
        _size(facts, f"{symbol}/return_{span}") >= size for span, size in spans
    )


def triage(review: Review, book: Book, standings: ThesisStatus) -> dict[str, list[Row]]:
    facts, day, symbols = review.facts, review.manifest.date, review.watchlist.symbols
    moved = [
        {
            "symbol": symbol,
            **{name: value_of(facts, f"{symbol}/{name}") for name in ("return_1d", "return_1w", "weight")},
        }
        for symbol in symbols
        if has_moved(symbol, facts, review.policy, day)
    ]
    reporting = [
        {"symbol": symbol, "date": report.day, "days": days, "estimated": report.estimated}
        for symbol in symbols
        if (report := as_gathered(facts.get(f"{symbol}/next_earnings")))
        and (days := (report.day - day).days) <= SOON
    ]
    since = calendar.trading_day_before(calendar.trading_day_through(day))
    filed = [
        {"symbol": fact.subject, "date": fact.as_of, "filing": fact.text, "id": fact.id}
        for fact in facts.values()
        if "/filing_" in fact.id and fact.as_of and fact.as_of >= since
    ]
    return {
        "triggers": [{"id": fact.id, "text": fact.text} for fact in fired(facts.values())],
        "moved": sorted(moved, key=lambda row: -_size(facts, f"{row['symbol']}/return_1d")),
        "reporting": sorted(reporting, key=lambda row: str(row["date"])),
        "filed": filed,
        "hypotheses": sorted(_near_their_date(book, standings), key=lambda row: row["due"]),
    }


def _near_their_date(book: Book, standings: ThesisStatus) -> Iterator[Row]:
    """And those whose test is decided already."""
    for slug in active_theses(book):
        for row in hypothesis_rows(book, standings, slug):
            days = (row["due"] - standings.day).days if row["due"] else None
            if row["status"] == "active" and days is not None and (days <= SOON or row["needs_ending"]):
                yield {"days": days, **{key: row[key] for key in ("id", "due", "claim", "result", "detail")}}
