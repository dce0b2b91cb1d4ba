"""The legs of a corporate action."""

import re
from decimal import Decimal
from fractions import Fraction

from tool.brokers.formats.ibkr.records import codes_of, figure, share_ticker, stated, symbol_of
from tool.brokers.markup import Element
from tool.brokers.statement import Action, Activity
from tool.ledger.lots import ZERO

_PARENT = re.compile(r"([A-Z0-9. ]+?) ?\(")
_SPLIT_RATIO = re.compile(r"SPLIT +([1-9]\d{0,8}) FOR ([1-9]\d{0,8}) ")

_SPLITS = frozenset(("FS", "FI", "RS", "SD"))
_TAKEOVERS = frozenset(("TC", "TO", "TI"))
_RIGHTS = frozenset(("RI", "DI", "ED"))


def action_id(leg: Element) -> str:
    # The legs of one action have the same description, up to the brackets that name each leg's security.
    return leg.text("actionID") or leg.text("description").rpartition("(")[0].strip()


def corporate_action(leg: Element, listing: Activity, legs: list[Element]) -> Activity:
    kind, symbol, shares = stated(leg, "type"), symbol_of(leg), figure(leg, "quantity")
    cash = figure(leg, "proceeds") if kind in _TAKEOVERS or not symbol else leg.number("proceeds") or ZERO
    if not symbol or kind in _RIGHTS:
        return listing._replace(amount=cash, shares=shares if listing.action is Action.BOND else None)
    if "Ca" in codes_of(leg):
        raise leg.unknown("a canceled corporate action")
    moved = listing._replace(symbol=symbol, shares=shares, amount=None)
    is_exchange = {figure(each, "quantity").compare(0) for each in legs} >= {-1, 1}
    if kind in _TAKEOVERS and not is_exchange and shares < 0 < cash:
        return moved._replace(action=Action.CASH_MERGER, amount=cash)
    if kind in _TAKEOVERS and is_exchange and cash >= 0:
        price = abs((leg.number("value") or 0) / shares) if shares > 0 else None
        return moved._replace(
            action=Action.EXCHANGE, group=action_id(leg), amount=cash or None, price=price or None
        )
    if cash:
        raise leg.unknown("a corporate action of both cash and shares")
    if kind in (*_SPLITS, *_TAKEOVERS, "IC") and (is_exchange or kind not in _SPLITS):
        return moved._replace(action=Action.EXCHANGE, group=action_id(leg))
    return _lone_leg(leg, kind, moved, shares)


def _lone_leg(leg: Element, kind: str, moved: Activity, shares: Decimal) -> Activity:
    words = leg.text("description").upper()
    parent = share_ticker(named[1]) if (named := _PARENT.match(words)) else None
    if shares > 0 and (kind == "SO" or (kind == "SD" and parent not in (None, moved.symbol))):
        return moved._replace(action=Action.SPINOFF, parent=parent)
    if shares > 0 and kind in _SPLITS and kind != "RS":
        return moved._replace(action=Action.SPLIT)
    if shares < 0 and kind == "RS" and (ratio := _SPLIT_RATIO.search(words)):
        return moved._replace(action=Action.SPLIT, shares=None, ratio=Fraction(int(ratio[1]), int(ratio[2])))
    if shares < 0 and kind == "DW":
        return moved._replace(action=Action.SELL, shares=-shares, amount=ZERO)
    return moved._replace(action=Action.UNKNOWN, word=kind)
