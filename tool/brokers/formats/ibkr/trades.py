"""Trades and transfers."""

from collections.abc import Iterator
from decimal import Decimal

from tool.brokers.formats.ibkr.records import CASH_TYPES, codes_of, figure, missing, stated, symbol_of
from tool.brokers.markup import NO_SHORT_SALES, Element
from tool.brokers.statement import Action, Activity
from tool.core.names import quoted
from tool.ledger.lots import ZERO

# The proceeds of these are the value of the contract, which is never paid.
_NOTIONAL = frozenset(("FUT", "CFD", "FXCFD", "FSFOP", "FSOPT"))
_SIDES = {
    "BUY": Action.BUY,
    "SELL": Action.SELL,
    "BUY (Ca.)": Action.CANCELLED_BUY,
    "SELL (Ca.)": Action.CANCELLED_SELL,
}
_OPTION_CODES = {"Ca": "cancelled", "Ep": "expired", "A": "assigned"}
_OPTION_CODES |= dict.fromkeys(("Ex", "AEx", "MEx"), "exercised") | {"O": "opening", "C": "closing"}


def _dollar_commission(trade: Element) -> Decimal:
    is_in_dollars = trade.text("ibCommissionCurrency", "commissionCurrency", "currency") == "USD"
    return (is_in_dollars and trade.number("ibCommission", "commission")) or ZERO


def _proceeds(trade: Element) -> Decimal:
    if (proceeds := trade.number("proceeds")) is not None:
        return proceeds
    price = trade.number("tradePrice", "price")
    if price is None or trade.text("assetCategory") not in ("STK", "FUND", "CASH"):
        raise missing(trade, "proceeds")
    return -figure(trade, "quantity") * price


def dollar_leg(trade: Element) -> Decimal:
    bought, _, paid_with = stated(trade, "symbol").partition(".")
    leg = figure(trade, "quantity") if bought == "USD" else _proceeds(trade) if paid_with == "USD" else ZERO
    return leg + _dollar_commission(trade)


def trade_activity(trade: Element, listing: Activity) -> Activity:
    charges = _dollar_commission(trade) + (trade.number("taxes", "tax") or ZERO)
    if trade.text("assetCategory") in _NOTIONAL:
        return listing._replace(amount=charges)
    if (amount := trade.number("netCash")) is None:
        stated(trade, "ibCommission", "commission")
        amount = _proceeds(trade) + charges
    if trade.text("assetCategory") == "OPT":
        return _option(trade, listing._replace(amount=amount, fees=abs(charges)))
    if listing.action is Action.BOND:
        return listing._replace(amount=amount, shares=trade.number("quantity"))
    if not (symbol := symbol_of(trade)):
        return listing._replace(amount=amount)
    shares = figure(trade, "quantity")
    return listing._replace(
        action=_side(trade, shares),
        symbol=symbol,
        shares=abs(shares),
        price=trade.number("tradePrice", "price") or None,
        amount=amount,
        # A rebate is already in the amount.
        fees=-charges if charges < 0 else None,
    )


def _option(trade: Element, listing: Activity) -> Activity:
    codes = {*trade.text("openCloseIndicator").split(";"), *codes_of(trade)}
    if {"C", "O"} <= codes:
        codes -= {"C", "O"}
    word = next((word for code, word in _OPTION_CODES.items() if code in codes), "")
    return listing._replace(
        word=f"{trade.text('buySell')} {trade.text('transactionType')} {word}",
        security=trade.text("symbol"),
        shares=trade.number("quantity"),
        price=trade.number("tradePrice", "price"),
    )


def _side(trade: Element, shares: Decimal) -> Action:
    codes = codes_of(trade)
    if "Ca" in codes or trade.text("transactionType").endswith("Cancel"):
        by_sign = "BUY (Ca.)" if shares < 0 else "SELL (Ca.)"
    else:
        by_sign = "BUY" if shares > 0 else "SELL"
    side = trade.text("buySell") or by_sign
    if side not in _SIDES or not shares or (side == "BUY" and shares < 0):
        raise trade.unknown(f"a {quoted(side)} of {shares} shares")
    opens_or_closes = (*trade.text("openCloseIndicator").split(";"), *codes)
    if side == "SELL" and {"C", "O"} <= set(opens_or_closes):
        raise trade.unknown("a sale that both closes a holding and sells short")
    # A buy that covers and then opens is a plain one, which covers what it can.
    if {"BUY": "C", "SELL": "O"}.get(side) in opens_or_closes and not {"C", "O"} <= set(opens_or_closes):
        return Action.SHORT_SALE
    return Action.REINVESTED_BUY if side == "BUY" and "R" in codes else _SIDES[side]


def accrued_interest(trade: Element, listing: Activity) -> Iterator[Activity]:
    """An activity statement has it as a cash transaction; a confirmation has it only here."""
    if trade.tag == "TradeConfirm" and (accrued := trade.number("accruedInt")):
        action = CASH_TYPES["Bond Interest Received" if accrued > 0 else "Bond Interest Paid"]
        yield listing._replace(
            action=action, amount=accrued, description=f"accrued interest on {listing.description}"
        )


def transfer_activity(transfer: Element, listing: Activity) -> Activity:
    direction, is_cancelled = transfer.text("direction"), "Ca" in codes_of(transfer)
    is_cash = transfer.text("assetCategory") == "CASH" or not figure(transfer, "quantity")
    size = figure(transfer, "cashTransfer" if is_cash else "quantity")
    signed = -abs(size) if direction == "OUT" and not is_cancelled else size
    if is_cash:
        return listing._replace(action=Action.TRANSFER, amount=signed)
    if transfer.number("cashTransfer"):
        raise transfer.unknown("a transfer of shares and cash in one record")
    if listing.action is Action.BOND:
        return listing._replace(shares=signed, meant=Action.TRANSFER)
    if not (symbol := symbol_of(transfer)):
        return listing
    if direction == "IN" and size < 0 and not is_cancelled:
        raise transfer.refusal(NO_SHORT_SALES)
    return listing._replace(action=Action.TRANSFER, symbol=symbol, shares=signed, amount=None)
