"""What has happened to a symbol since it was last scored that calls for fresh judgement."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import partial

from tool.book.models.policy import Policy
from tool.book.models.run import Change
from tool.book.runs import Run
from tool.core.figures import percent
from tool.facts import catalog
from tool.facts.model import Fact, Facts
from tool.facts.next_report import NextReport, as_gathered
from tool.facts.triggers import fired, holds, kind_of
from tool.lint.carrying import resolved_since
from tool.portfolio.companies import companies
from tool.portfolio.prices import Prices
from tool.theses.evaluate import doubt_of_move

_REPORTED = ("revenue_q", "release_opening", "eps_actual")


def other_value_then(prices: Prices, run: str, now: Fact) -> Fact | None:
    """The fact in an earlier run, if it differed. Across a split, figures per share cannot be compared."""
    before = companies(prices.book, prices.day).fact_in(run, now.id)
    if before is None or None in (before.value, now.value) or before.shown == now.shown:
        return None
    splits = prices.history(now.subject).splits if catalog.entry(now.id).per_share else {}
    return None if any(on > (before.as_of or on) for on in splits) else before


def material_changes(
    prices: Prices, symbol: str, since: Run, facts: Facts, theses: list[str], policy: Policy
) -> list[Change]:
    own = [fact for fact in facts.values() if fact.subject == symbol]
    return [
        *changed_facts(symbol, since, own, prices, policy),
        *resolved_since(prices.book, theses, since.name, prices.day),
    ]


def changed_facts(
    symbol: str, since: Run, own: list[Fact], prices: Prices, policy: Policy
) -> Iterator[Change]:
    day, now = prices.day, {fact.id.partition("/")[2]: fact for fact in own}
    then = partial(companies(since.book, day).fact_in, since.name)

    def is_new(fact: Fact) -> bool:
        """On the day of the earlier run itself, only what that run lacked."""
        before = then(fact.id)
        known = fact.known or (
            day if before and before.value is not None and before.label != fact.label else date.min
        )
        return (
            not fact.missing
            and known >= since.date
            and not (before and _says_the_same(before, fact) and known == since.date)
        )

    expected = as_gathered(then(f"{symbol}/next_earnings"))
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
        if not ((before := then(fact.id)) and holds(before)):
            yield Change(kind="trigger", text=f"its {kind_of(fact.id)} trigger fired")
    move = move_since(then(f"{symbol}/close"), now.get("close"), prices)
    if move is None:
        close = now.get("close")
        if close and close.value and (doubt := close.doubt or doubt_of_move(prices, symbol, since.date, day)):
            why = doubt.cause
        else:
            why = "its earlier price is lacking" if close and close.value else "a price is lacking"
        yield Change(kind="move", text=f"{why}, so a large move cannot be ruled out")
    elif abs(move) >= policy.large_move:
        yield Change(kind="move", text=f"it {'rose' if move > 0 else 'fell'} {percent(abs(move))}")


def _says_the_same(one: Fact, other: Fact) -> bool:
    return all(
        getattr(one, key) == getattr(other, key) for key in ("label", "value", "unit", "as_of", "known")
    )


def move_since(before: Fact | None, now: Fact | None, prices: Prices) -> Decimal | None:
    """From one close to another, across splits and payouts. None if either is lacking, or the move is in doubt."""
    if not (before and before.value and before.as_of and now and now.value and now.as_of):
        return None
    if doubt_of_move(prices, now.subject, before.as_of, now.as_of):
        return None
    return now.value * prices.price_ratio(now.subject, before.as_of, now.as_of) / before.value - 1


def _is_put_off(expected: NextReport, now: dict[str, Fact], day: date) -> bool:
    """The next quarter's report cannot be this near. An estimate does not overrule a date that was announced."""
    coming = as_gathered(now.get("next_earnings"))
    return (
        coming is not None and (coming.day - day).days < 30 and (expected.estimated or not coming.estimated)
    )
