"""The fields of a Flex record. The user picks sections, fields and date format, so anything may be missing."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cache

from tool.book.spellings import DateReader
from tool.brokers.export import Row
from tool.brokers.markup import Element, ticker, without_account_numbers
from tool.brokers.statement import Action, NotUnderstood

_DATE_FIELDS = (
    *("fromDate", "toDate", "whenGenerated", "reportDate", "tradeDate", "dateTime", "date", "settleDate"),
    *("openDateTime", "holdingPeriodDateTime"),
)
_FIGURES = {
    *("quantity", "position", "tradePrice", "price", "proceeds", "taxes", "tax", "ibCommission"),
    *(
        "commission",
        "netCash",
        "amount",
        "accruedInt",
        "cashTransfer",
        "cost",
        "costBasisMoney",
        "endingCash",
    ),
    *("fxRateToBase", "fifoPnlRealized", "value", "positionValue"),
}
# The time follows a semicolon, a comma, a space or nothing.
_DAY_AND_TIME = re.compile(r"(\d{8}|\d{4}-\d\d-\d\d|[^;, ]*)[;, T]*(.*)", re.DOTALL)
# Around a corporate action a symbol is marked for a while, as in ABC.OLD or 20250818172441ABC.
_TEMPORARY_MARK = re.compile(r"^\d{8,14}(?=[A-Z])|\.(OLD|NEW)\d*$")
CASH_TYPES = {
    "Dividends": Action.DIVIDEND,
    "Payment In Lieu Of Dividends": Action.NONQUALIFIED_DIVIDEND,
    "Bond Interest Paid": Action.BOND,  # accrued interest, paid to the seller
    **dict.fromkeys(("Deposits & Withdrawals", "Deposits/Withdrawals"), Action.TRANSFER),
    **dict.fromkeys(("Withholding Tax", "871(m) Withholding"), Action.WITHHOLDING),
    **dict.fromkeys(("Broker Interest Received", "Bond Interest Received"), Action.INTEREST),
    **dict.fromkeys(("Broker Interest Paid", "Other Fees", "Broker Fees", "Advisor Fees"), Action.FEE),
    "Commission Adjustments": Action.FEE,
    **dict.fromkeys(("Other Income", "Price Adjustments"), Action.ADJUSTMENT),
}
TRADES = ("Trade", "TradeConfirm")
REPEATED = "repeats other records at another level of detail"


def record_from(row: Row, tag: str, columns: dict[str, str]) -> Element:
    """A row of a CSV, with each attribute from its column, and its figures spelled as in the XML."""
    row.check_width()
    record = Element(tag, row.source.line)
    for name, column in columns.items():
        if name in _FIGURES and (number := row.number(column)) is not None:
            record.fields[name] = f"{number:f}"
        elif row.has(column):
            record.fields[name] = row.text(column)
    return record


def records_in(element: Element) -> Iterator[Element]:
    for child in element.children:
        if child.fields:
            yield child
        if child.children:
            yield from records_in(child)


def day_and_time(text: str) -> tuple[str, str]:
    parts = _DAY_AND_TIME.match(text)
    return (parts[1], parts[2]) if parts else (text, "")


def missing(record: Element, name: str) -> NotUnderstood:
    return record.refusal(
        f"the record has no {name}; select all fields of this section in the Flex query and run it again"
    )


def stated(record: Element, *names: str) -> str:
    if text := record.text(*names):
        return text
    raise missing(record, names[0])


def figure(record: Element, name: str) -> Decimal:
    if (number := record.number(name)) is None:
        raise missing(record, name)
    return number


def codes_of(record: Element) -> list[str]:
    return record.text("notes", "code").split(";")


@cache
def share_ticker(text: str) -> str | None:
    return ticker(_TEMPORARY_MARK.sub("", text))


def symbol_of(record: Element) -> str | None:
    """None for anything but a stock or fund with a ticker."""
    is_share = stated(record, "assetCategory") in ("STK", "FUND") and record.text("subCategory") != "RIGHT"
    if is_share and "symbol" not in record.fields:
        raise missing(record, "symbol")
    return share_ticker(record.text("symbol")) if is_share else None


def description_of(record: Element) -> str:
    # That of a deposit or a transfer names people and their other accounts.
    if record.tag == "Transfer" or CASH_TYPES.get(record.text("type")) is Action.TRANSFER:
        return record.text("symbol") or "cash transfer"
    description = record.text("description", "symbol", "type")
    return description if record.text("symbol") else without_account_numbers(description)


class Days:
    """A query spells all its dates one way, which only the whole file may show."""

    def __init__(self, accounts: list[Element]) -> None:
        records = (record for each in accounts for record in (each, *records_in(each)))
        texts = {record.text(name) for record in records for name in _DATE_FIELDS}
        self.read_date = cache(DateReader(day_and_time(text)[0] for text in texts))

    def of(self, record: Element, *names: str) -> date:
        try:
            return self.read_date(day_and_time(stated(record, *names))[0])
        except ValueError as error:
            raise record.refusal(
                f"{names[0]}: {error} (the date format is a setting of the Flex query)"
            ) from None

    def stated(self, record: Element, *names: str) -> date | None:
        return self.of(record, *names) if record.text(*names) else None
