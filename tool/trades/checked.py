"""What the trade check finds. The keys are those of the JSON."""

from datetime import date
from decimal import Decimal
from typing import Literal, TypedDict

from tool.portfolio.limits import Limit
from tool.portfolio.tax.rows import Replacement, SoldLot, TaxRates, WashStatus


class Wash(TypedDict):
    status: WashStatus
    disallowed: Decimal
    lost_for_good: Decimal
    clears_on: date | None
    unknown_because: list[str]


class WashOfSale(Wash):
    washed_by: list[Replacement]
    do_not_buy_through: date | None


class GoodFaith(TypedDict):
    risk: bool
    safe_from: date | None


class Cash(TypedDict):
    settled: Decimal
    unsettled: Decimal
    after: Decimal
    # False while the account has only its trades, so that the figures lack its deposits and dividends.
    is_known: bool


class LimitAfter(TypedDict):
    limit: Limit
    value: Decimal
    after: Decimal | None
    breached: bool | None


class BrokersChoice(TypedDict):
    method: str
    lots: list[SoldLot]
    gain: Decimal | None
    tax: Decimal | None


class CheckedTrade(TypedDict):
    symbol: str
    shares: Decimal
    account: str
    price: Decimal
    price_date: date | None
    price_doubt: str | None
    amount: Decimal
    settles: date
    cash: Cash
    limits: list[LimitAfter]
    earnings: date | None
    earnings_estimated: bool
    good_faith: GoodFaith
    warnings: list[str]


class CheckedPurchase(CheckedTrade):
    side: Literal["buy"]
    wash: Wash


class CheckedSale(CheckedTrade):
    side: Literal["sell"]
    lots: list[SoldLot]
    is_taxable: bool
    gain: Decimal | None
    tax: Decimal | None
    tax_year: int
    carried_forward: Decimal | None
    rates: TaxRates
    default_sale: BrokersChoice
    wash: WashOfSale
    # The written calls that it would leave uncovered.
    uncovers: list[str]
