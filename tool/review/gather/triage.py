"""The daily triage: the levels of the cards, what moved, reports soon or falls due. Nothing is scored."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.policy import Policy
from tool.book.reader import Book
from tool.core import calendar
from tool.facts.model import Facts, value_of
from tool.facts.next_report import as_gathered
from tool.facts.triggers import fired
from tool.portfolio.positions import Positions
from tool.portfolio.watchlist import active_theses
from tool.review.gather.plan import SOON, last_close_by
from tool.scoring.review import Review
from tool.scoring.theses import hypothesis_states
from tool.swing.level_watch import WatchedLevel, watched_levels
from tool.theses.status import ThesisStatus


class Fired(NamedTuple):
    id: str
    text: str | None


class Move(NamedTuple):
    symbol: str
    return_1d: Decimal | None
    return_1w: Decimal | None
    weight: Decimal | None


class Reporting(NamedTuple):
    symbol: str
    date: date
    days: int
    estimated: bool


class Filed(NamedTuple):
    symbol: str
    date: date
    filing: str | None
    id: str


class Released(NamedTuple):
    symbol: str
    date: date
    opening: str | None
    outlook: str | None


class NearItsDate(NamedTuple):
    days: int
    id: str
    due: date
    claim: str
    result: str | None
    detail: str


class Triage(NamedTuple):
    triggers: list[Fired]
    moved: list[Move]
    reporting: list[Reporting]
    filed: list[Filed]
    released: list[Released]
    hypotheses: list[NearItsDate]
    levels: list[WatchedLevel]


def _size(facts: Facts, id: str) -> Decimal:
    return abs(value_of(facts, id) or Decimal(0))


def has_moved(symbol: str, facts: Facts, policy: Policy, day: date) -> bool:
    """An old price's last move is not today's."""
    spans = (("1d", policy.daily_move), ("1w", policy.large_move))
    return facts[f"{symbol}/close"].as_of == last_close_by(day) and any(
        _size(facts, f"{symbol}/return_{span}") >= size for span, size in spans
    )


def triage(review: Review, positions: Positions, status: ThesisStatus) -> Triage:
    facts, day, symbols = review.facts, review.manifest.date, review.watchlist.symbols
    moved = [
        Move(symbol, *(value_of(facts, f"{symbol}/{name}") for name in ("return_1d", "return_1w", "weight")))
        for symbol in symbols
        if has_moved(symbol, facts, review.policy, day)
    ]
    reporting = [
        Reporting(symbol, report.day, days, report.estimated)
        for symbol in symbols
        if (report := as_gathered(facts.get(f"{symbol}/next_earnings")))
        and (days := (report.day - day).days) <= SOON
    ]
    since = calendar.trading_day_before(calendar.trading_day_through(day))
    filed = [
        Filed(fact.subject, fact.as_of, fact.text, fact.id)
        for fact in facts.values()
        if "/filing_" in fact.id and fact.as_of and fact.as_of >= since
    ]
    released = [
        Released(symbol, on, *(each.text for each in parts))
        for symbol in symbols
        if (
            parts := [
                facts[id] for part in ("opening", "outlook") if (id := f"{symbol}/release_{part}") in facts
            ]
        )
        and (on := parts[0].as_of or parts[1].as_of)
        and on >= since
    ]
    return Triage(
        triggers=[Fired(fact.id, fact.text) for fact in fired(facts.values())],
        moved=sorted(moved, key=lambda each: -abs(each.return_1d or Decimal(0))),
        reporting=sorted(reporting, key=lambda each: each.date),
        filed=filed,
        released=released,
        hypotheses=sorted(_near_their_date(positions.book, status), key=lambda each: each.due),
        levels=watched_levels(positions, facts.get),
    )


def _near_their_date(book: Book, status: ThesisStatus) -> Iterator[NearItsDate]:
    """And those whose test is decided already."""
    for slug in active_theses(book):
        for each in hypothesis_states(book, status, slug):
            if (reading := each.reading) and (due := each.terms.due):
                days = (due - status.day).days
                if days <= SOON or reading.needs_ending:
                    yield NearItsDate(days, each.id, due, each.terms.claim, reading.result, reading.detail)
