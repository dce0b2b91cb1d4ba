"""Facts from a company's statements, and its price against them."""

from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from functools import partial

from tool.analysis.per_share import PerShare
from tool.analysis.periods import Figure, Lacking
from tool.analysis.statements import Statements
from tool.analysis.valuations import Conversion, valuation_facts
from tool.book.prices import PriceHistory
from tool.core.figures import plain, rounded
from tool.facts.model import RATIO, SHARES, USD, Fact, absent, measured
from tool.sources.sec.company import Company

# `USD` stands for the currency of the statements.
LABELS = {
    "revenue_ttm": ("Revenue, TTM", USD),
    "revenue_q": ("Revenue, latest quarter", USD),
    "revenue_yoy": ("Quarter's revenue on a year ago", RATIO),
    "gross_margin": ("Gross margin, TTM", RATIO),
    "operating_margin": ("Operating margin, TTM", RATIO),
    "net_margin": ("Net margin, TTM", RATIO),
    "net_income_ttm": ("Net income, TTM", USD),
    "eps_ttm": ("Diluted GAAP EPS, TTM", USD),
    "eps_q": ("Diluted GAAP EPS, latest quarter", USD),
    "eps_yoy": ("Quarter's EPS on a year ago", RATIO),
    "free_cash_flow_ttm": ("Free cash flow, TTM", USD),
    "fcf_margin": ("Free cash flow margin, TTM", RATIO),
    "debt": ("Debt", USD),
    "cash": ("Cash, without securities", USD),
    "securities": ("Marketable securities", USD),
    "net_cash": ("Cash and securities, less debt", USD),
    "shares_outstanding": ("Shares outstanding", SHARES),
}
_QUARTERLY = ("revenue_q", "revenue_yoy", "eps_q", "eps_yoy")
_PER_SHARE = ("eps_ttm", "eps_q", "shares_outstanding")


def fundamental_facts(
    symbol: str,
    company: Company,
    history: PriceHistory,
    day: date,
    unmarked_split: date | None,
    conversion: Conversion,
) -> list[Fact]:
    """Raises Lacking if there are no statements at all."""
    if conversion.typed_ratio:
        ratio = conversion.typed_ratio.value
        company = company._replace(shares_per_receipt=None if ratio == 1 else ratio, why_no_ratio="")
    books = Statements(company)
    factors = {on: factor for on, factor in history.splits.items() if on <= day}
    per_share = PerShare(company, books, factors, unmarked_split)
    facts = {name: _fact(symbol, company, name, compute) for name, compute in _reported(books, per_share)}
    return [*facts.values(), *valuation_facts(symbol, company, books, facts, history, day, conversion)]


def _fact(symbol: str, company: Company, name: str, compute: Callable[[], Figure]) -> Fact:
    id, (label, unit) = f"{symbol}/{name}", LABELS[name]
    if company.reports_yearly:
        label = label.replace("TTM", "latest year").replace("GAAP ", "")
        if name in _QUARTERLY:
            return absent(id, label, "a foreign issuer tags only its annual report")
    if company.is_receipt and name in _PER_SHARE:
        label += " (ordinary shares, not depositary ones)"
    try:
        figure = compute()
    except Lacking as lack:
        return absent(id, label, str(lack))
    if name in ("eps_q", "eps_yoy") and len(figure.parts) > 1:
        label += " (derived)"
    value = Decimal(plain(rounded(figure.value, 4))) if name in ("eps_q", "eps_ttm") else figure.value
    batch = f"{'report' if any(part.is_inline for part in figure.parts) else 'xbrl'}:{symbol}"
    fact = measured(id, label, value, company.currency if unit == USD else unit, figure.end, batch=batch)
    return fact._replace(known=figure.known)


def _reported(books: Statements, per_share: PerShare) -> Iterator[tuple[str, Callable[[], Figure]]]:
    yield "revenue_ttm", partial(books.revenue.trailing_year, books.end)
    yield "revenue_q", partial(books.revenue.quarter, books.end)
    yield "revenue_yoy", books.revenue_growth
    yield "gross_margin", lambda: books.margin(books.gross_profit())
    yield "operating_margin", lambda: books.margin(books.year_of(books.lines.operating_income))
    yield "net_margin", lambda: books.margin(books.net_income())
    yield "net_income_ttm", books.net_income
    yield "eps_ttm", per_share.eps_year
    yield "eps_q", partial(per_share.eps_quarter, books.end)
    yield "eps_yoy", per_share.eps_growth
    yield "free_cash_flow_ttm", books.free_cash_flow
    yield "fcf_margin", lambda: books.margin(books.free_cash_flow())
    yield "debt", books.debt
    yield "cash", books.cash
    yield "securities", books.securities
    yield "net_cash", books.net_cash
    yield "shares_outstanding", per_share.shares
