"""Tying the cash of a corporate action to its shares: a merger for cash and stock, and cash in lieu."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from tool.brokers.activity_rows import drafts_of
from tool.brokers.drafts import Draft, draft_from
from tool.brokers.statement import Action, Activity

DAYS_APART = 5
_IN_LIEU_DAYS = 45
_FRACTION = re.compile(r"\b(?:CIL|LIEU) (?:ON|OF|FOR) (0?\.\d+)", re.IGNORECASE)
_LEGS = (Action.EXCHANGE, Action.CASH_MERGER)
_GIVE_SHARES = (Action.EXCHANGE, Action.SPLIT, Action.SPINOFF)


def with_cash_on_exchanges(activities: list[Activity]) -> list[Activity]:
    """A payout that came with new shares is no sale. Its cash goes on the leg that leaves."""
    legs = {at: each for at, each in enumerate(activities) if each.action in _LEGS}
    if not legs:
        return activities
    paid_on = {leg.date for leg in legs.values() if leg.action is Action.CASH_MERGER}
    for day in paid_on - {leg.date for leg in legs.values() if leg.action is Action.EXCHANGE}:
        legs |= _unlabelled_arrival(activities, day)
    before = set(legs)
    for at in [at for at, leg in legs.items() if leg.action is Action.CASH_MERGER and (leg.amount or 0) > 0]:
        _join(legs, at)
    paid = {leg.group for leg in legs.values() if leg.action is Action.CASH_MERGER and leg.amount}
    exchanged = {leg.group for leg in legs.values() if leg.action is Action.EXCHANGE and leg.group}
    for at, leg in legs.items():
        # Fidelity calls the old leg of an all-stock merger a payout too.
        if leg.action is Action.CASH_MERGER and leg.group in exchanged - paid:
            legs[at] = leg._replace(action=Action.EXCHANGE)
    return [legs.get(at, each) for at, each in enumerate(activities) if at in legs or at not in before]


def _unlabelled_arrival(activities: list[Activity], day: date) -> dict[int, Activity]:
    """Some brokers list a merger's new shares as a transfer, which is then the day's only one."""
    moves = {
        at: each
        for at, each in enumerate(activities)
        if each.date == day and each.action is Action.TRANSFER and each.shares
    }
    return {
        at: each._replace(action=Action.EXCHANGE, amount=None, price=None)
        for at, each in moves.items()
        if len(moves) == 1 and each.symbol and (each.shares or 0) > 0 and not each.acquired
    }


def _join(legs: dict[int, Activity], at: int) -> None:
    cash = legs[at]
    near = {other: leg for other, leg in legs.items() if abs((leg.date - cash.date).days) <= DAYS_APART}
    del near[at]
    counts = [
        other
        for other, leg in near.items()
        if leg.action is Action.CASH_MERGER and leg.shares and not leg.amount and not cash.shares
    ]
    counts = [other for other in counts if _is_related(cash, near[other])] or counts
    paid_for = near[counts[0]] if counts else cash
    exchanged = {other: leg for other, leg in near.items() if leg.action is Action.EXCHANGE}
    leaving = [other for other, leg in exchanged.items() if (leg.shares or 0) < 0]
    arriving = [other for other, leg in exchanged.items() if (leg.shares or 0) > 0 and leg.symbol]
    own = [other for other in leaving if _is_related(paid_for, near[other]) or _is_related(cash, near[other])]
    if not paid_for.shares and len(leaving) == 1 and not own:
        own = leaving if any(_is_related(cash, near[other]) for other in arriving) else []
    shares = abs(paid_for.shares or Decimal(0))
    if len(own) == 1 and arriving:
        out = near[own[0]]
        legs[own[0]] = out._replace(
            shares=(out.shares or Decimal(0)) - (0 if shares == -(out.shares or 0) else shares),
            amount=(out.amount or 0) + (cash.amount or Decimal(0)),
        )
        del legs[at]
    elif shares and (into := _lone_arrival(cash, [near[each] for each in arriving], len(leaving))):
        legs[at] = paid_for._replace(
            action=Action.EXCHANGE,
            meant=Action.CASH_MERGER,
            symbol=cash.symbol if cash.symbol not in (None, into.symbol) else paid_for.symbol,
            shares=-shares,
            amount=cash.amount,
            price=None,
            group=into.group,
        )
    else:
        return
    if counts:
        del legs[counts[0]]


def _lone_arrival(cash: Activity, arriving: list[Activity], leaving: int) -> Activity | None:
    if same := [leg for leg in arriving if cash.group and leg.group == cash.group and not leaving]:
        return same[0]
    if len(arriving) <= leaving:
        return None
    return min(arriving, key=lambda leg: (leg.group != cash.group, abs(leg.date - cash.date)))


def _is_related(one: Activity, other: Activity) -> bool:
    marks = ((each.symbol, each.cusip, company(each)) for each in (one, other))
    return any(mine and mine == theirs for mine, theirs in zip(*marks, strict=True))


def company(activity: Activity, words: int = 2) -> list[str]:
    return re.findall("[A-Z0-9]+", activity.description.upper())[:words]


def cash_in_lieu(cash: Activity, activities: list[Activity]) -> Iterator[Draft]:
    """With its fraction if the row gives it. A row with no ticker is of the shares that arrived just before."""
    near = [
        each
        for each in activities
        if each.action in _GIVE_SHARES
        and each.symbol
        and -DAYS_APART <= (cash.date - each.date).days <= _IN_LIEU_DAYS
        and (each.shares or 1) > 0
    ]
    symbols = {each.symbol for each in [each for each in near if _is_related(cash, each)] or near}
    symbol = cash.symbol or (symbols.pop() if len(symbols) == 1 else cash.cusip or None)
    stated = _FRACTION.search(cash.description)
    fraction = Decimal(stated[1]) if stated else abs(cash.shares or Decimal(0))
    for old, new in zip(drafts_of(cash), drafts_of(cash._replace(symbol=symbol)), strict=True):
        if not symbol and (cash.amount or 0) > 0:
            new = draft_from(cash, "cash_in_lieu", amount=new.fields["amount"])
        new = new.changed(fraction=fraction) if 0 < fraction < 1 and new.row.type == "cash_in_lieu" else new
        yield new if cash.symbol else new.succeeding(old)
