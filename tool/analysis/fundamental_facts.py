"""Facts from a company's statements, and its price against them."""

from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from functools import partial

from tool.analysis.capital import capital_figures
from tool.analysis.per_share import PerShare
from tool.analysis.periods import ONLY_YEARLY, Figure, Lacking
from tool.analysis.quarters import Quarters
from tool.analysis.statements import Statements
from tool.analysis.valuations import Conversion, valuation_facts
from tool.book.prices import PriceHistory
from tool.core.figures import plain, rounded
from tool.facts import catalog
from tool.facts.catalog.entry import is_earlier_quarter
from tool.facts.declared import declared
from tool.facts.model import SHARES, Fact, Period
from tool.sources.sec.company import Company


def fundamental_facts(
    symbol: str,
    company: Company,
    history: PriceHistory,
    day: date,
    last_break: date | None,
    conversion: Conversion,
) -> list[Fact]:
    """Raises Lacking if there are no statements at all."""
    if conversion.typed_ratio:
        ratio = conversion.typed_ratio.value
        company = company._replace(shares_per_receipt=None if ratio == 1 else ratio, why_no_ratio="")
    books = Statements(company)
    factors = {on: factor for on, factor in history.splits.items() if on <= day}
    per_share = PerShare(company, books, factors, last_break)
    facts = {name: _fact(symbol, company, name, compute) for name, compute in _reported(books, per_share)}
    return [*facts.values(), *valuation_facts(symbol, company, books, facts, history, day, conversion)]


def _fact(symbol: str, company: Company, name: str, compute: Callable[[], Figure]) -> Fact:
    id, yearly = f"{symbol}/{name}", company.reports_yearly
    entry, named = catalog.entry(id), partial(declared, id, yearly=yearly, gaap="" if yearly else "GAAP ")
    if yearly and (entry.period is Period.QUARTER or is_earlier_quarter(name)):
        return named().absent(ONLY_YEARLY)
    is_of_shares = entry.per_share or entry.unit == SHARES
    aside = " (ordinary shares, not depositary ones)" if company.is_receipt and is_of_shares else ""
    try:
        figure = compute()
    except Lacking as lack:
        return named(aside).absent(str(lack))
    if name.startswith(("eps_q", "eps_yoy")) and len(figure.parts) > 1:
        aside += " (derived)"
    value = Decimal(plain(rounded(figure.value, 4))) if entry.per_share else figure.value
    batch = f"{'report' if any(part.is_inline for part in figure.parts) else 'xbrl'}:{symbol}"
    return named(aside).measured(
        value, figure.end, known=figure.known, currency=company.currency, batch=batch
    )


def _reported(books: Statements, per_share: PerShare) -> Iterator[tuple[str, Callable[[], Figure]]]:
    yield "revenue_ttm", partial(books.revenue.trailing_year, books.end)
    yield from Quarters(books, per_share).figures()
    yield "net_income_ttm", books.net_income
    yield "eps_ttm", per_share.eps_year
    yield "free_cash_flow_ttm", books.free_cash_flow
    yield "fcf_margin", lambda: books.margin(books.free_cash_flow())
    yield "debt", books.debt
    yield "cash", books.cash
    yield "securities", books.securities
    yield "net_cash", books.net_cash
    yield "shares_outstanding", per_share.shares
    yield "shares_yoy", per_share.shares_growth
    yield from capital_figures(books)
