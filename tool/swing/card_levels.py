"""The levels that a card sets, and which of all the cards' levels still stand.

A level that names another price of the same share, as in `AMD/close < AMD/support`, is fixed at the card's figure.
Support is the low of the last 20 days, so it would otherwise follow a falling price down.
"""

import re
from collections.abc import Collection, Iterator
from datetime import date
from typing import Literal, NamedTuple

from tool.book import runs
from tool.book.models.card import Card, SleeveAccount
from tool.book.models.fields import parse_date
from tool.book.reader import Book
from tool.core.doubts import Doubt
from tool.core.figures import cents
from tool.facts import catalog
from tool.facts.conditions import Condition, Figure, decisive_figures, parse_condition
from tool.facts.model import Fact, FactOf
from tool.facts.store import FactLines
from tool.facts.triggers import why_unsound
from tool.portfolio.companies import companies

# A stop is a recheck under the price of a name that is held or bought. An entry is a CONDITIONAL hook's condition.
Kind = Literal["stop", "recheck", "entry"]


class Level(NamedTuple):
    kind: Kind
    test: Condition
    # The fact whose figure of the card's day stands in `test`.
    fixed_from: Fact | None = None
    # Why that fact gave no figure.
    doubt: Doubt | None = None
    # The name whose hook it is the condition of.
    name: str = ""
    written: str = ""

    @property
    def about(self) -> str:
        return self.name or self.subject

    @property
    def subject(self) -> str:
        return self.test.fact.partition("/")[0]

    @property
    def price(self) -> Figure | None:
        """Set if it is a price for the close to pass."""
        against = self.test.against
        return against if self.test.fact.endswith("/close") and isinstance(against, Figure) else None


class StandingLevel(NamedTuple):
    """A level in today's tickers, or a day on which to look again."""

    card: runs.Run
    level: Level | date
    # The close of its subject, as the card saw it.
    close: Fact | None = None
    account: str = ""
    was_held: bool = False
    # The card itself advised a sale of it.
    was_to_be_sold: bool = False


def _is_meant_as_a_day(text: str) -> bool:
    return bool(re.fullmatch(r"[\d\s./-]+", text))


def why_no_recheck(text: str, written: date) -> str | None:
    if not _is_meant_as_a_day(text):
        return why_unsound(text)
    try:
        return None if parse_date(text) > written else f"{text} is not after the card's own day"
    except ValueError as error:
        return str(error)


def days_of(card: Card, written: date) -> list[date]:
    days = (each for each in card.recheck if _is_meant_as_a_day(each) and not why_no_recheck(each, written))
    return sorted(set(map(parse_date, days)))


def levels_of(card: Card, account: SleeveAccount, fact_of: FactOf) -> Iterator[Level]:
    """`fact_of` gives the card's own facts."""
    owned = {*account.shares, *(each.symbol for each in card.actions if each.side == "buy")}
    for text in dict.fromkeys(each for each in card.recheck if not why_unsound(each)):
        level = _fixed("recheck", text, fact_of)
        is_a_fall = level.test.fact.endswith(("/close", "/gain_pct")) and "<" in level.test.comparison
        yield level._replace(kind="stop") if is_a_fall and level.subject in owned else level
    for symbol in card.names:
        entry = entry_of(card, symbol, fact_of)
        if entry and not holds(entry.test, fact_of):
            yield entry


def entry_of(card: Card, symbol: str, fact_of: FactOf) -> Level | None:
    note = card.names[symbol]
    if note.hook != "CONDITIONAL" or why_unsound(note.condition):
        return None
    return _fixed("entry", note.condition, fact_of)._replace(name=symbol)


def holds(test: Condition, fact_of: FactOf) -> bool | None:
    return test.evaluate(decisive_figures(filter(None, map(fact_of, test.facts))))


def _fixed(kind: Kind, text: str, fact_of: FactOf) -> Level:
    level = Level(kind, parse_condition(text), written=" ".join(text.split()))
    close = f"{level.subject}/close"
    test = level.test.mirrored() if level.test.against == close else level.test
    other = test.against
    if test.fact != close or isinstance(other, Figure):
        return level
    if not (other.startswith(f"{level.subject}/") and catalog.entry(other).per_share):
        return level
    fact = fact_of(other)
    if fact is None or fact.value is None or fact.doubt:
        return level._replace(
            test=test, doubt=Doubt("the card had no firm figure for it", "write a new card")
        )
    # To the cent, so that the price that the reader sees is the one that is watched.
    price = cents(fact.value) if fact.value >= 1 else fact.value
    return level._replace(test=test._replace(against=Figure(price, fact.unit)), fixed_from=fact)


def standing_levels(book: Book, day: date, held: Collection[str], closing: str = "") -> list[StandingLevel]:
    """Of the final cards through `day`, those that no later one has replaced. `held` are the stocks.

    A card replaces the rechecks of each subject that it gives one for, and the entry of each of its names. A full
    card also replaces the rechecks of all its names, and those of the market. So a quick look disarms no stop.
    The open card named by `closing` counts as final.
    """
    known = companies(book, day)
    followed = {*known.tracklist, *held}
    found: list[StandingLevel] = []
    rechecked: set[str] = set()
    hooked: set[str] = set()
    newest, has_full = date.min, False
    for run in runs.run_folders(book):
        if run.kind != "card" or run.date > day or not (run.status == "final" or run.name == closing):
            continue
        card = book.document(run.path(runs.CARD), Card).value
        if card is None:
            continue
        names = {known.named(each, run.date) or "" for each in card.names}
        own = list(_in_todays_tickers(run, card, day))
        for each, level in own:
            if level.kind == "entry":
                stands = level.about in followed - hooked
            else:
                is_a_name = level.about in names or level.about in followed or each.was_held
                stands = level.about not in rechecked and (
                    level.about in followed if is_a_name else not has_full
                )
            if stands:
                found.append(each)
        if not has_full:
            found += (StandingLevel(run, each) for each in days_of(card, run.date) if each > newest)
        newest, hooked = max(newest, run.date), hooked | names
        rechecked |= {level.about for _, level in own if level.kind != "entry"}
        if card.depth == "full":
            has_full, rechecked = True, rechecked | names
        if has_full and followed <= rechecked & hooked:
            break
    return found


def facts_read(book: Book, day: date, held: Collection[str]) -> list[str]:
    """The ids that the standing levels need."""
    levels = (each.level for each in standing_levels(book, day, held))
    return [id for each in levels if isinstance(each, Level) for id in each.test.facts]


def _in_todays_tickers(run: runs.Run, card: Card, day: date) -> Iterator[tuple[StandingLevel, Level]]:
    """Without those of a company that has lost its ticker to another."""
    if not (card.recheck or any(note.condition for note in card.names.values())):
        return
    account = run.book.document(run.path(runs.SLEEVE_ACCOUNT), SleeveAccount).value
    if account is None:
        return
    known, facts = companies(run.book, day), FactLines(run)

    def today(id: str) -> str:
        subject, slash, name = id.partition("/")
        return f"{known.named(subject, run.date) or ''}{slash}{name}"

    for level in levels_of(card, account, facts.get):
        fact, comparison, against = level.test
        test = Condition(today(fact), comparison, today(against) if isinstance(against, str) else against)
        if any(id.startswith("/") for id in test.facts):
            continue
        renamed = level._replace(test=test, name=level.name and today(level.name))
        is_sold = any(each.side == "sell" and each.symbol == level.about for each in card.actions)
        close = facts.get(f"{level.subject}/close")
        yield (
            StandingLevel(run, renamed, close, account.name, level.about in account.shares, is_sold),
            renamed,
        )
