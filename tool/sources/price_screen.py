"""Which bars of a symbol's replies can be believed."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from tool.book.price_checks import Flaw, flaws
from tool.book.prices import Bar
from tool.sources.price_merge import agree
from tool.sources.quotes import Quotes


class Screened(NamedTuple):
    quotes: Quotes
    # Days that failed a check, and those that did but that a second source or the investor vouches for.
    withheld: set[date]
    vouched: set[date]


class Screen:
    def __init__(self, confirmed: Iterable[date], *, accepts_all: bool = False) -> None:
        self.confirmed = set(confirmed)
        # Each with the name of its source.
        self.flaws: list[tuple[str, Flaw]] = []
        self._accepts_all = accepts_all
        self._doubted: dict[date, Bar] = {}

    def check(self, source: str, quotes: Quotes) -> Screened:
        bars = {bar.date: bar for bar in quotes.bars}
        withheld: set[date] = set()
        vouched: set[date] = set()
        unsure: set[date] = set()
        for flaw in flaws([*quotes.bars, *quotes.later]):
            days = [day for day in flaw.days if day in bars]
            # A lasting step is settled by its first day.
            deciding = days[:1] if flaw.kind == "leap" else days
            passed = {day for day in deciding if self._is_vouched_for(bars[day])}
            refused = [] if passed.issuperset(deciding) else [day for day in days if day not in passed]
            vouched |= passed
            withheld.update(refused)
            if flaw.kind != "tick":
                unsure.update(refused)
            # A source may send a day more than was asked for, which is no loss.
            if wanted := [day for day in refused if day >= quotes.asked_from]:
                self.flaws.append((source, flaw._replace(days=wanted)))
        self._doubted |= {day: bars[day] for day in withheld | vouched}
        # Nothing says which shares the dividends of those days are in.
        checked = [bar._replace(dividend=None) if bar.date in unsure else bar for bar in quotes.bars]
        return Screened(quotes._replace(bars=checked), withheld, vouched)

    def _is_vouched_for(self, bar: Bar) -> bool:
        """Two sources that agree on a close outweigh any check."""
        earlier = self._doubted.get(bar.date)
        return (
            self._accepts_all or bar.date in self.confirmed or (earlier is not None and agree(earlier, bar))
        )
