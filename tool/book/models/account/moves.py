"""Rows that change a holding with no trade: corporate actions and transfers."""

from typing import Literal, Self

from pydantic import model_validator

from tool.book.models.account.row import Day, NotNegative, Number, Positive, Row, Symbol
from tool.book.models.fields import Ratio, Share


class Split(Row):
    """Brokers give the shares that a split `added`, which are negative for a reverse split, and not its ratio."""

    type: Literal["split"]
    symbol: Symbol
    ratio: Ratio | None = None
    added: Number | None = None
    # What was held before it, if the broker says.
    shares: Positive | None = None

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if (self.ratio is None) == (self.added is None):
            raise ValueError("a split needs either a ratio or the shares added")
        return self


class Exchange(Row):
    """A rename or a merger turns `symbol` into `to`. A spin-off leaves `symbol`, and adds `to`."""

    type: Literal["rename", "merger", "spinoff"]
    symbol: Symbol | None = None
    to: Symbol
    shares: Positive | None = None
    ratio: Ratio | None = None
    new_shares: Positive | None = None
    basis_share: Share | None = None
    amount: NotNegative | None = None
    price: NotNegative | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.symbol and (self.type != "spinoff" or not self.new_shares):
            raise ValueError(f"a {self.type} needs the symbol that was held")
        if self.symbol == self.to:
            raise ValueError("symbol and to are the same; a change in the count of shares is a split")
        sizes = (self.ratio is not None) + (self.new_shares is not None)
        if sizes != (self.type != "rename"):
            needs = "no ratio or new_shares" if self.type == "rename" else "either a ratio or new_shares"
            raise ValueError(f"a {self.type} takes {needs}")
        if self.basis_share is not None and self.type != "spinoff":
            raise ValueError("only a spinoff has a basis_share")
        if (self.amount or self.price) and self.type != "merger":
            raise ValueError("only a merger has an amount and a price")
        return self


class Transfer(Row):
    type: Literal["transfer_in", "transfer_out"]
    symbol: Symbol
    shares: Positive
    basis: NotNegative | None = None
    acquired: Day | None = None
    lot: Day | None = None
    to: str = ""
    received_as: Literal["gift", "inheritance"] | None = None
    value: NotNegative | None = None

    @model_validator(mode="after")
    def _fits_its_direction(self) -> Self:
        if self.type == "transfer_in" and (self.lot or self.to):
            raise ValueError("lot and to belong on the transfer_out")
        if self.type == "transfer_out" and (self.basis is not None or self.acquired):
            raise ValueError("basis and acquired belong on the transfer_in")
        if self.received_as and self.type != "transfer_in":
            raise ValueError("received_as belongs on a transfer_in")
        if self.value is not None and not self.received_as:
            raise ValueError("only a gift or an inheritance has a value; say which with received_as")
        if self.acquired and self.acquired > self.date:
            raise ValueError("the shares cannot have been acquired after they arrived")
        return self
