"""The plan as `tool risk` gives it: its trades, and what they do to each target."""

from decimal import Decimal
from typing import cast

from tool.book.models.trade_plan import PlannedTrade, TradePlan
from tool.core.figures import six_digits
from tool.portfolio.drift import Drift
from tool.portfolio.tax.harvest import Harvest
from tool.report.risk_rows import (
    DriftAfter,
    TradeRow,
)


def drift_after(drift: Drift, plan: TradePlan, total: Decimal) -> DriftAfter:
    target = drift.target
    why = next((each.why for each in plan.unmet if (each.aim, each.name) == ("drift", target.name)), None)
    if drift.amount is None:
        return {"drift_after": None, "why": str(drift.doubt)}
    own = (each for each in plan.trades if each.symbol in target.symbols)
    added = sum(each.amount if each.side == "buy" else -each.amount for each in own)
    return {"drift_after": six_digits((drift.amount + added) / total), "why": why}


def trade_rows(plan: TradePlan, harvest: Harvest) -> list[TradeRow]:
    selling = {each.account for each in plan.trades if each.side == "sell"}
    rows = []
    for trade in plan.trades:
        kind = "taxable" if harvest.household.ledgers[trade.account].is_taxable else "sheltered"
        row: TradeRow = {
            **cast(TradeRow, trade.model_dump()),
            "step": kind if trade.account in selling else "cash",
            "gain": trade.gain if trade.lots else None,
            "lots": [{"acquired": each.lot, "shares": each.shares} for each in trade.lots],
            "wash": _wash(trade, harvest),
        }
        rows.append(row)
    return rows


def _wash(trade: PlannedTrade, harvest: Harvest) -> str:
    if trade.side == "buy":
        return "unknown" if harvest.out_of_date else "clear"
    if trade.disallowed:
        return "wash"
    is_unknown = trade.gain is None or (trade.do_not_buy_through and harvest.doubts(trade.symbol, []))
    return "unknown" if is_unknown else "clear"
