"""Shares that move without a trade: transfers, splits and exchanges."""

from decimal import Decimal
from fractions import Fraction

from tool.brokers.formats.ofx.records import figure, memo_of, stated_day
from tool.brokers.formats.ofx.securities import Security
from tool.brokers.history_rows import described
from tool.brokers.markup import NO_SHORT_SALES, Element
from tool.brokers.statement import Action, Activity
from tool.ledger.lots import ZERO

_SHARE_MEMOS = {
    r"TRANSFER OF A|\bACATS?\b": Action.TRANSFER,
    r"SPIN[- ]?OFF": Action.SPINOFF,
    r"REVERSE (STOCK )?SPLIT|\bR/S\b|MERGER|(NAME|CUSIP|SYMBOL) CHANGE|CLASS CONVERSION": Action.EXCHANGE,
    r"\bSPLIT|STOCK DIV": Action.SPLIT,
}


def _shares_moved(record: Element, security: Security, listing: Activity, shares: Decimal) -> Activity:
    memo = memo_of(record)
    action = described(memo, _SHARE_MEMOS) or Action.TRANSFER
    if shares < 0 and action is not Action.TRANSFER:
        action = Action.EXCHANGE
    # A company that is gone has often lost its ticker too.
    is_old_leg = shares < 0 and action is Action.EXCHANGE and listing.action is Action.OTHER_ASSET
    if not security.symbol and not is_old_leg:
        return listing
    return listing._replace(action=action, symbol=security.symbol, shares=shares, amount=None)


def trade_without_cash(record: Element, security: Security, listing: Activity, shares: Decimal) -> Activity:
    """Taken as a trade, it would give a basis or proceeds of zero."""
    if shares < 0 and "WORTHLESS" in memo_of(record):
        return listing._replace(action=Action.SELL, symbol=security.symbol, shares=-shares)
    moved = _shares_moved(record, security, listing, shares)
    if moved.action is Action.TRANSFER and "TRANSFER" not in memo_of(record):
        raise record.unknown("a trade with a TOTAL of zero")
    return moved


def transfer_activity(record: Element, security: Security, listing: Activity) -> Activity:
    units, direction = figure(record, "UNITS"), record.text("TFERACTION")
    if direction not in ("IN", "OUT"):
        raise record.unknown("a transfer that is neither IN nor OUT")
    shares = abs(units) if direction == "IN" else -abs(units)
    if security.is_sweep:
        return listing._replace(action=Action.TRANSFER, amount=shares)
    if security.symbol and record.text("POSTYPE") == "SHORT":
        raise record.refusal(NO_SHORT_SALES)
    moved = _shares_moved(record, security, listing, shares) if shares else listing
    if moved is listing and shares and listing.action is not Action.OPTION:
        price = record.number("UNITPRICE")
        return listing._replace(shares=shares, price=price, meant=Action.TRANSFER, word=memo_of(record))
    if moved.action is not Action.TRANSFER or shares < 0:
        return moved
    # The format does not say whether this is for one share or for all, so it is shown but not used.
    if cost := record.number("AVGCOSTBASIS"):
        moved = moved._replace(description=f"{security.name} (average cost basis given as {cost})")
    return moved._replace(acquired=stated_day(record, "DTPURCHASE"))


def split_activities(record: Element, security: Security, listing: Activity) -> list[Activity]:
    cash = record.number("FRACCASH") or ZERO
    if not security.symbol:
        return [listing._replace(amount=cash)]
    split = listing._replace(action=Action.SPLIT, symbol=security.symbol, amount=None)
    in_lieu = [split._replace(action=Action.CASH_IN_LIEU, amount=cash)] if cash else []
    old, new = record.number("OLDUNITS") or ZERO, record.number("NEWUNITS") or ZERO
    # Shares rather than the ratio, since the cash and margin sides each have a record of the same split.
    if 0 < old < new:
        return [split._replace(shares=new - old), *in_lieu]
    if 0 < new < old:
        return [*(split._replace(action=Action.EXCHANGE, shares=shares) for shares in (-old, new)), *in_lieu]
    after, before = figure(record, "NUMERATOR"), figure(record, "DENOMINATOR")
    if min(after, before) <= 0 or min(old, new) < 0:
        raise record.unknown("a split with these figures")
    return [split._replace(ratio=Fraction(after) / Fraction(before)), *in_lieu]


def settle_legs(activities: list[Activity]) -> None:
    """OFX does not tie the legs of an exchange together, so what one leg is can depend on the rest of its day."""
    legs = [
        (index, each, each.shares > 0)
        for index, each in enumerate(activities)
        if each.action in (Action.EXCHANGE, Action.SPLIT) and each.shares
    ]
    leaving = {(leg.date, leg.symbol) for _, leg, arrives in legs if not arrives}
    arriving = {(leg.date, leg.symbol) for _, leg, arrives in legs if arrives}
    days_with_arrivals = {day for day, _ in arriving}
    for index, leg, _ in legs:
        if (leg.date, leg.symbol) in leaving and (leg.date, leg.symbol) in arriving:
            activities[index] = leg._replace(action=Action.EXCHANGE, group=leg.symbol or "")
        elif leg.action is Action.SPLIT and (leg.date, None) in leaving:
            activities[index] = leg._replace(action=Action.EXCHANGE)
        elif not leg.symbol and leg.date not in days_with_arrivals:
            activities[index] = leg._replace(action=Action.OTHER_ASSET, shares=None, amount=ZERO)
