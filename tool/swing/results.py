"""What `sleeve status`, `rank` and `plan` find. The fields are the keys of their JSON."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tool.book.models.fields import Day
from tool.swing.level_watch import WatchedLevel
from tool.swing.pending import PendingAction


class SleeveState(NamedTuple):
    sleeve: str
    symbol: str | None
    shares: Decimal | None
    value: Decimal | None
    weight: Decimal | None
    target: Decimal


class TriggerState(NamedTuple):
    id: str
    kind: str | None
    text: str | None


class Status(NamedTuple):
    sleeves: list[SleeveState]
    outside: list[str]
    fired: list[TriggerState]
    past_your_price: list[TriggerState]
    unknown: list[TriggerState]
    pending: list[PendingAction]
    levels: list[WatchedLevel]


class RankedName(NamedTuple):
    symbol: str
    sleeve: str | None
    rank: Decimal | None
    ranked_on: date | None
    unranked: str | None
    momentum: Decimal | None
    over_incumbent: Decimal | None
    strength_1m: Decimal | None
    timeframe: str | None
    fired: list[str]
    # What keeps it out of the main sleeve.
    bars: list[str]
    do_not_buy_through: date | None


class Switch(NamedTuple):
    """What it costs to leave the main name."""

    gain: Decimal | None
    tax: Decimal | None
    days: Decimal
    settles: date
    notes: list[str]


class Ranking(NamedTuple):
    incumbent: str | None
    switch: Switch | None
    names: list[RankedName]


class PricedAction(NamedTuple):
    side: str
    symbol: str
    sleeve: str
    date: date
    shares: Decimal | None
    price: Decimal | None
    amount: Decimal | None
    settles: Day | None


class PlanView(NamedTuple):
    today: list[PricedAction]
    waiting: list[PricedAction]
    cash_after: Decimal | None
    notes: list[str]


class Settlement(NamedTuple):
    amount: Decimal
    settles: date


class AccountState(NamedTuple):
    """What all three start with."""

    account: str
    trade_day: date
    value: Decimal | None
    settled: Decimal
    incoming: list[Settlement]
    cash_doubt: str | None
    your_prices: dict[str, Decimal]
    from_runs: list[str]
