"""The rows that the harvest and the trade check give. Their keys are those of the JSON."""

from datetime import date
from decimal import Decimal
from typing import Literal, TypedDict

from tool.book.models.tax import TaxPolicy
from tool.core.figures import cents
from tool.ledger.netting import Terms

WashStatus = Literal["clear", "wash", "unknown"]


class ByTerm(TypedDict):
    short_term: Decimal
    long_term: Decimal


class TaxRates(ByTerm):
    assumed: bool


class Term(TypedDict):
    term: str | None
    long_term_on: date | None
    days_to_long_term: int | None


class SoldLot(Term):
    acquired: date | None
    shares: Decimal
    basis: Decimal | None
    disallowed: Decimal
    gain: Decimal | None


class Held(TypedDict):
    account: str
    symbol: str


class Replacement(Held):
    """A purchase that would wash a loss."""

    acquired: date | None
    shares: Decimal
    for_good: bool


class Reinvestment(Held):
    expected: date
    # The account is known past its day, and lists none. It may be late, or have been turned off.
    is_overdue: bool


class Barred(Held):
    """`symbol` is not to be bought. `followed_in` is the review of a sale that no account lists yet."""

    through: date
    safe_from: date
    sold: date
    sold_as: str
    shares: Decimal | None
    loss: Decimal | None
    followed_in: str | None
    because: str


class TurningLongTerm(Held):
    lot: date | None
    shares: Decimal
    gain: Decimal | None
    long_term_on: date


class DefaultSale(TypedDict):
    """What the broker would sell if no lot were named."""

    method: str
    is_this_lot: bool
    lots: list[date | None]
    gain: Decimal | None
    disallowed: Decimal


class LosingLot(Held, Term):
    shares: Decimal
    loss: Decimal
    status: WashStatus
    lot: date | None
    basis: Decimal
    value: Decimal
    price_date: date | None
    tax_saving: Decimal
    carried_forward: Decimal | None
    disallowed: Decimal
    lost_for_good: Decimal
    washed_by: list[Replacement]
    clears_on: date | None
    unknown_because: list[str]
    default_sale: DefaultSale
    reinvestments: list[Reinvestment]
    # The written calls that selling it would leave uncovered.
    uncovers: list[str]
    swap_partners: list[str]
    do_not_buy_through: date


class OutOfDate(TypedDict):
    account: str
    complete_through: date | None
    fetch: str
    cause: str
    remedy: str


class HarvestSummary(TypedDict):
    date: date
    tax_year: int
    last_trading_day: date
    lots: int
    loss: Decimal
    disallowed: Decimal
    tax_saving: Decimal
    carried_forward: Decimal | None
    realised: ByTerm
    carryover: ByTerm
    rates: TaxRates
    out_of_date: list[OutOfDate]
    do_not_buy: list[Barred]
    reinvestments: list[Reinvestment]
    turning_long_term: list[TurningLongTerm]
    warnings: list[str]


def in_cents(terms: Terms) -> ByTerm:
    return {"short_term": cents(terms.short), "long_term": cents(terms.long)}


def rates_of(policy: TaxPolicy) -> TaxRates:
    return {
        "short_term": policy.short_term_rate,
        "long_term": policy.long_term_rate,
        "assumed": policy.rates_are_assumed,
    }
