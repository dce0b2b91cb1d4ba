"""What a company ties up, spends and hands back, and what it earns on its capital."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial

from tool.analysis.lines import Column
from tool.analysis.periods import Figure, Lacking, Series
from tool.analysis.statements import Statements, growth
from tool.sources.sec import tags
from tool.sources.sec.company import Reported


def capital_figures(books: Statements) -> Iterator[tuple[str, Callable[[], Figure]]]:
    yield "inventory", lambda: _inventories(books).at(books.end)
    yield "inventory_yoy", partial(_inventory_growth, books)
    yield "capex_ttm", books.capital_spending
    yield "stock_pay_ttm", partial(_paid, books, tags.STOCK_PAY, "stock pay")
    yield "buybacks_ttm", partial(_paid, books, tags.BUYBACKS, "purchase of its common shares")
    yield "return_on_capital", partial(_return_on_capital, books)
    yield "book_value", lambda: _book_values(books).at(books.end)
    yield "return_on_equity", partial(_return_on_equity, books)


def _inventories(books: Statements) -> Series:
    """Under one tag throughout, since another may hold more or less."""
    tag = next((tag for tag in tags.WHOLE_INVENTORY if tag in books.latest_balances.rows), None)
    if tag is None:
        raise Lacking("the latest report tags no total of inventory")
    return books.balances(lambda column: _within_assets(column, column.first([tag])))


def _inventory_growth(books: Statements) -> Figure:
    return growth(*_now_and_a_year_ago(books, _inventories(books)))


def _now_and_a_year_ago(books: Statements, balances: Series) -> tuple[Figure, Figure]:
    now, before = balances.at(books.end), balances.at(balances.year_ago(books.end))
    balances.require_one_basis(now.parts + before.parts)
    # A quarterly report does not repeat last year's balance sheet, so only its revenue shows a disposal.
    books.revenue.require_one_basis(now.parts + before.parts)
    return now, before


def _within_assets(column: Column, row: Reported | None) -> Reported | None:
    if row and (doubt := column.doubt_of_asset(row.value)):
        return row._replace(doubt=doubt)
    return row


def _paid(books: Statements, names: Sequence[str], what: str) -> Figure:
    """Over twelve months, under the first of the tags that the latest report uses."""
    for tag in names:
        rows = books.rows(partial(Column.tagged, tag=tag))
        if any(row.end == books.end for row in rows):
            year = Series(rows).trailing_year(books.end)
            if year.value < 0 or any(part.value < 0 for part in year.parts):
                raise Lacking("it is tagged as less than nothing")
            return year
    raise Lacking(f"the latest report tags no {what}")


def _return_on_capital(books: Statements) -> Figure:
    books.require_not_financial()
    income, debt = books.year_of(books.lines.operating_income), books.debt()
    equity = books.balances(_whole_equity).at(books.end)
    if (capital := debt.value + equity.value) <= 0:
        raise Lacking("debt and equity together are not positive")
    return income._replace(value=income.value / capital, parts=income.parts + debt.parts + equity.parts)


def _book_values(books: Statements) -> Series:
    if not books.is_financial:
        raise Lacking("given only for a bank or insurer")
    return books.balances(_owners_equity)


def _return_on_equity(books: Statements) -> Figure:
    now, before = _now_and_a_year_ago(books, _book_values(books))
    if min(now.value, before.value) <= 0:
        raise Lacking("equity is not positive")
    income = books.net_income()
    return income._replace(value=income.value * 2 / (now.value + before.value))


def _minorities(column: Column) -> Decimal:
    return column.value(tags.MINORITIES_IN_EQUITY) or Decimal(0)


def _whole_equity(column: Column) -> Reported | None:
    whole, owners = column.first(tags.WHOLE_EQUITY), column.first(tags.OWNERS_EQUITY)
    if owners and not whole:
        whole = owners._replace(value=owners.value + _minorities(column))
    return _within_assets(column, whole)


def _owners_equity(column: Column) -> Reported | None:
    whole, owners = column.first(tags.WHOLE_EQUITY), column.first(tags.OWNERS_EQUITY)
    # Only a balance sheet, which has the assets too, is sure to show the minorities' part.
    if whole and not owners and column.first(tags.ASSETS):
        owners = whole._replace(value=whole.value - _minorities(column))
    return _within_assets(column, owners)
