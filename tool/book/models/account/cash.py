"""Rows that move only cash."""

from decimal import Decimal
from typing import Literal, Self

from pydantic import model_validator

from tool.book.models.account.row import Number, Positive, Row, Symbol
from tool.book.models.fields import Flag

DividendKind = Literal["qualified", "nonqualified", "long_term_gain", "short_term_gain", "exempt"]
_PAYMENTS = ("withdrawal", "fee", "withholding")


class CashRow(Row):
    type: Literal[
        "deposit",
        "withdrawal",
        "dividend",
        "interest",
        "fee",
        "withholding",
        "return_of_capital",
        "cash_in_lieu",
        "adjustment",
        "option",
        "bond",
        "other_asset",
    ]
    amount: Number
    symbol: Symbol | None = None
    kind: DividendKind | None = None
    refund: Flag = False
    fraction: Positive | None = None
    foreign: Flag = False
    prior_year: Flag = False
    word: str = ""

    @model_validator(mode="after")
    def _is_clear(self) -> Self:
        if self.type == "deposit" and self.amount < 0:
            raise ValueError("a deposit cannot be negative; money taken out is `type: withdrawal`")
        is_unnamed = self.type == "return_of_capital" and not self.symbol
        if self.type in ("return_of_capital", "cash_in_lieu") and (is_unnamed or self.amount < 0):
            raise ValueError(f"a {self.type} needs a symbol, and an amount that is not negative")
        if self.fraction and (self.type != "cash_in_lieu" or self.fraction >= 1):
            raise ValueError("only a cash_in_lieu has a fraction, which is less than one share")
        if self.kind and self.type != "dividend":
            raise ValueError("only a dividend has a kind")
        if self.foreign and self.type != "withholding":
            raise ValueError("only a withholding can be foreign")
        if self.prior_year and self.type not in ("dividend", "withholding"):
            raise ValueError("only a dividend or a withholding can be of the prior_year")
        if self.refund and self.type not in ("fee", "withholding"):
            raise ValueError("only a fee or a withholding can be a refund")
        return self

    @property
    def tax_year(self) -> int:
        """What a fund declares in the last quarter and pays in January is income of the old year (IRC 852(b)(7))."""
        return self.date.year - self.prior_year

    @property
    def cash_change(self) -> Decimal:
        # Statements print money going out with a minus sign, and people type it without.
        if self.type in _PAYMENTS:
            return abs(self.amount) if self.refund else -abs(self.amount)
        return self.amount
