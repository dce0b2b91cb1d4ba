"""Rows that say what a broker or a plan has on record."""

from typing import Literal, Self

from pydantic import model_validator

from tool.book.models.account.row import (
    ZERO,
    Day,
    Moment,
    NotNegative,
    Number,
    Positive,
    Row,
    Symbol,
    check_face_value,
)
from tool.book.models.fields import Flag, Model
from tool.core.unquoted import unquoted


class HeldLot(Model):
    acquired: Day | None = None
    shares: Positive
    basis: NotNegative | None = None
    held_since: Day | None = None


class Count(Row):
    """What is there at the end of the day. A `balance` is checked against the ledger; an `opening` is taken as it."""

    type: Literal["balance", "opening"]
    symbol: Symbol | None = None
    shares: NotNegative | None = None
    amount: Number | None = None
    basis: NotNegative | None = None
    acquired: Day | None = None
    held_since: Day | None = None
    price: Positive | None = None
    name: str = ""
    matures: Day | None = None
    taken: Moment | None = None
    shows: tuple[str, ...] = ()
    lots: tuple[HeldLot, ...] = ()

    @model_validator(mode="after")
    def _counts_one_thing(self) -> Self:
        if self.price:
            if not unquoted(self.symbol):
                raise ValueError("only a symbol that ends in -PLAN, -BILL, -CD or -BOND takes a price here")
            check_face_value(self.symbol, self.price)
        given = (self.symbol is not None, self.shares is not None, self.amount is not None)
        if given not in ((True, True, False), (False, False, True)) and (
            any(given) or self.type == "balance"
        ):
            raise ValueError("give either symbol and shares, or the cash as amount")
        if self.basis is not None and not self.symbol:
            raise ValueError("only a count of shares has a basis")
        if (self.acquired or self.held_since) and not (self.type == "opening" and self.symbol):
            raise ValueError("only an opening with a symbol has an acquired date; a balance lists its `lots`")
        if self.lots and (self.type != "balance" or sum(lot.shares for lot in self.lots) != self.shares):
            raise ValueError("only a balance lists lots, and they must add up to its shares")
        if any(day and day > self.date for day in (self.acquired, *(lot.acquired for lot in self.lots))):
            raise ValueError("the shares cannot have been acquired after this day")
        return self


class Realized(Row):
    """One lot of that day's sale, as the broker reports it. It moves no shares and no cash."""

    type: Literal["realized"]
    symbol: Symbol
    shares: NotNegative
    acquired: Day | None = None
    proceeds: Number | None = None
    basis: NotNegative | None = None
    disallowed: NotNegative = ZERO
    term: Literal["short", "long"] | None = None
    # Whether the broker reported the basis to the IRS.
    covered: Flag | None = None

    @model_validator(mode="after")
    def _was_bought_first(self) -> Self:
        if self.acquired and self.acquired > self.date:
            raise ValueError("the shares cannot have been acquired after they were sold")
        return self


class PlanLot(Row):
    """A day's vest or purchase, as a stock plan reports it. It counts as far as no other row lists the shares."""

    type: Literal["plan_lot"]
    symbol: Symbol
    source: Literal["vest", "espp", "purchase"] | None = None
    shares: NotNegative | None = None
    held: Day | None = None
    price: Positive | None = None
    purchase_value: Positive | None = None
    offered: Day | None = None
    offering_value: Positive | None = None


class PlanSale(Row):
    """One lot of a sale, as a stock plan reports it. It counts as far as no other row lists the sale."""

    type: Literal["plan_sale"]
    symbol: Symbol
    shares: NotNegative
    proceeds: NotNegative
    acquired: Day | None = None
    basis: NotNegative | None = None
