"""The limits that a run's portfolio is past."""

from typing import NamedTuple

from tool.book import words
from tool.facts.model import Fact, sector_id
from tool.report.context import Context
from tool.report.model import Cite, Text


class Breach(NamedTuple):
    # As the plan names it: a symbol, a sector or `cash`.
    name: str
    # A sale of any of these helps to mend it.
    symbols: list[str]
    text: Text


def breaches(context: Context) -> list[Breach]:
    ids = ("portfolio/breach_", "portfolio/priced_breach_")
    return [_breach(context, fact) for fact in context.facts.values() if fact.id.startswith(ids)]


def _breach(context: Context, fact: Fact) -> Breach:
    watched, allowed = context.review.watchlist.symbols, context.facts[fact.inputs[-1]]
    limit = allowed.id.partition("/")[2]
    name, symbols = "cash", list(watched)
    if limit != "min_cash":
        named = fact.id.partition(f"{limit}_")[2]
        names = {
            symbol: symbol if limit == "max_position" else each.sector for symbol, each in watched.items()
        }
        symbols = [symbol for symbol, each in names.items() if sector_id(each) == sector_id(named)]
        name = names[symbols[0]] if symbols else named
    whole = "the portfolio" if fact.id.startswith("portfolio/breach_") else "cash and the priced holdings"
    side = "under" if limit == "min_cash" else "over"
    weight = fact.shown + fact.caution
    text = f"{name} is {weight} of {whole}, {side} your {allowed.shown} {words.limit(limit)} "
    return Breach(name, symbols, [text, Cite(fact.id)])
