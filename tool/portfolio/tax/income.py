"""A year's dividends, interest and tax withheld, as the brokers labelled them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple, TypedDict

from tool.book.models.account import CashRow, Trade, Transaction
from tool.core.doubts import Doubt
from tool.core.figures import cents
from tool.core.unquoted import is_treasury
from tool.ledger import doubts
from tool.ledger.account_ledger import Ledger
from tool.ledger.household import Household
from tool.ledger.lots import ZERO
from tool.portfolio.tax.partial_years import PartialYears

_DIVIDENDS = ("qualified", "nonqualified", "unclassified", "short_term_gain")
_NOT_EARNED = ("return_of_capital", "foreign_tax", "withholding")
_KINDS = (*_DIVIDENDS, "long_term_gain", "interest", "exempt", *_NOT_EARNED)


class Payer(TypedDict):
    account: str
    symbol: str | None
    amount: Decimal


class Income(NamedTuple):
    """The totals are of taxable accounts; what sheltered ones earned is given apart."""

    year: int
    total: Decimal
    dividends: Decimal
    by_kind: dict[str, Decimal]
    # The part of the interest that states do not tax (31 U.S.C. 3124).
    treasury_interest: Decimal
    sheltered: Decimal
    payers: list[Payer]
    doubts: list[Doubt]


def income(household: Household, year: int) -> Income:
    taxable = dict.fromkeys(_KINDS, ZERO)
    sheltered, by_payer = ZERO, defaultdict[tuple[str, str | None], Decimal](Decimal)
    for name, ledger in household.ledgers.items():
        for kind, amount, symbol in _earnings(ledger, year, household.through):
            is_earned = kind not in _NOT_EARNED
            if ledger.is_taxable:
                taxable[kind] += amount
            if is_earned and ledger.is_taxable:
                by_payer[name, symbol] += amount
            elif is_earned:
                sheltered += amount
    payers = sorted(by_payer.items(), key=lambda entry: -entry[1])
    return Income(
        year,
        total=cents(sum(by_payer.values(), ZERO)),
        dividends=cents(sum((taxable[kind] for kind in _DIVIDENDS), ZERO)),
        by_kind={kind: cents(amount) for kind, amount in taxable.items()},
        treasury_interest=cents(sum((amount for (_, symbol), amount in payers if is_treasury(symbol)), ZERO)),
        sheltered=cents(sheltered),
        payers=[
            Payer(account=name, symbol=symbol, amount=cents(amount)) for (name, symbol), amount in payers
        ],
        doubts=_doubts(household, year),
    )


def _doubts(household: Household, year: int) -> list[Doubt]:
    # What a bond pays back may hold interest.
    of_bonds = (
        doubts.of_unread_row(name, row)
        for name, ledger in household.ledgers.items()
        for row in (ledger.account.transactions if ledger.is_taxable else ())
        if type(row) is CashRow
        and row.type == "bond"
        and row.date.year == year
        and row.date <= household.through
    )
    of_rows = doubts.of_year(household.ledgers.values(), "income", year)
    return doubts.distinct([*of_rows, *of_bonds, *PartialYears(household, of_income=True).doubts(year)])


def _earnings(ledger: Ledger, year: int, through: date) -> Iterator[tuple[str, Decimal, str | None]]:
    rows = (row for row in ledger.account.transactions if _tax_year(row) == year and row.date <= through)
    yield from filter(None, map(_income_of, rows))
    yield from (("interest", amount, symbol) for day, symbol, amount in ledger.discounts if day.year == year)


def _tax_year(row: Transaction) -> int:
    return row.tax_year if type(row) is CashRow else row.date.year


def _income_of(row: Transaction) -> tuple[str, Decimal, str | None] | None:
    if type(row) is Trade and row.type == "reinvest":
        return "unclassified", cents(row.net_amount), row.symbol
    if type(row) is not CashRow:
        return None
    if row.type == "dividend":
        return row.kind or "unclassified", row.amount, row.symbol
    if row.type == "withholding":
        return "foreign_tax" if row.foreign else row.type, -row.cash_change, row.symbol
    return (row.type, row.amount, row.symbol) if row.type in _KINDS else None
