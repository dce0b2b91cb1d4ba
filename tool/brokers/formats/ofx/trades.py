"""Trades and reinvestments."""

import re
from decimal import Decimal

from tool.brokers.formats.ofx.cash import income_action, income_key, withheld_from
from tool.brokers.formats.ofx.records import figure, memo_of, sum_of
from tool.brokers.formats.ofx.securities import Security
from tool.brokers.formats.ofx.shares import trade_without_cash
from tool.brokers.markup import Element
from tool.brokers.statement import Action, Activity
from tool.ledger.lots import ZERO

_CENT = Decimal("0.01")
_FEES = ("COMMISSION", "FEES", "TAXES", "LOAD")


def trade_activities(record: Element, security: Security, listing: Activity) -> list[Activity]:
    withheld = list(withheld_from(record, listing._replace(symbol=security.symbol)))
    if security.is_sweep:
        return withheld
    units, price = figure(record, "UNITS"), record.number("UNITPRICE")
    fees, value = sum_of(record, *_FEES), abs(units * (price or ZERO))
    is_buy = record.tag.startswith("BUY")
    action, total = _side_and_cash(record, is_buy, units, 0 < value <= fees)
    # Tax withheld from a sale is part of its proceeds.
    total -= sum(each.amount or ZERO for each in withheld)
    if security.not_analysed_as is Action.OPTION:
        word = f"{record.text('OPTBUYTYPE') or record.text('OPTSELLTYPE')} {'' if total else memo_of(record)}"
        listing = listing._replace(word=word, meant=action, security=security.contract, fees=fees)
        listing = listing._replace(shares=abs(units) if is_buy else -abs(units), price=price)
    elif security.not_analysed_as:
        signed = abs(units).copy_sign(-total) if total else units
        listing = listing._replace(shares=signed, price=price, word=memo_of(record))
    if security.not_analysed_as:
        return [listing._replace(amount=total), *withheld]
    if record.text("BUYTYPE") == "BUYTOCOVER" or record.text("SELLTYPE") == "SELLSHORT":
        if action not in (Action.BUY, Action.SELL):
            raise record.unknown("a canceled short sale")
        action = Action.SHORT_SALE
    if not units and not is_buy and "IN LIEU" in memo_of(record):
        return [listing._replace(action=Action.CASH_IN_LIEU, symbol=security.symbol, amount=total)]
    if not units:
        raise record.unknown("a trade of no shares")
    if not total and not 0 < value < _CENT + (ZERO if is_buy else fees):
        return [trade_without_cash(record, security, listing, units if is_buy else -abs(units))]
    trade = Activity(listing.source, listing.date, action, security.symbol, abs(units), price or None, total)
    return [trade._replace(fees=fees or None, description=security.name, cusip=security.cusip), *withheld]


def _side_and_cash(
    record: Element, is_buy: bool, units: Decimal, fees_exceed_value: bool
) -> tuple[Action, Decimal]:
    """Some brokers leave the signs out, so only both signs reversed, or the file's word, make a cancellation."""
    total, memo = figure(record, "TOTAL"), memo_of(record)
    is_reversed = units < 0 < total if is_buy else total < 0 < units and not fees_exceed_value
    if is_reversed or record.text("REVERSALFITID") or re.search(r"\bCANCEL(L?ED)?\b", memo):
        return (Action.CANCELLED_BUY, abs(total)) if is_buy else (Action.CANCELLED_SELL, -abs(total))
    if not is_buy:
        return Action.SELL, total if fees_exceed_value else abs(total)
    if units < 0:
        raise record.unknown("a purchase that takes shares away")
    return Action.REINVESTED_BUY if "REINVEST" in memo else Action.BUY, -abs(total)


def reinvestment(
    record: Element, security: Security, listing: Activity, paid_in_cash: set[object]
) -> list[Activity]:
    units, total = figure(record, "UNITS"), figure(record, "TOTAL")
    if units < 0 and total < 0:
        raise record.unknown("a reinvestment that takes shares away")
    if not security.is_sweep and not (units and total):
        raise record.unknown("a reinvestment with no shares or no amount")
    paid = abs(total).copy_sign(units)
    income = listing._replace(action=income_action(record, paid), symbol=security.symbol, amount=paid)
    # A broker that also sends the income as a record of its own has not paid it twice.
    incomes = [] if income_key(record) in paid_in_cash else [income]
    if security.is_sweep:
        return incomes
    purchase = listing._replace(amount=-paid, shares=units)
    if security.symbol:
        purchase = purchase._replace(
            action=Action.REINVESTED_BUY if units > 0 else Action.CANCELLED_BUY,
            symbol=security.symbol,
            shares=abs(units),
            price=record.number("UNITPRICE") or None,
            fees=sum_of(record, *_FEES) or None,
        )
    return [*incomes, purchase]
