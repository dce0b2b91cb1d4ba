"""Sales whose gain or term a rule may change, where the rows cannot say by how much."""

from bisect import bisect_right
from collections.abc import Mapping
from datetime import date, timedelta

from tool.book.models.account import CashRow, OptionTrade, is_mutual_fund
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import Ledger
from tool.ledger.sales import Sale, months_later, term_on
from tool.ledger.spinoffs import Closes

# A dividend is paid some days after the last day on which the shares earn it.
_PAID_WITHIN = timedelta(7)
_RECENT_CLOSE = timedelta(5)


def doubt_losses_after_exempt_dividends(ledgers: Mapping[str, Ledger], sales: list[Sale]) -> None:
    """A loss on shares held six months or less is disallowed up to their exempt dividends (IRC 852(b)(4)(B)).

    Funds that declare their dividend daily are excepted by (E), and mutual funds of bonds do.
    """
    paid: dict[tuple[str, str], list[date]] = {}
    for name, ledger in ledgers.items():
        for row in ledger.account.transactions if ledger.is_taxable else ():
            if (
                type(row) is CashRow
                and row.kind == "exempt"
                and row.symbol
                and not is_mutual_fund(row.symbol)
            ):
                paid.setdefault((name, row.symbol), []).append(row.date)
    for sale in sales if paid else ():
        lot, since = sale.lot, sale.lot.held_since
        if not since or (sale.gain or 0) >= 0 or sale.reported or sale.sold >= months_later(since, 6):
            continue
        days = paid.get((lot.holder.account, lot.holder.symbol), ())
        if any((lot.acquired or since) < day <= sale.sold + _PAID_WITHIN for day in days):
            sale.doubt = sale.doubt or Doubt(
                f"the loss on {lot.holder.symbol} of {sale.sold} is disallowed up to the exempt dividends on those "
                "shares, which were held six months or less",
                "take them off that loss on Form 8949, or import the broker's realized-gain report",
            )


def doubt_calls_in_the_money(ledgers: Mapping[str, Ledger], sales: list[Sale], closes: Closes) -> None:
    """Writing one stops its shares' holding period, and can defer its own loss or make it long-term (IRC 1092(f))."""
    for name, ledger in ledgers.items():
        for row in ledger.account.transactions if ledger.is_taxable else ():
            if type(row) is not OptionTrade or row.type != "sell_to_open" or not row.terms.is_call:
                continue
            changes = ledger.changes.get(row.symbol, [])
            count = bisect_right(changes, row.date, key=lambda change: change.date)
            history = closes(row.symbol) if count and changes[count - 1].left else None
            bar = history.latest(row.date - timedelta(1)) if history else None
            if not bar or row.date - bar.date > _RECENT_CLOSE or bar.close <= row.terms.strike:
                continue
            doubt = Doubt(
                f"{row.terms} was written in the money on {row.date}, which can defer its loss and stops "
                "the holding period of its shares",
                'work it out by Publication 550, "Qualified covered call options"',
            )
            for sale in sales:
                if sale.lot.holder.account == name and sale.sold >= row.date and _is_touched(sale, row):
                    sale.doubt = sale.doubt or doubt


def _is_touched(sale: Sale, call: OptionTrade) -> bool:
    lot = sale.lot
    if lot.holder.symbol == str(call.terms):
        return lot.seen == call.date and (sale.gain or 0) < 0
    if lot.holder.symbol != call.symbol or not lot.acquired or lot.acquired > call.date:
        return False
    # Even if the holding period began anew at the expiry, a year after that it is long-term.
    is_young = (
        term_on(lot.held_since, call.date) == "short" and term_on(call.terms.expiry, sale.sold) == "short"
    )
    return is_young and sale.term == "long"
