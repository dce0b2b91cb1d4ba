"""Joining fetched bars to stored ones, only when the two agree where they overlap."""

from collections.abc import Collection, Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tool.book.prices import Bar, PriceHistory
from tool.core.figures import money
from tool.sources.quotes import NoQuotes, Quotes

OVERLAP_ROWS = 5
# A source may correct a close by a hair. A missed split or another company's prices differ by far more.
_TOLERANCE = Decimal("0.001")


class Mismatch(NoQuotes):
    """The source answered, but not with the prices that are stored."""


class Difference(NamedTuple):
    stored: Bar
    fetched: Bar

    def words(self, currency: str) -> str:
        ours, theirs = (money(bar.close, currency) for bar in self)
        return f"the price file has a close of {ours} on {self.stored.date}, but the fetched one is {theirs}"


def agree(stored: Bar, fetched: Bar) -> bool:
    last_place = Decimal(1).scaleb(int(stored.close.as_tuple().exponent))
    rounding = min(last_place, stored.close / 100)
    return abs(stored.close - fetched.close) <= max(rounding, stored.close * _TOLERANCE)


class Overlap:
    """A price file beside a reply, of which the `withheld` days are not to be believed."""

    def __init__(self, stored: PriceHistory, quotes: Quotes, withheld: Collection[date]) -> None:
        if stored.rows and stored.currency != quotes.currency:
            raise Mismatch(
                f"the price file is in {stored.currency}, but the fetched prices are in {quotes.currency}"
            )
        self._stored, self._currency, self._withheld = stored, quotes.currency, withheld
        first = min(quotes.bars[0].date, quotes.asked_from - timedelta(1))
        self._ours = {bar.date: bar for bar in map(Bar.from_row, stored.between(first, quotes.bars[-1].date))}
        self._theirs = {bar.date: bar for bar in quotes.bars}
        shared = [day for day in self._ours if day in self._theirs]
        if stored.rows and not shared:
            raise Mismatch(
                "the fetched prices share no day with the price file, so they could not be checked against it"
            )
        self.compared = [day for day in shared if day not in withheld]
        self.differences = [
            Difference(self._ours[day], self._theirs[day])
            for day in self.compared
            if not agree(self._ours[day], self._theirs[day])
        ]

    @property
    def mostly_agrees(self) -> bool:
        """On the latest days compared, which is where new rows join."""
        latest = self.compared[-OVERLAP_ROWS:]
        return 2 * sum(each.stored.date in latest for each in self.differences) <= len(latest)

    def joined(
        self, replacing: Collection[date], restating: Collection[date] = (), *, sample: bool
    ) -> PriceHistory:
        """Stored figures stay, and a fetched bar that agrees fills their blanks.

        On the days in `replacing` the fetched figures win. On those in `restating`, so does the lack of an event.
        """
        bars = dict(self._ours)
        for day, fetched in self._theirs.items():
            stored = bars.get(day)
            if day in self._withheld:
                continue
            if stored is None:
                bars[day] = fetched
            elif agree(stored, fetched):
                bars[day] = _filled(fetched, stored) if day in replacing else _filled(stored, fetched)
            elif day in replacing:
                bars[day] = fetched
        dividends: dict[date, Decimal] = {}
        splits: dict[date, Decimal] = {}
        for ours, theirs in self._stretches():
            last = max(bar.date for bar in ours + theirs)
            is_better = len(theirs) > len(ours) or last in replacing
            for events, kind, other in ((dividends, "dividend", "split"), (splits, "split", "dividend")):
                stored_events, fetched_events = _of_kind(ours, kind), _of_kind(theirs, kind)
                # One source lists a spin-off as a split, and another as a dividend.
                is_listed_otherwise = _of_kind(ours, other) and not _of_kind(theirs, other)
                is_taken = fetched_events and not is_listed_otherwise and (is_better or not stored_events)
                events |= fetched_events if last in restating or is_taken else stored_events
        rows = {row[:10]: row for row in self._stored.rows}
        rows |= {bar.date.isoformat(): bar.to_row() for bar in with_events(bars, dividends, splits)}
        return PriceHistory(sorted(rows.values()), self._currency, sample=sample)

    def _stretches(self) -> Iterator[tuple[list[Bar], list[Bar]]]:
        """The stored and the fetched bars up to each day that both have.

        A side that lacks an event's day has the event on its next, so a stretch takes its events from one side only.
        """
        ours: list[Bar] = []
        theirs: list[Bar] = []
        for day in sorted(self._ours | self._theirs):
            for bars, side in ((ours, self._ours), (theirs, self._theirs)):
                if day in side:
                    bars.append(side[day])
            if day in self._ours and day in self._theirs:
                yield ours, theirs
                ours, theirs = [], []
        if ours or theirs:
            yield ours, theirs


def with_events(
    bars: Mapping[date, Bar], dividends: Mapping[date, Decimal], splits: Mapping[date, Decimal]
) -> Iterator[Bar]:
    """An event on a day that has no bar goes to the next bar, so that no split is lost."""
    dividend = split = None
    for day in sorted({*bars, *dividends, *splits}):
        if day in dividends:
            dividend = (dividend or 0) + dividends[day]
        if day in splits:
            split = (split or 1) * splits[day]
        if day in bars:
            yield bars[day]._replace(dividend=dividend, split=split)
            dividend = split = None


def _of_kind(bars: list[Bar], kind: str) -> dict[date, Decimal]:
    return {bar.date: figure for bar in bars if (figure := getattr(bar, kind)) is not None}


def _filled(bar: Bar, other: Bar) -> Bar:
    return Bar._make(theirs if ours is None else ours for ours, theirs in zip(bar, other, strict=True))
