"""The household's one list of trades, as a run stores it and `tool trade plan` prints it."""

from decimal import Decimal
from typing import Literal, get_args

from tool.book.models.fields import Day, Flag, Model, Number, Symbol, Whole
from tool.core.doubts import Doubt

Side = Literal["buy", "sell"]
# In the order in which they are met.
Aim = Literal["exit", "breach", "trim", "raise", "harvest", "buy", "drift", "invest"]
AIMS: tuple[Aim, ...] = get_args(Aim)
# The aims that come of the scores, by the action that each carries out.
AIM_OF_ACTION: dict[str, Aim] = {"EXIT": "exit", "TRIM": "trim", "BUY_MORE": "buy"}
# Why a trade is not on the plan's first day: its cash must settle, or the sale that paid for its shares must, or the
# shares that would wash its loss must be sold first.
Delay = Literal["cash", "good_faith", "wash"]


class StoredDoubt(Model):
    """A `Doubt` with its keys, which a tuple would lose in YAML and JSON."""

    cause: str
    remedy: str = ""

    @property
    def sentence(self) -> str:
        return Doubt(self.cause, self.remedy).sentence


class PlannedLot(Model):
    """With the keys of an account's `NamedLot`, whose fields take only text."""

    lot: Day
    shares: Number


class Wait(Model):
    """The tax that the same sale would save, at the same price, if it were made on `until`."""

    reason: Literal["long_term", "wash"]
    until: Day
    saves: Number


class HeldLoss(Model):
    """The loss on lots that are held, which a purchase would wash if they were sold by `through`."""

    loss: Number
    through: Day


class PlannedTrade(Model):
    account: str
    side: Side
    symbol: Symbol
    shares: Number
    # It sells every share of the symbol that the account holds.
    sells_all: Flag = False
    price: Number
    amount: Number
    # Of a taxable sale, as an account's file takes them. Shares at average cost, or with no date, have none.
    lots: list[PlannedLot] = []
    day: Day
    # Zero for a purchase, and in a sheltered account. None if it is unknown.
    gain: Number | None = None
    # What it adds to the year's tax, after the trades before it. None if it is unknown.
    tax: Number | None = None
    # What it adds to the loss that is carried into the next year, likewise.
    carried: Number | None = None
    why: str
    aims: list[Aim] = []
    # Of a harvest's purchase: the symbol that it stands in for.
    replaces: Symbol | None = None
    waits_for: Delay | None = None
    # Left to itself, the broker would sell other lots.
    name_lots: Flag = False
    # The part of its loss that an earlier purchase washes. `gain` is after it.
    disallowed: Number = Decimal(0)
    # The part of that which a sheltered account's purchase washes, so that it joins no basis.
    lost_for_good: Number = Decimal(0)
    waiting: list[Wait] = []
    # Of a sale at a loss: a purchase in any account would wash it.
    do_not_buy_through: Day | None = None
    # Of a harvest whose money the plan leaves in cash: the first trading day after that.
    buy_back_from: Day | None = None
    # Of a purchase: the harvest that it puts off.
    puts_off: HeldLoss | None = None


class Unmet(Model):
    aim: Aim
    # A symbol, a limit's or target's name, or `cash`.
    name: str
    amount: Number | None = None
    why: str
    remedy: str = ""


class Withdrawal(Model):
    """An account's part of the cash that was asked for, and the day by which it has settled."""

    account: str
    amount: Number
    day: Day


class TradePlan(Model):
    trades: list[PlannedTrade] = []
    # What the trades add to the tax of `year`, after netting and carryover. None if a gain is unknown.
    tax: Number | None = None
    year: Whole
    # What they add to the loss that is carried into the next year.
    carried: Number | None = None
    # The accounts that were left out, why `tax` may be wrong, and that a sealed plan's prices were old.
    doubts: list[StoredDoubt] = []
    withdrawals: list[Withdrawal] = []
    unmet: list[Unmet] = []
    # The symbols whose trim or purchase has been made, so that it is not sized again.
    carried_out: list[Symbol] = []
    # False if the search stopped at its limit: the trades break no rule, but may not be the cheapest.
    is_best: Flag = True
