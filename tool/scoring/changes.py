"""What has happened to a symbol since it was last scored that calls for fresh judgement."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import lru_cache

from tool.book.models.policy import Policy
from tool.book.models.run import Change
from tool.book.prices import split_ratio
from tool.book.reader import Book
from tool.book.runs import Run
from tool.core.figures import percent
from tool.facts import catalog
from tool.facts.model import Fact, Facts
from tool.facts.next_report import NextReport, as_gathered
from tool.facts.store import FactLines
from tool.facts.triggers import fired, holds, kind_of
from tool.lint.carrying import resolved_since

_REPORTED = ("revenue_q", "eps_actual")


@lru_cache(maxsize=16)
def facts_then(book: Book, run: str) -> FactLines:
    return FactLines(Run(book, run))


def other_value_then(book: Book, run: str, now: Fact, splits: dict[date, Decimal]) -> Fact | None:
    """The fact in an earlier run, if it differed. Across a split, figures per share cannot be compared."""
    before = facts_then(book, run).get(now.id)
    if before is None or None in (before.value, now.value) or before.shown == now.shown:
        return None
    is_split = catalog.is_per_share(now.id) and any(on > (before.as_of or on) for on in splits)
    return None if is_split else before


def material_changes(
    book: Book, symbol: str, since: Run, facts: Facts, day: date, theses: list[str], policy: Policy
) -> list[Change]:
    own = [fact for fact in facts.values() if fact.id.startswith(f"{symbol}/")]
    splits = book.prices(symbol).splits
    return [
        *changed_facts(symbol, since, own, splits, day, policy),
        *resolved_since(book, theses, since.name, day),
    ]


def changed_facts(
    symbol: str, since: Run, own: list[Fact], splits: dict[date, Decimal], day: date, policy: Policy
) -> Iterator[Change]:
    then, now = facts_then(since.book, since.name), {fact.id.partition("/")[2]: fact for fact in own}

    def is_new(fact: Fact) -> bool:
        """On the day of the earlier run itself, only what that run lacked."""
        before = then.get(fact.id)
        known = fact.known or (
            day if before and before.value is not None and before.label != fact.label else date.min
        )
        return (
            not fact.missing
            and known >= since.date
            and not (before and before[1:6] == fact[1:6] and known == since.date)
        )

    expected = as_gathered(then.get(f"{symbol}/next_earnings"))
    reported = [now[name].known for name in _REPORTED if name in now and is_new(now[name])]
    if reported:
        yield Change(
            kind="earnings", text=f"it reported on {reported[-1]}" if reported[-1] else "it has reported"
        )
    elif expected and expected.day < day and not _is_put_off(expected, now, day):
        verb = "estimated to report about" if expected.estimated else "to report on"
        yield Change(kind="earnings", text=f"it was {verb} {expected.day}")
    filings = [fact for name, fact in now.items() if name.startswith("filing_") and is_new(fact)]
    if filings:
        yield Change(
            kind="filing",
            text="it filed " + ", ".join(sorted({(each.text or "").partition(":")[0] for each in filings})),
        )
    for fact in fired(own):
        if not ((before := then.get(fact.id)) and holds(before)):
            yield Change(kind="trigger", text=f"its {kind_of(fact.id)} trigger fired")
    move = move_since(then.get(f"{symbol}/close"), now.get("close"), splits)
    if move is None:
        lack = "its earlier price" if "close" in now and now["close"].value else "a price"
        yield Change(kind="move", text=f"{lack} is lacking, so a large move cannot be ruled out")
    elif abs(move) >= policy.large_move:
        yield Change(kind="move", text=f"it {'rose' if move > 0 else 'fell'} {percent(abs(move))}")


def move_since(before: Fact | None, now: Fact | None, splits: dict[date, Decimal]) -> Decimal | None:
    if not (before and before.value and before.as_of and now and now.value and now.as_of):
        return None
    ratio = split_ratio(splits, before.as_of, now.as_of)
    return now.value * ratio / before.value - 1


def _is_put_off(expected: NextReport, now: dict[str, Fact], day: date) -> bool:
    """The next quarter's report cannot be this near. An estimate does not overrule a date that was announced."""
    coming = as_gathered(now.get("next_earnings"))
    return (
        coming is not None and (coming.day - day).days < 30 and (expected.estimated or not coming.estimated)
    )
