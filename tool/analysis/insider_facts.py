"""Facts from insiders' trades. A purchase or an unplanned sale is a choice; the rest is mostly pay."""

from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from functools import partial

from tool.core.figures import cents
from tool.facts.declared import declared
from tool.facts.model import Fact
from tool.sources.sec.company import RECENT, Company, Trade

# The total's name, that of the count of people if there is one, and which trades belong.
_KINDS: list[tuple[str, str | None, Callable[[Trade], bool]]] = [
    ("buys", "buyers", lambda trade: trade.code == "P"),
    ("sales", "sellers", lambda trade: trade.code == "S" and not trade.planned),
    ("planned_sales", "planned_sellers", lambda trade: trade.code == "S" and trade.planned),
    ("tax_withheld", None, lambda trade: trade.code == "F"),
]


def absent_insider_facts(symbol: str, reason: str) -> list[Fact]:
    return [declared(f"{symbol}/insider_{name}").absent(reason) for name in ("buys", "sales")]


def insider_facts(symbol: str, company: Company, splits: list[date]) -> Iterator[Fact]:
    if company.why_no_trades:
        yield from absent_insider_facts(symbol, company.why_no_trades)
        return
    start = company.through - RECENT
    recent = [trade for trade in company.trades if start < trade.day <= company.through]
    fact = partial(_fact, symbol, company.through)
    for name, people, belongs in _KINDS:
        trades = list(filter(belongs, recent))
        amounts = [each.shares * each.price for each in trades if each.shares is not None and each.price]
        total = (
            cents(sum(amounts, Decimal(0))) if len(amounts) == len(trades) else "a price or size is not given"
        )
        yield fact(name, total)
        if people:
            yield fact(people, Decimal(len({each.owner for each in trades})))
    awards = [trade for trade in recent if trade.code == "A"]
    # Awards have no price to speak of, and shares from before a split do not add to those after it.
    sizes = [
        each.shares
        for each in awards
        if each.shares is not None and not any(each.day < day <= company.through for day in splits)
    ]
    total = (
        sum(sizes, Decimal(0)) if len(sizes) == len(awards) else "a size is not given, or predates a split"
    )
    yield fact("awards", total)


def _fact(symbol: str, day: date, name: str, value_or_reason: Decimal | str) -> Fact:
    fact = declared(f"{symbol}/insider_{name}")
    if isinstance(value_or_reason, str):
        return fact.absent(value_or_reason)
    return fact.measured(value_or_reason, day, batch=f"insiders:{symbol}")
