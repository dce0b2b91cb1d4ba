"""The lots that a sale took, which a statement lists if it was asked for closed lots."""

from tool.brokers.formats.ibkr.records import Days, codes_of, figure, symbol_of
from tool.brokers.markup import Element
from tool.brokers.statement import ClosedLot


def is_sold_lot(record: Element) -> bool:
    """Of shares that were held, not of a short position or of what is not analysed."""
    if record.tag != "Lot" or record.text("currency") != "USD" or record.text("buySell") not in ("SELL", ""):
        return False
    return (record.number("quantity") or 0) > 0 and bool(symbol_of(record))


def closed_lot(lot: Element, days: Days, *, has_washes: bool) -> ClosedLot:
    # Shares that came without a basis are shown with one of zero.
    basis, gain, codes = lot.number("cost") or None, lot.number("fifoPnlRealized"), codes_of(lot)
    # A disallowed loss may be left out of the gain, which then does not give the proceeds.
    is_plain = not has_washes and "LD" not in codes
    return ClosedLot(
        lot.source,
        days.of(lot, "tradeDate", "dateTime"),
        symbol_of(lot) or "",
        figure(lot, "quantity"),
        acquired=days.stated(lot, "openDateTime", "holdingPeriodDateTime"),
        proceeds=basis + gain if basis and gain is not None and is_plain else None,
        basis=basis,
        term="long" if "LT" in codes else "short" if "ST" in codes else None,
    )
