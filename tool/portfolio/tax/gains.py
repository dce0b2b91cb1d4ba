"""A year's realised gains, and the rows of Form 8949."""

import csv
import io
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from operator import attrgetter
from typing import TypedDict

from tool.book.models.tax import TaxPolicy
from tool.core.figures import cents, cents_or_none, money, rounded
from tool.core.names import counted, some_of
from tool.ledger.completeness import stale_accounts
from tool.ledger.household import Household
from tool.ledger.lots import ZERO, total
from tool.ledger.sales import Sale, joined
from tool.ledger.tax_years import TaxYears
from tool.ledger.washes import WINDOW
from tool.portfolio.tax.harvest import in_cents, rates_of
from tool.portfolio.tax.rows import ByTerm, Held, TaxRates

_COLUMNS = (
    "Description",
    "Date acquired",
    "Date sold",
    "Proceeds",
    "Cost basis",
    "Code",
    "Adjustment",
    "Gain or loss",
    "Part",
    "Account",
)


Source = TypedDict("Source", {"from": str})


class CarriedIn(ByTerm, Source):
    """`from` is `policy` or `ledger`."""


class UnknownSales(TypedDict):
    sales: int
    proceeds: Decimal
    gain: Decimal | None


class GainsSummary(ByTerm):
    year: int
    disallowed: Decimal
    lost_for_good: Decimal
    long_term_distributions: Decimal
    carryover: CarriedIn
    taxable: ByTerm
    deduction: Decimal
    carried_forward: ByTerm
    estimated_tax: Decimal
    rates: TaxRates
    complete: bool
    doubts: list[str]
    unknown: UnknownSales


class SaleRow(Held):
    shares: Decimal
    acquired: date | None
    sold: date
    proceeds: Decimal
    basis: Decimal | None
    disallowed: Decimal
    gain: Decimal | None
    term: str | None
    note: str | None
    provisional: bool


class Gains:
    def __init__(self, household: Household, policy: TaxPolicy, year: int) -> None:
        self.household = household
        self.policy = policy
        self.year = year
        self.years = TaxYears(household, policy)
        self.sales = joined(self.years.sales[year])
        self.doubts = self.years.all_doubts(year)

    def summary(self) -> GainsSummary:
        years, year = self.years, self.year
        netted, unknown = years.netted(year), years.unknown(year)
        return {
            "year": year,
            **in_cents(years.realised(year)),
            "disallowed": cents(sum(map(attrgetter("disallowed"), self.sales), ZERO)),
            "lost_for_good": cents(sum(filter(None, map(attrgetter("lost"), self.sales)), ZERO)),
            "long_term_distributions": cents(years.distributions[year]),
            "carryover": {
                **in_cents(years.carryover(year)),
                "from": "policy" if year in self.policy.carryover else "ledger",
            },
            "taxable": in_cents(netted.taxable),
            "deduction": cents(netted.deduction),
            "carried_forward": in_cents(netted.carried_forward),
            "estimated_tax": cents(netted.tax),
            "rates": rates_of(self.policy),
            "complete": not unknown and not self.doubts,
            "doubts": list(map(str, self.doubts)),
            "unknown": {
                "sales": len(unknown),
                "proceeds": cents(sum((sale.proceeds for sale in unknown), ZERO)),
                "gain": cents_or_none(total(sale.gain for sale in unknown)),
            },
        }

    def warnings(self) -> Iterator[str]:
        today = self.household.through
        if unknown := self.years.unknown(self.year):
            symbols = some_of(dict.fromkeys(sale.lot.holder.symbol for sale in unknown))
            yield (
                f"Left out of the totals: {counted(len(unknown), 'sale')} of "
                f"{symbols}, whose basis or term is not known."
            )
        if lacking := sorted({sale.symbol for sale in unknown if sale.lot.behind}):
            yield f"The account lacks a split of {some_of(lacking)} that came before those sales; see tool validate."
        if any(sale.lot.basis is None for sale in unknown):
            yield "If one of those was at a loss, the basis of shares bought within 30 days of it is higher than shown."
        yield from (doubt.sentence for doubt in self.doubts)
        if open_losses := [sale for sale in self.sales if sale.unmatched and sale.sold + WINDOW >= today]:
            loss = money(cents(sum((sale.open_loss for sale in open_losses), ZERO)))
            yield f"{loss} of the losses can still be washed by a purchase through {open_losses[-1].sold + WINDOW}."
        if any(sale.uncertain for sale in self.sales):
            yield "A purchase in a 401(k) or HSA is counted as washing a loss for good. No ruling settles that."
        needed = min(self.sales[-1].sold + WINDOW, today - timedelta(1)) if self.sales else None
        if stale := [
            each.name for each in stale_accounts(self.household) if needed and not each.covers(needed)
        ]:
            yield f"Not known to be up to date, so a wash may be missed: {some_of(stale)}."

    def form_8949(self) -> str:
        """Short-term rows first. What is not known is blank."""
        part = _COLUMNS.index("Part")
        rows = sorted(
            (row for sale in self.sales for row in _form_rows(sale)), key=lambda row: row[part] or "~"
        )
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([_COLUMNS, *rows])
        return text.getvalue()


def sale_row(sale: Sale) -> SaleRow:
    lot = sale.lot
    return {
        "account": lot.holder.account,
        "symbol": lot.holder.symbol,
        "shares": rounded(lot.shares, 9),
        "acquired": lot.acquired,
        "sold": sale.sold,
        "proceeds": cents(sale.proceeds),
        "basis": cents_or_none(lot.basis),
        "disallowed": cents(sale.disallowed),
        "gain": cents_or_none(sale.gain),
        "term": sale.term,
        "note": sale.what or None,
        "provisional": sale.doubt is not None,
    }


def _form_rows(sale: Sale) -> Iterator[list[str]]:
    lot, recast = sale.lot, cents(sale.recast_loss)
    symbol = lot.holder.symbol
    what = f"{sale.what} on {symbol}" if sale.what else lot.holder.describe(lot.shares)
    dates = [f"{day:%m/%d/%Y}" if day else "" for day in (lot.acquired, sale.sold)]
    account = _as_text(lot.holder.account)

    def row(
        description: str, proceeds: Decimal, basis: Decimal | None, washed: Decimal, part: str
    ) -> list[str]:
        gain = None if basis is None else proceeds - basis + washed
        figures = (proceeds, basis, "W" if washed else None, washed or None, gain)
        return [description, *dates, *("" if each is None else str(each) for each in figures), part, account]

    basis = None if lot.basis is None else cents(lot.basis) - recast
    yield row(
        what,
        cents(sale.proceeds),
        basis,
        cents(sale.disallowed),
        {"short": "I", "long": "II", None: ""}[sale.term],
    )
    if recast:
        yield row(f"{what}, loss made long-term by distributions", cents(ZERO), recast, ZERO, "II")


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts with one of these as a formula."""
    return f"'{cell}" if cell.lstrip()[:1] in ("=", "+", "-", "@") else cell
