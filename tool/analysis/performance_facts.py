"""Facts about how the accounts have done since the first deposit, and how index funds would have."""

from collections.abc import Collection, Iterable, Iterator

from tool.analysis.portfolio_facts import LEDGER_BATCH
from tool.core.doubts import Doubt, in_turn, pointer_to
from tool.core.names import some_of
from tool.facts.declared import declared
from tool.facts.model import Fact, Scope, thesis_fact_id
from tool.portfolio.holdings import not_analysed
from tool.portfolio.mistyped_trades import vanished
from tool.portfolio.performance.caveats import DoubtOfGain
from tool.portfolio.performance.parts import Part, Parts
from tool.portfolio.performance.rows import Performance, Period
from tool.portfolio.performance.thesis_parts import by_thesis
from tool.portfolio.prices import Prices
from tool.portfolio.valuation import Portfolio
from tool.portfolio.watchlist import active_theses

_PRICE_ALONE = " (the fund's gain is from the price alone)"


def performance_facts(
    whole: Performance, doubts: Iterable[DoubtOfGain], portfolio: Portfolio, prices: Prices
) -> list[Fact]:
    household = prices.household
    doubted = [symbol for symbol, position in portfolio.positions.items() if position.doubts]
    doubted += [
        name for name, ledger in household.ledgers.items() if ledger.problems or any(vanished(ledger, prices))
    ]
    found = [
        *dict.fromkeys(each.doubt for each in doubts),
        *([pointer_to(some_of(doubted))] if doubted else []),
    ]
    doubt = in_turn(found) if found else None
    left_out = list(portfolio.unknown_accounts)
    if any(not_analysed(household)):
        left_out.append("options and bonds")
    scope = Scope(left_out=some_of(left_out) if left_out else "")
    facts = list(_facts(whole, "", scope, doubt))
    if whole["recent"]:
        # A figure for part of the time must not pass for the whole, so it gets another id.
        lacking = (*whole["missing"], *(["ahead"] if "gain" in whole["missing"] else []))
        facts += [
            fact
            for fact in _facts(whole["recent"], "recent_", scope, doubt)
            if fact.value is not None and fact.id.endswith(lacking)
        ]
    return facts


def part_facts(parts: Parts, watched: Collection[str]) -> Iterator[Fact]:
    """Of the watched symbols and the active theses that have had money in them."""
    prices, fund = parts.measured.prices, parts.measured.period.indexes[0].symbol
    alone = "" if prices.is_total_return(fund) else _PRICE_ALONE

    def both(part: Part, made: str, ahead: str) -> Iterator[Fact]:
        aside = alone + (" (too short to tell skill from luck)" if part.too_short else "")
        for id, value in ((made, part.gain), (ahead, part.ahead)):
            fact = declared(
                id,
                aside if id == ahead and value is not None else "",
                name=part.name,
                fund=fund,
                since=f" since {part.since}",
            )
            if value is None:
                yield fact.absent(part.missing or "")
            else:
                yield fact.measured(
                    value,
                    prices.day,
                    batch=LEDGER_BATCH,
                    doubt=part.doubt,
                    scope=Scope(part.since, price_only=bool(alone) and id == ahead),
                )

    for part in parts.by_symbol:
        if len(part.symbols) > 1:
            why = f"no close tells what passed between {some_of(part.symbols)}, so they have one gain"
            part = part._replace(gain=None, ahead=None, missing=why)
        for symbol in part.symbols:
            if symbol in watched:
                yield from both(part, f"{symbol}/made", f"{symbol}/ahead")
    active = active_theses(prices.book, prices.day)
    for part in by_thesis(parts.by_symbol, prices):
        if part.name in active:
            made, ahead = (thesis_fact_id(name, part.name) for name in ("made", "ahead"))
            if len(alike := [slug for slug in active if thesis_fact_id("made", slug) == made]) > 1:
                why = f"the names of the theses {some_of(alike)} differ only by - and _"
                part = part._replace(gain=None, ahead=None, missing=why)
            yield from both(part, made, ahead)


def _facts(period: Period, prefix: str, scope: Scope, doubt: Doubt | None) -> Iterator[Fact]:
    scope = scope._replace(since=period["since"])
    since = f" since {period['since']}" if period["since"] else ""
    rate, day = f", yearly,{since}" if period["annualised"] else since, period["date"]
    for name in ("twr", "mwr", "gain"):
        fact = declared(f"portfolio/{prefix}{name}", scope.without, rate=rate, since=since)
        if (value := period[name]) is None:
            yield fact.absent(period["missing"][name])
        else:
            yield fact.measured(value, day, batch=LEDGER_BATCH, doubt=doubt, scope=scope)
    index = period["benchmarks"][0]
    aside = (_PRICE_ALONE if index["price_only"] and index["ahead"] is not None else "") + scope.without
    fact = declared(f"portfolio/{prefix}ahead", aside, fund=index["symbol"], since=since)
    if index["ahead"] is None:
        yield fact.absent(index["missing"] or "")
    else:
        gains = [f"portfolio/{prefix}gain", f"portfolio/{prefix}{index['symbol'].lower()}_gain"]
        yield fact.measured(
            index["ahead"], day, inputs=gains, scope=scope._replace(price_only=index["price_only"])
        )
    for fund in period["benchmarks"]:
        symbol = fund["symbol"]
        kind, alone = ("Price", ", from the price alone") if fund["price_only"] else ("Total", "")
        for key, value, inputs in (
            ("twr", fund["twr"], []),
            ("gain", fund["gain"], [f"portfolio/{prefix}gain"]),
        ):
            id = f"portfolio/{prefix}{symbol.lower()}_{key}"
            fact = declared(id, alone, kind=kind, fund=symbol, rate=rate, since=since)
            if value is None:
                yield fact.absent(fund["missing"] or "")
            else:
                yield fact.measured(
                    value,
                    day,
                    inputs=[*inputs, f"{symbol}/close"],
                    scope=Scope(period["since"], price_only=fund["price_only"]),
                )
