"""Where the record is at odds with the policy. These are facts for `POLICY:` suggestions; nothing edits policy."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby, islice

from tool.analysis.portfolio_facts import LEDGER_BATCH
from tool.book import runs
from tool.book.models.account import Trade
from tool.book.reader import Book
from tool.core.figures import percent
from tool.core.sectors import fact_key
from tool.facts.declared import declared
from tool.facts.model import RECORD_BATCH, Fact, Facts, sector_id, value_of
from tool.facts.store import FactLines
from tool.ledger.household import Household
from tool.ledger.lots import ZERO
from tool.portfolio.companies import companies
from tool.portfolio.limits import sectors, with_role
from tool.portfolio.watchlist import watched_symbols
from tool.review.gather.holding_periods import holding_period_facts

_REVIEWS, _REPEATED = 8, 3
_QUARTER, _LEAST_SPAN = timedelta(weeks=13), timedelta(weeks=4)
_SHIFT, _BUSY = Decimal("0.1"), Decimal("0.2")
_BREACH, _VALUE = "portfolio/breach_", "portfolio/value"


def fitness_facts(book: Book, household: Household, facts: Facts, day: date) -> list[Fact]:
    """Only those with something to say. `facts` are the new run's others."""
    return [
        *_repeated_breaches(book, facts, day),
        *_mix_shifts(book, facts, day),
        *_turnover(book, household, facts, day),
        *holding_period_facts(book, household, day),
    ]


def _earlier_weeks(book: Book, day: date) -> Iterator[runs.Run]:
    """The last final review of each earlier week, newest first: a review done twice is not a repeat."""
    earlier = (run for run in runs.final_reviews(book) if run.date < day)
    weeks = groupby(earlier, lambda run: run.date.isocalendar()[:2])
    return (next(group) for week, group in weeks if week != day.isocalendar()[:2])


def _repeated_breaches(book: Book, facts: Facts, day: date) -> Iterator[Fact]:
    earlier = [FactLines(run) for run in islice(_earlier_weeks(book, day), _REVIEWS - 1)]
    found = [fact for id, fact in facts.items() if id.startswith(_BREACH)]
    found += filter(None, (then.get(id) for then in earlier for id in then.ids if id.startswith(_BREACH)))
    for key in sorted({fact_key(fact.id) for fact in found}):
        same = [fact for fact in found if fact_key(fact.id) == key]
        id, label = same[0].id, same[0].label
        if len(same) >= _REPEATED:
            yield declared(
                f"policy/fit_{id.partition('/')[2]}",
                count=len(earlier) + 1,
                breach=label[0].lower() + label[1:],
                state="it still is" if id in facts else "it no longer is",
            ).measured(Decimal(len(same)), day, batch=RECORD_BATCH)


def _mix_shifts(book: Book, facts: Facts, day: date) -> Iterator[Fact]:
    """Against the review of a quarter ago, or a younger book's first."""
    base = None
    for base in _earlier_weeks(book, day):
        if base.date <= day - _QUARTER:
            break
    if base is None or base.date > day - _LEAST_SPAN:
        return
    lines = FactLines(base)
    then, now = _weights(lines.ids, lines.get), _weights(facts, facts.get)
    # What kind of holding a symbol is becomes known only with its first stored prices.
    if then is None or now is None or now.keys() - book.price_paths.keys():
        return
    named = companies(book, day).named
    then = {named(symbol, base.date) or symbol: weight for symbol, weight in then.items()}
    # Both days are sorted by today's roles and sectors, so that relabelling a holding is no shift.
    symbols = sorted({*then, *now})
    watched = watched_symbols(book, symbols, book.securities, day=day)
    stocks, core = (with_role(symbols, watched, role) for role in ("stock", "core"))

    def sums(members: list[str]) -> list[Decimal]:
        return [sum((weights.get(symbol, ZERO) for symbol in members), ZERO) for weights in (then, now)]

    parts = {
        "stocks": ("single stocks", sums(stocks)),
        "core": ("core holdings", sums(core)),
        "cash": ("cash and cash funds", [1 - invested for invested in sums(stocks + core)]),
    }
    for members in sectors(symbols, watched).values():
        sector = watched[members[0]].sector
        parts[sector_id(sector).partition("/")[2]] = f"{sector} stocks", sums(members)
    for name, (words, (before, after)) in parts.items():
        if abs(after - before) >= _SHIFT:
            was, stands = percent(before, fixed=True), percent(after, fixed=True)
            fact = declared(f"policy/fit_shift_{name}", part=words, day=base.date, before=was, after=stands)
            yield fact.measured(after - before, day, batch=RECORD_BATCH)


def _weights(ids: Iterable[str], get: Callable[[str], Fact | None]) -> dict[str, Decimal] | None:
    """By symbol. None unless the whole portfolio had a firm value."""
    total = get(_VALUE)
    if total is None or total.doubt or (total.value or ZERO) <= 0:
        return None
    found = (get(id) for id in ids if id.endswith("/weight"))
    return {fact.subject: fact.value for fact in found if fact and fact.value is not None}


def _turnover(book: Book, household: Household, facts: Facts, day: date) -> Iterator[Fact]:
    value, start = value_of(facts, _VALUE), day - 2 * _QUARTER
    ledgers = household.ledgers.values()
    # An account whose rows begin later would make the earlier quarter look quiet.
    whole = [ledger for ledger in ledgers if min(ledger.cash_by_day, default=day) <= start]
    if not value or value <= 0 or facts[_VALUE].doubt:
        return
    sales: list[Trade] = [
        change.trade
        for ledger in whole
        for changes in ledger.changes.values()
        for change in changes
        if change.trade and change.trade.type == "sell" and start < change.date <= day
    ]
    watched = watched_symbols(book, {sale.symbol for sale in sales}, book.securities, day=day)
    sales = [sale for sale in sales if watched[sale.symbol].role != "cash"]
    recent = sum((sale.net_amount for sale in sales if sale.date > day - _QUARTER), ZERO) / value
    before = sum((sale.net_amount for sale in sales if sale.date <= day - _QUARTER), ZERO) / value
    if recent >= _BUSY and recent >= 2 * before:
        some = "" if len(whole) == len(ledgers) else ", in the accounts with 26 weeks of history"
        for name, share in (("turnover", recent), ("turnover_before", before)):
            yield declared(f"policy/fit_{name}", scope=some).measured(share, day, batch=LEDGER_BATCH)
