"""An account and its transactions."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from tool.book.models.fields import Day, Model, NotNegative, Number, Positive, Ratio, Symbol

AccountKind = Literal["taxable", "ira", "roth", "401k", "hsa"]
LotMethod = Literal["fifo", "lifo", "hifo"]


class Row(Model):
    date: Day
    id: str = ""
    note: str = ""


class CashRow(Row):
    type: Literal["deposit", "withdrawal", "dividend", "interest", "fee"]
    amount: Number
    symbol: Symbol | None = None

    @model_validator(mode="after")
    def _is_clear(self) -> Self:
        if self.type == "deposit" and self.amount < 0:
            raise ValueError("a deposit cannot be negative; money taken out is `type: withdrawal`")
        return self

    @property
    def cash_change(self) -> Decimal:
        # Statements print money going out with a minus sign, and people type it without.
        return -abs(self.amount) if self.type in ("withdrawal", "fee") else self.amount


class NamedLot(Model):
    lot: Day
    shares: Positive


class Trade(Row):
    type: Literal["buy", "sell", "reinvest"]
    symbol: Symbol
    shares: Positive
    price: NotNegative | None = None
    fees: NotNegative = Decimal(0)
    amount: Number | None = None
    order: str = ""
    lot: Day | None = None
    lots: tuple[NamedLot, ...] = ()

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.price is None and self.amount is None:
            raise ValueError(f"a {self.type} needs a price or an amount")
        if self.type == "sell" and self.amount is not None and self.amount < 0:
            raise ValueError("a sale's amount is the cash received, so it cannot be negative")
        if self.lot or self.lots:
            if self.type != "sell":
                raise ValueError("only a sale can name lots")
            if self.lot and self.lots:
                raise ValueError("give lot or lots, not both")
            if self.lots and (named := sum(lot.shares for lot in self.lots)) != self.shares:
                raise ValueError(f"the named lots hold {named} shares, but {self.shares} are sold")
        return self

    @property
    def net_amount(self) -> Decimal:
        """What a purchase cost or a sale brought in, after fees."""
        if self.amount is not None:
            return abs(self.amount)
        gross = self.shares * (self.price or 0)
        return gross - self.fees if self.type == "sell" else gross + self.fees


class Split(Row):
    type: Literal["split"]
    symbol: Symbol
    ratio: Ratio


class Balance(Row):
    """What a statement says is there at the end of the day: shares of a symbol, or cash."""

    type: Literal["balance"]
    symbol: Symbol | None = None
    shares: NotNegative | None = None
    amount: Number | None = None

    @model_validator(mode="after")
    def _asserts_one_thing(self) -> Self:
        given = (self.symbol is not None, self.shares is not None, self.amount is not None)
        if given not in ((True, True, False), (False, False, True)):
            raise ValueError("a balance gives either symbol and shares, or the cash as amount")
        return self


Transaction = CashRow | Trade | Split | Balance


class Account(Model):
    kind: AccountKind
    lot_method: LotMethod = "fifo"
    complete_through: Day | None = None
    notes: str = ""
    transactions: list[Annotated[Transaction, Field(discriminator="type")]] = []
