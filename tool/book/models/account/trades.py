"""Rows that trade shares or options."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import model_validator

from tool.book.models.account.row import (
    ZERO,
    Day,
    NotNegative,
    Number,
    Positive,
    Row,
    Symbol,
    check_face_value,
)
from tool.book.models.fields import Flag, Model, Typed
from tool.core.contracts import SHARES_EACH, Contract, contract_in, parse_contract


class NamedLot(Model):
    lot: Day
    shares: Positive


class Trade(Row):
    type: Literal["buy", "sell", "reinvest", "vest"]
    symbol: Symbol
    shares: Positive
    price: NotNegative | None = None
    fees: NotNegative = ZERO
    amount: Number | None = None
    order: str = ""
    lot: Day | None = None
    lots: tuple[NamedLot, ...] = ()
    reinvested: Flag = False
    name: str = ""
    matures: Day | None = None
    to_cover: Flag = False
    espp: Flag = False
    purchase_value: Positive | None = None
    offered: Day | None = None
    offering_value: Positive | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.amount is None:
            if self.price is None and self.type != "vest":
                raise ValueError(f"a {self.type} needs a price or an amount")
        elif self.amount < 0 and self.type == "sell":
            raise ValueError("a sale's amount is the cash received, so it cannot be negative")
        if self.matures:
            check_face_value(self.symbol, self.price or self.net_amount / self.shares)
        if self.offered and self.offered > self.date:
            raise ValueError("the offering cannot have begun after the purchase")
        is_sale = self.type == "sell"
        if (self.is_espp and is_sale) or (self.to_cover and not is_sale):
            raise ValueError("to_cover belongs on a sale, and the ESPP keys on the purchase")
        if self.lot or self.lots:
            if not is_sale:
                raise ValueError("only a sale can name lots")
            if self.lot and self.lots:
                raise ValueError("give lot or lots, not both")
            if self.lots and (named := sum(lot.shares for lot in self.lots)) != self.shares:
                raise ValueError(f"the named lots hold {named} shares, but {self.shares} are sold")
        return self

    @property
    def is_espp(self) -> bool:
        return bool(self.espp or self.purchase_value or self.offered or self.offering_value)

    @property
    def net_amount(self) -> Decimal:
        """What a purchase cost or a sale brought in, after fees. Zero for a vest of unknown value."""
        if self.amount is not None:
            return abs(self.amount)
        gross = self.shares * (self.price or ZERO)
        return gross - self.fees if self.type == "sell" else gross + self.fees


class OptionTrade(Row):
    """`buy_option` and `sell_option` close what is open and open the rest. `option_held` only says that it is held."""

    type: Literal[
        "buy_to_open",
        "sell_to_open",
        "buy_to_close",
        "sell_to_close",
        "buy_option",
        "sell_option",
        "expired",
        "assigned",
        "exercised",
        "option_held",
    ]
    contract: Annotated[str, Typed(parse_contract, "an option's contract")]
    contracts: Positive | None = None
    price: NotNegative | None = None
    fees: NotNegative = ZERO
    amount: Number | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.type.startswith(("buy", "sell")):
            if not self.contracts or (self.price is None and self.amount is None):
                raise ValueError(f"a {self.type} needs contracts, and a price or an amount")
        elif self.price or (self.amount or ZERO) > 0:
            raise ValueError(
                "this row takes only fees; the shares of an assignment are a `buy` or `sell` of their own"
            )
        return self

    @property
    def terms(self) -> Contract:
        return contract_in(self.contract)

    @property
    def symbol(self) -> str:
        return self.terms.symbol

    @property
    def cash_change(self) -> Decimal:
        is_sale = self.type.startswith("sell")
        if self.amount is not None:
            # Closing a worthless option can cost more in fees than it brings.
            return self.amount if self.type == "sell_to_close" else abs(self.amount) * (1 if is_sale else -1)
        gross = (self.contracts or ZERO) * SHARES_EACH * (self.price or ZERO)
        return (gross if is_sale else -gross) - self.fees


class ShortTrade(Row):
    """A plain `buy` covers a short sale too. `short_held` only says how many shares are owed."""

    type: Literal["sell_short", "buy_to_cover", "short_held"]
    symbol: Symbol
    shares: Positive
    price: NotNegative | None = None
    fees: NotNegative = ZERO
    amount: Number | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.type == "short_held":
            if self.price or self.amount or self.fees:
                raise ValueError("a short_held moves no cash; the sale itself is a sell_short")
        elif self.price is None and self.amount is None:
            raise ValueError(f"a {self.type} needs a price or an amount")
        return self

    @property
    def cash_change(self) -> Decimal:
        sign = 1 if self.type == "sell_short" else -1
        if self.amount is not None:
            return sign * abs(self.amount)
        return sign * self.shares * (self.price or ZERO) - self.fees

    @property
    def net_amount(self) -> Decimal:
        return abs(self.cash_change)
