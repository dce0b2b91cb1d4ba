"""The trades to make, and what they leave unmet. No other section sizes a trade."""

from collections.abc import Iterator

from tool.book import runs
from tool.book.models.trade_plan import PlannedTrade, TradePlan
from tool.core.figures import quantity
from tool.core.names import some_of
from tool.report.context import Context
from tool.report.model import (
    PLAN_TITLE,
    Block,
    Code,
    Item,
    Paragraph,
    Section,
    Strong,
    bullets,
    section_if_any,
)
from tool.trades import wording

_LOTS_LISTED = 12


def blocks(context: Context) -> Iterator[Block]:
    plan = context.plan
    if isinstance(plan, str):
        yield Section(PLAN_TITLE, [Paragraph(plan)])
    else:
        yield from section_if_any(PLAN_TITLE, [*_trades(context, plan), *_unmet(context, plan)])


def _trades(context: Context, plan: TradePlan) -> Iterator[Block]:
    if not plan.trades:
        return
    yield from bullets(map(_trade, plan.trades), first_number=1)
    if any(trade.side == "sell" for trade in plan.trades):
        rates = " The tax rates are assumed." if plan.tax and context.tax.at_rates else ""
        yield Paragraph(context.without_repeats(wording.tax_words(plan)) + rates)
    else:
        yield from (Paragraph(context.without_repeats(each.sentence)) for each in plan.doubts)
    if not plan.is_best:
        yield Paragraph(wording.NOT_THE_BEST)
    yield Paragraph([Code("tool trade plan"), " works it out again, with later prices and trades."])


def _trade(trade: PlannedTrade) -> Item:
    notes = wording.trade_notes(trade)
    if len(trade.lots) > wording.MOST_LOTS:
        rest = f" {runs.TRADE_PLAN} lists them all." if len(trade.lots) > _LOTS_LISTED else ""
        lots = (f"{each.lot} ({quantity(each.shares)})" for each in trade.lots)
        notes.insert(0, f"The lots are of {some_of(lots, _LOTS_LISTED)}.{rest}")
    return Item(f"{wording.trade_words(trade)}. Why: {trade.why}.", bullets(notes))


def _unmet(context: Context, plan: TradePlan) -> Iterator[Block]:
    """An action whose figures are in doubt is told once, as a thing to check."""
    unmet = [
        each
        for each in plan.unmet
        if not (each.aim in ("exit", "trim", "buy") and context.is_in_doubt(each.name))
    ]
    if unmet:
        yield Paragraph(Strong("Not met:"))
        yield from bullets(context.without_repeats(wording.unmet_words(each)) for each in unmet)
