"""Joining fetched bars to stored ones, only when the two agree where they overlap."""

from decimal import Decimal

from tool.book.prices import Bar, PriceHistory
from tool.core.figures import money
from tool.sources.quotes import NoQuotes, Quotes

# A source may correct a close by a hair. A missed split or another company's prices differ by far more.
_TOLERANCE = Decimal("0.001")


class Mismatch(NoQuotes):
    """The source answered, but not with the prices that are stored."""


def merge(stored: PriceHistory, quotes: Quotes, *, sample: bool) -> PriceHistory:
    """Stored figures are never replaced; a fetched bar only fills their blanks."""
    if stored.rows and stored.currency != quotes.currency:
        raise Mismatch(
            f"the price file is in {stored.currency}, but the fetched prices are in {quotes.currency}"
        )
    rows = {row[:10]: row for row in stored.rows}
    overlaps = False
    for bar in quotes.bars:
        day = bar.date.isoformat()
        if day in rows:
            overlaps = True
            bar = _reconciled(Bar.from_row(rows[day]), bar, quotes.currency)
        rows[day] = bar.to_row()
    if stored.rows and not overlaps:
        raise Mismatch(
            "the fetched prices share no day with the price file, so they could not be checked against it"
        )
    return PriceHistory(sorted(rows.values()), quotes.currency, sample=sample)


def _reconciled(stored: Bar, fetched: Bar, currency: str) -> Bar:
    last_place = Decimal(1).scaleb(int(stored.close.as_tuple().exponent))
    rounding = min(last_place, stored.close / 100)
    if abs(stored.close - fetched.close) > max(rounding, stored.close * _TOLERANCE):
        raise Mismatch(
            f"the price file has a close of {money(stored.close, currency)} on {stored.date}, but the fetched one is "
            f"{money(fetched.close, currency)}, so nothing was added; if the file is wrong, delete that row or the file"
        )
    return Bar._make(theirs if ours is None else ours for ours, theirs in zip(stored, fetched, strict=True))
