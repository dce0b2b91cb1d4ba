"""`inputs/tax.json`: the harvest, cash and income at the gather, for the report."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from tool.analysis.portfolio_facts import LEDGER_BATCH
from tool.core.doubts import Doubt, all_of
from tool.core.figures import cents
from tool.core.names import some_of
from tool.facts.declared import declared
from tool.facts.model import Fact
from tool.facts.store import sections_json
from tool.ledger.lots import ZERO
from tool.portfolio.cash_view import cash_view
from tool.portfolio.tax.harvest import Caveat, Harvest
from tool.portfolio.tax.income import income
from tool.portfolio.tax.rows import LosingLot

ROWS_KEPT = 10
_HARVEST_KEYS = ("account", "symbol", "lot", "shares", "loss", "tax_saving", "status", "clears_on")
_INCOME_KEYS = ("year", "total", "dividends", "sheltered")


def tax_json(harvest: Harvest, more: dict[str, list[dict[str, Any]]]) -> str:
    earned = income(harvest.household, harvest.day.year)
    sections: dict[str, list[Any]] = {
        "summary": [
            {
                key: value
                for key, value in harvest.summary.items()
                if key not in ("do_not_buy", "turning_long_term")
            }
            | {"do_not_buy_through": harvest.do_not_buy_through}
        ],
        "harvest": [_stored(harvest.row(pieces)) for pieces in harvest.ranked],
        "caveats": [
            {"effect": effect, "cause": doubt.cause, "remedy": doubt.remedy}
            for doubt, effect in _caveats(harvest)
        ],
        "uncovered": list(harvest.uncovered()),
        "do_not_buy": harvest.do_not_buy,
        "turning_long_term": harvest.summary["turning_long_term"][:ROWS_KEPT],
        "cash": cash_view(harvest.household)["accounts"],
        "income": [
            {key: getattr(earned, key) for key in _INCOME_KEYS}
            | ({"complete": False} if earned.doubts else {})
        ],
        **more,
    }
    return sections_json(sections)


def _stored(row: LosingLot) -> dict[str, object]:
    """Most lots are clear, so what only a wash needs is left out where it is empty."""
    whole = dict(row)
    rare = {key: whole[key] for key in ("disallowed", "lost_for_good", "washed_by")} | {
        "reinvested_as": [each["symbol"] for each in row["reinvestments"]],
        "at_average": row["default_sale"]["method"] == "average",
    }
    return {key: whole[key] for key in _HARVEST_KEYS} | {key: value for key, value in rare.items() if value}


def _caveats(harvest: Harvest) -> Iterator[Caveat]:
    """Those of the totals, then why a lot cannot be called clear. An account that is behind is in the summary."""
    yield from harvest.caveats
    behind = {each.doubt for each in harvest.out_of_date}
    symbols: dict[Doubt, dict[str, None]] = {}
    for pieces in harvest.losing_lots:
        symbol = pieces[0].lot.holder.symbol
        for doubt in harvest.doubts(symbol, [pick.lot for pick in pieces]):
            if doubt not in behind:
                symbols.setdefault(doubt, {})[symbol] = None
    for doubt, names in symbols.items():
        yield Caveat(doubt, f"the loss on {some_of(names)} is not sure to count")


def tax_facts(harvest: Harvest) -> Iterator[Fact]:
    summary, day = harvest.summary, harvest.day

    def money(id: str, amount: Decimal, doubt: Doubt | None = None) -> Fact:
        return declared(id).measured(amount, day, batch=LEDGER_BATCH, doubt=doubt)

    def doubt_from(caveats: list[Caveat]) -> Doubt | None:
        found = [*caveats, *harvest.doubts_of_losers]
        return Doubt("; ".join(map(str, found))) if found else None

    if not any(ledger.is_taxable for ledger in harvest.household.ledgers.values()):
        return
    so_far, of_year = harvest.years.realised(day.year), harvest.year_doubts.of_gains(day.year)
    for term, realised in (("short_term", cents(so_far.short)), ("long_term", cents(so_far.long))):
        id = f"tax/{term}"
        if harvest.years.unknown(day.year):
            yield declared(id).absent("the basis or term of some sales is not known")
        else:
            yield money(id, realised, all_of(of_year) if of_year else None)
    yield money("tax/harvestable_loss", summary["loss"], doubt_from(harvest.caveats_of_loss))
    assumed = ", at assumed rates" if summary["rates"]["assumed"] else ""
    when = "this year" if summary["tax_year"] == day.year else f"in {summary['tax_year']}"
    saving = declared("tax/harvest_saving", assumed, when=when)
    yield saving.measured(summary["tax_saving"], day, batch=LEDGER_BATCH, doubt=doubt_from(harvest.caveats))
    by_symbol: dict[str, Decimal] = {}
    for pick in harvest.losers:
        symbol = pick.lot.holder.symbol
        by_symbol[symbol] = by_symbol.get(symbol, ZERO) + pick.loss
    for symbol, loss in by_symbol.items():
        yield money(
            f"{symbol}/harvestable_loss", cents(loss), harvest.portfolio.positions[symbol].doubt_of_basis
        )
    for row in harvest.do_not_buy:
        safe = row["safe_from"]
        wait = declared(f"{row['symbol']}/wash_days", day=safe)
        yield wait.measured(Decimal((safe - day).days), day, batch=LEDGER_BATCH)
