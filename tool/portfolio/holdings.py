"""The accounts of a book on a given day."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from tool.book import layout
from tool.book.faults import Fault
from tool.book.models.account import CashRow
from tool.book.models.tax import TaxPolicy
from tool.book.reader import Book
from tool.core import actions
from tool.core.errors import ToolError
from tool.core.figures import money
from tool.core.names import counted, did_you_mean, quoted
from tool.ledger.account_ledger import Ledger, Problem
from tool.ledger.advised_sales import Advised
from tool.ledger.household import Household
from tool.ledger.lots import ZERO
from tool.portfolio.identical import identical_groups
from tool.portfolio.identity import Identity

NOT_ANALYSED = ("option", "bond", "other_asset")


def account_path(name: str) -> str:
    return f"{layout.ACCOUNTS}/{name}.yaml"


def fault_of(account: str, problem: Problem) -> Fault:
    return Fault(
        account_path(account), problem.message, ("transactions", problem.row, problem.key), problem.rule
    )


def unsound(ledger: Ledger) -> list[Problem]:
    """After one of these the count of shares is not known, so nothing may be valued or taxed."""
    return [problem for problem in ledger.problems if problem.rule != "balance-mismatch"]


@lru_cache(maxsize=1)
def readable_household(book: Book, day: date) -> Household:
    """Of the accounts that could be read. Kept, because a gather validates the book before it uses it."""
    accounts = {name: document.value for name, document in book.account_documents.items() if document.value}
    tax = book.document(layout.TAX, TaxPolicy).value
    identical = identical_groups(tax, Identity(accounts, day)) if tax and tax.identical else []
    return Household(
        accounts, day, identical, book.prices_with_splits, book.readable_prices, _sale_advice(book)
    )


def _sale_advice(book: Book) -> Advised:
    if not book.files.names(layout.REVIEWS):
        return lambda symbol, day: False
    # The models of a review are slow to load.
    from tool.portfolio.sale_advice import SaleAdvice

    return SaleAdvice(book)


def load_household(book: Book, day: date) -> Household:
    # Each of these refuses if its files have a fault.
    _ = book.accounts, book.tax
    household = readable_household(book, day)
    if faults := [
        fault_of(name, problem) for name, ledger in household.ledgers.items() for problem in unsound(ledger)
    ]:
        raise book.refusal(faults)
    return household


def require_account(book: Book, name: str) -> None:
    names = [layout.stem(path) for path in book.paths_in(layout.ACCOUNTS)]
    if name not in names:
        message = f"There is no account named {quoted(name)}{did_you_mean(name, names) or '.'}"
        raise ToolError("unknown_account", message, actions.LIST_ACCOUNTS)


def held_since(household: Household) -> dict[str, date]:
    """Each symbol held, with the day of its first transaction."""
    firsts: dict[str, date] = {}
    for ledger in household.ledgers.values():
        for symbol in ledger.held:
            first = ledger.changes[symbol][0].date
            firsts[symbol] = min(first, firsts.get(symbol, first))
    return firsts


def not_analysed(household: Household) -> Iterator[tuple[str, str]]:
    for name, ledger in household.ledgers.items():
        every = ledger.account.transactions
        rows = [
            row
            for row in every
            if type(row) is CashRow and row.type in NOT_ANALYSED and row.date <= household.through
        ]
        if rows:
            cash = money(sum((row.amount for row in rows), ZERO))
            kinds = " or ".join(sorted({row.type.replace("_", " ") for row in rows}))
            listed = counted(len(rows), f"{kinds} row")
            yield (
                name,
                f"not analyzed: {listed}; the cash ({cash}) counts, but not the value or gains",
            )
