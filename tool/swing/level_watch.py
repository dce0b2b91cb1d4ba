"""Which of the cards' levels are live, and whether each has been passed, and on which day.

A price is held against every close since its card. Any other condition is judged on each run since, and today.
Once passed, a level stays so until a card replaces it.
"""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from tool.book import runs
from tool.book.prices import Bar
from tool.core.doubts import Doubt
from tool.core.figures import rounded
from tool.core.text import capitalized
from tool.facts import catalog
from tool.facts.conditions import Condition, Figure
from tool.facts.model import Fact, FactOf, show
from tool.facts.triggers import why_unjudged
from tool.portfolio.companies import companies
from tool.portfolio.positions import Positions
from tool.portfolio.prices import NO_PRICE
from tool.swing import level_words as words
from tool.swing.card_levels import Kind, Level, StandingLevel, holds, standing_levels
from tool.swing.sleeve_account import oldest_price

State = Literal["passed", "unknown", "not_passed"]
_STATES = get_args(State)
_DAY = timedelta(1)
# A source may amend a close by less. More is a split or an adjustment that the card did not know of.
_AMENDED = Decimal("0.02")


class WatchedLevel(NamedTuple):
    """`price` and `last` are in today's shares, and `passed_at` in those of its day."""

    card: str
    kind: Kind | Literal["day"]
    # The condition or the day as on the card, so it outlasts a split and a rename.
    written: str
    state: State
    text: str
    symbol: str | None = None
    price: Decimal | None = None
    last: Decimal | None = None
    passed_on: date | None = None
    passed_at: Decimal | None = None
    doubt: str | None = None
    past_your_price: bool = False


class _Passing(NamedTuple):
    day: date
    figure: Decimal | None
    # What was seen, as a clause.
    seen: str


def held_stocks(positions: Positions) -> list[str]:
    return [symbol for symbol, each in positions.watched.items() if each.held and each.role == "stock"]


def watched_levels(
    positions: Positions, fact_of: FactOf, your_prices: Mapping[str, Decimal] | None = None
) -> list[WatchedLevel]:
    """Those that were passed come first, and stops before the rest. `fact_of` gives today's facts."""
    standing = standing_levels(positions.book, positions.day, held_stocks(positions))
    return _watched(standing, positions, fact_of, your_prices or {})


def left_standing(positions: Positions, fact_of: FactOf, card: str) -> list[WatchedLevel]:
    """The levels of earlier cards that stay live once this open one is final."""
    standing = standing_levels(positions.book, positions.day, held_stocks(positions), closing=card)
    return _watched([each for each in standing if each.card.name != card], positions, fact_of, {})


def _watched(
    standing: list[StandingLevel], positions: Positions, fact_of: FactOf, your_prices: Mapping[str, Decimal]
) -> list[WatchedLevel]:
    found: list[WatchedLevel] = []
    for each in standing:
        if isinstance(each.level, date):
            day = _day(each.card, each.level, positions.day)
            # Cards of one date that name the same day say it once.
            if all(day.text != other.text for other in found):
                found.append(day)
        elif not (watch := _Watch(positions, each, each.level, fact_of)).is_sold():
            found.append(watch.judged(your_prices.get(each.level.subject)))
    # A recheck that repeats a hook's condition is said once.
    entries = {(each.card, each.written) for each in found if each.kind == "entry"}
    found = [each for each in found if each.kind != "recheck" or (each.card, each.written) not in entries]
    return sorted(found, key=lambda each: (_STATES.index(each.state), each.kind != "stop", each.symbol or ""))


def _day(card: runs.Run, day: date, today: date) -> WatchedLevel:
    named = f"The card of {card.date} said to look again on {words.day_in_words(day)}"
    if day > today:
        return WatchedLevel(card.name, "day", str(day), "not_passed", f"{named}.")
    text = f"{named}, which {'is today' if day == today else 'has passed'}."
    return WatchedLevel(card.name, "day", str(day), "passed", text, passed_on=day)


class _Watch:
    def __init__(self, positions: Positions, standing: StandingLevel, level: Level, fact_of: FactOf) -> None:
        self._positions, self._prices, self._day = positions, positions.prices, positions.day
        self._standing, self._level, self._fact_of = standing, level, fact_of
        self._symbol, self._written = level.subject, standing.card.date
        self._oldest = oldest_price(positions.book.policy, self._day)

    def is_sold(self) -> bool:
        """Even if it was bought again. A card that advises the sale may still say when to come back."""
        standing, symbol = self._standing, self._level.about
        if symbol in catalog.SUBJECTS or (standing.was_to_be_sold and self._level.kind != "stop"):
            return False
        if standing.was_held and symbol not in self._positions.portfolio.positions:
            return True
        first = self._written if standing.was_held else self._written + _DAY
        return any(
            after.trade and after.date >= first and after.left < 1 <= before.left
            for before, after in pairwise(self._prices.changes(symbol).get(standing.account, ()))
        )

    def judged(self, your_price: Decimal | None) -> WatchedLevel:
        level = self._on(self._day)
        judge = self._in_closes if level.price else self._in_runs
        found = level.doubt or self._restated_since() or judge()
        close = self._prices.close(self._symbol) if level.price else None
        last = close.price if close and not close.flaw else None
        row = WatchedLevel(
            self._standing.card.name,
            level.kind,
            level.written,
            "not_passed",
            "",
            symbol=None if level.about in catalog.SUBJECTS else level.about,
            price=level.price.value if level.price else None,
            last=last,
        )
        source = f"the card of {self._written}"
        condition = words.in_words(level, self._fact_of)
        if isinstance(found, Doubt):
            text = f"The {level.kind} on {source} cannot be checked ({condition}): {found}."
            return row._replace(state="unknown", doubt=str(found), text=text)
        latest = f" Its last close is {show(last, close.currency)}." if close and last else ""
        if found:
            latest = latest if close and close.date > found.day else ""
            text = f"{capitalized(found.seen)}. {self._advice(source)}{latest}"
            return row._replace(state="passed", passed_on=found.day, passed_at=found.figure, text=text)
        is_past = bool(your_price and level.price and _is_past(level.test, Figure(your_price)))
        yours = " Your price is past it, but only a close counts." if is_past else ""
        text = f"{words.purpose(level)} if {condition}, says {source}.{latest}{yours}"
        return row._replace(text=text, past_your_price=is_past)

    def _advice(self, source: str) -> str:
        return {
            "stop": f"That stop is from {source}.",
            "recheck": f"{capitalized(source)} said to look again then.",
            "entry": f"That was {self._level.about}'s condition for the main sleeve on {source}.",
        }[self._level.kind]

    def _on(self, day: date) -> Level:
        """In the shares of that day."""
        test, entry = self._level.test, catalog.entry(self._level.test.fact)
        if not (isinstance(test.against, Figure) and entry.per_share):
            return self._level
        ratio_of = self._prices.price_ratio if entry.is_a_price else self._prices.split_ratio
        if (ratio := ratio_of(self._symbol, self._written, day)) == 1:
            return self._level
        restated = test.against._replace(value=rounded(test.against.value / ratio, 4))
        return self._level._replace(test=test._replace(against=restated))

    def _restated_since(self) -> Doubt | None:
        seen, test = self._standing.close, self._level.test
        is_in_shares = isinstance(test.against, Figure) and catalog.entry(test.fact).per_share
        if not (is_in_shares and seen and seen.value and seen.as_of) or seen.doubt:
            return None
        close = self._prices.close(self._symbol, seen.as_of, checked=False)
        if close is None:
            return None
        price = close.price / self._prices.split_ratio(self._symbol, close.date, self._written)
        if abs(price / seen.value - 1) <= _AMENDED:
            return None
        cause = f"the close of {self._symbol} that the card saw has since been restated, as by a split"
        return Doubt(cause, "write a new card")

    def _in_closes(self) -> _Passing | Doubt | None:
        prices, symbol, seen = self._prices, self._symbol, self._standing.close
        # The card's last close, unless that was an old one.
        start = max(self._written - _DAY, (seen and seen.as_of) or date.min)
        history, doubt = prices.filed(symbol), None
        for bar in map(Bar.from_row, history.between(start + _DAY, self._day)):
            level = self._on(bar.date)
            if _is_past(level.test, Figure(bar.close, history.currency)):
                if flaw := self._flaw(start, bar.date):
                    doubt = doubt or flaw
                    continue
                named = "the stop of " if level.kind == "stop" else ""
                return _Passing(
                    bar.date,
                    bar.close,
                    f"{symbol} closed at {show(bar.close, history.currency)} on {bar.date}, "
                    f"{words.SIDES[level.test.comparison]} {named}{words.threshold(level, self._fact_of)}",
                )
        close = prices.close(symbol)
        if close is None:
            return Doubt(NO_PRICE)
        if _is_past(self._level.test, Figure(close.price, close.currency)) is None:
            return Doubt(f"the price of {symbol} is in {close.currency}")
        stale = close.stale if (self._day - close.date).days > self._oldest else None
        return doubt or self._flaw(start, self._day) or stale

    def _flaw(self, start: date, day: date) -> Doubt | None:
        """A bad tick spoils its own day alone. An unexplained leap spoils every later one."""
        close = self._prices.close(self._symbol, day)
        lasting = (
            each.doubt for each in self._prices.doubted(self._symbol, start, day) if each.kind != "tick"
        )
        return (close.flaw if close else None) or next(lasting, None)

    def _in_runs(self) -> _Passing | Doubt | None:
        why = ""
        for day, fact_of in self._days():
            test = self._on(day).test
            ids = (*test.facts, *(f"{id.partition('/')[0]}/price_age" for id in test.facts))
            known: dict[str, Fact] = {id: fact for id in ids if (fact := fact_of(id))}
            why = why_unjudged(test, known, self._oldest)
            if not why and holds(test, fact_of):
                return _Passing(day, known[test.fact].value, f"on {day}, {words.as_found(test, fact_of)}")
        # The longer first, since `AMD/sma_20` is also the start of `AMD/sma_200`.
        for id in sorted(self._level.test.facts, key=len, reverse=True):
            why = why.replace(id, words.whose(id, self._fact_of(id)))
        return Doubt(why) if why else None

    def _days(self) -> Iterator[tuple[date, FactOf]]:
        book = self._positions.book
        for run in reversed(runs.run_folders(book)):
            if self._written < run.date < self._day:
                yield run.date, partial(companies(book, self._day).fact_in, run.name)
        yield self._day, self._fact_of


def _is_past(test: Condition, close: Figure) -> bool | None:
    return test.evaluate({test.fact: close})
