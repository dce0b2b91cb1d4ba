"""Facts about what the funds hold, and the exposure that comes of it."""

from collections.abc import Iterator
from decimal import Decimal

from tool.analysis.look_through import LookThrough
from tool.analysis.portfolio_facts import PortfolioFacts, portfolio_id
from tool.book.models.security import Batch
from tool.core.doubts import Doubt
from tool.core.names import some_of
from tool.facts.declared import Declared, declared
from tool.facts.model import Fact, sector_id


def fund_batches(seen: LookThrough) -> dict[str, Batch]:
    return {
        f"fund:{fund}": Batch(source=each.source, url=each.url, sha256=each.sha256)
        for fund, each in seen.reports.items()
    }


def look_through_facts(seen: LookThrough, weights: PortfolioFacts) -> Iterator[Fact]:
    if not seen.is_measured:
        return
    sources = [f"{fund}/fund_matched" for fund in seen.reports]

    def weight(fact: Declared, value: Decimal, doubt: Doubt | None = seen.doubt) -> Iterator[Fact]:
        share, inputs = value / seen.portfolio.priced_value, [*sources, weights.total_id]
        return weights.whole_or_priced(fact.measured(share, weights.day, inputs=inputs, doubt=doubt))

    yield from _of_funds(seen)
    yield from weight(declared("portfolio/unseen"), seen.unseen, None)
    if not seen.reports:
        reason = f"the holdings of {some_of(seen.funds, 2)} are unseen"
        yield from (declared(f"{symbol}/exposure").absent(reason) for symbol in seen.own_stocks)
        return
    yield from weight(declared("portfolio/fund_bonds"), seen.bonds)
    for symbol in dict.fromkeys([*(each.name for each in seen.largest()), *seen.own_stocks]):
        fact = declared(f"{symbol}/exposure")
        if seen.is_priced(symbol):
            yield from weight(fact, seen.stocks[symbol].value)
        else:
            yield fact.absent(seen.portfolio.positions[symbol].unvalued or "")
    for each in seen.sectors:
        yield from weight(
            declared(sector_id(each.name).replace("/", "/exposure_"), sector=each.name), each.value
        )
    yield from weight(declared("portfolio/exposure_no_sector"), seen.no_sector, None)
    for limit, each in seen.past_limits():
        fact = declared(portfolio_id("exposure_over", limit, each.name), name=each.name, limit=limit)
        yield from weight(fact, each.value)
    for (one, other), share in seen.overlaps():
        fact = declared(portfolio_id("overlap", one, other), one=one, other=other)
        reports = seen.reports[one], seen.reports[other]
        yield fact.measured(
            share,
            min(each.held_on for each in reports),
            known=max(each.filed for each in reports),
            inputs=[f"{one}/fund_matched", f"{other}/fund_matched"],
        )


def _of_funds(seen: LookThrough) -> Iterator[Fact]:
    for fund, why in seen.why_unseen.items():
        yield declared(f"{fund}/fund_matched").absent(why)
    for fund, report in seen.reports.items():
        parts = {
            "matched": sum(report.by_ticker().values(), Decimal(0)),
            "unmatched": report.unmatched,
            "bonds": report.bonds,
            "other": report.other,
        }
        for name, share in parts.items():
            fact = declared(f"{fund}/fund_{name}")
            yield fact.measured(share, report.held_on, known=report.filed, batch=f"fund:{fund}")
