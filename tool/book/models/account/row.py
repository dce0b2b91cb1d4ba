"""What every row of an account has, and the kinds of value that rows take."""

from datetime import date as Date
from datetime import datetime
from decimal import Decimal
from typing import Annotated

from tool.book.models import fields
from tool.book.models.fields import Model, Typed
from tool.core.names import parse_symbol
from tool.core.unquoted import DEBTS, unquoted

Day = Annotated[Date, Typed(fields.parse_date, "a date")]
Moment = Annotated[datetime, Typed(fields.parse_moment, "a day and a time")]
Number = Annotated[Decimal, Typed(fields.parse_number, "a number")]
Positive = Annotated[Decimal, Typed(fields.parse_positive, "a number")]
NotNegative = Annotated[Decimal, Typed(fields.parse_not_negative, "a number")]
Symbol = Annotated[str, Typed(parse_symbol, "a ticker symbol")]

ZERO = Decimal(0)


class Row(Model):
    date: Day
    id: str = ""
    note: str = ""
    posted: Day | None = None


def check_face_value(symbol: str | None, price: Decimal) -> None:
    if price > 20 and unquoted(symbol) in DEBTS:
        raise ValueError("shares are dollars of face value, so a quote of 98.5 is a price of 0.985")
