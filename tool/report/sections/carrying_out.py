"""Part of the decisions: the cash for each purchase, and the lots and tax of each sale."""

from collections.abc import Iterator

from tool.book.models.decision import Decision
from tool.core.figures import money, quantity
from tool.facts.model import value_of
from tool.report.context import Context
from tool.report.model import Code, Item, Section, Strong, Text, bullets, section_if_any
from tool.report.run_inputs import SoldLot, WholeSale
from tool.scoring import wording


def carrying_out(context: Context) -> Iterator[Section]:
    asked = filter(wording.asks_for_trade, context.unrefused)
    lines = (
        _purchase(context, each.symbol) if each.action == "BUY_MORE" else _sales(context, each)
        for each in asked
        if not context.is_in_doubt(each.symbol)
    )
    return section_if_any("Carrying them out", bullets(lines))


def _purchase(context: Context, symbol: str) -> Item:
    close = value_of(context.facts, f"{symbol}/close") or 0
    funds = sorted(
        (each for each in context.tax.cash if each.settled >= close), key=lambda each: -each.settled
    )
    cash = "; ".join(f"{each.account} has {money(each.settled)} settled" for each in funds)
    return Item([Strong(f"Buy {symbol}"), f": {cash or 'no account has the settled cash for one share'}."])


def _sales(context: Context, decision: Decision) -> Item:
    sales = (_sale(context, each) for each in context.tax.sales if each.symbol == decision.symbol)
    return Item(Strong(f"{decision.action.capitalize()} {decision.symbol}"), bullets(sales))


def _sale(context: Context, sale: WholeSale) -> Item:
    shares, caution = (
        f"{quantity(sale.shares)} shares",
        context.caution(f"{sale.symbol}/value", f"{sale.symbol}/cost_basis"),
    )
    if sale.kind != "taxable":
        return Item(f"{sale.account}: {shares}, with no tax in this account.")
    if sale.lots is None:
        return Item(f"{sale.account}: {shares}. The tax is not known without a firm price.")
    outcome = "has an unknown gain and tax"
    if sale.gain is not None:
        tax = "an unknown amount" if sale.tax is None else money(sale.tax) + caution + context.tax.at_rates
        outcome = f"realises {money(sale.gain)}{caution} and changes {context.tax_of_a_sale} by {tax}"
    if sale.disallowed:
        outcome += f", with {money(sale.disallowed)} washed"
    lots: list[Text] = [_lot(each, caution) for each in sale.lots]
    if sale.more_lots:
        lots.append(
            [
                f"and {sale.more_lots} more; ",
                Code("tool trade check"),
                " picks the lots for any number of shares",
            ]
        )
    return Item(f"{sale.account}: selling all {shares} {outcome}. Cheapest lots first:", bullets(lots))


def _lot(lot: SoldLot, caution: str) -> str:
    gain = "unknown gain" if lot.gain is None else money(lot.gain) + caution
    term = {"short": f"long-term in {lot.days_to_long_term} days", None: "term unknown"}.get(
        lot.term, "long-term"
    )
    return f"{lot.acquired or 'no date'}: {quantity(lot.shares)} shares, {gain}, {term}"
