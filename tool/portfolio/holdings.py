"""The accounts of a book on a given day."""

from datetime import date

from tool.book import layout
from tool.book.faults import Fault
from tool.book.reader import Book
from tool.ledger.replay import Ledger, Problem

# After one of these the count of shares is not known, so nothing may be valued.
_UNSOUND = ("oversold", "unknown-lot", "repeated-split")


def account_path(name: str) -> str:
    return f"{layout.ACCOUNTS}/{name}.yaml"


def fault_of(account: str, problem: Problem) -> Fault:
    return Fault(
        account_path(account), problem.message, ("transactions", problem.row, problem.key), problem.rule
    )


def load_ledgers(book: Book, day: date) -> dict[str, Ledger]:
    ledgers = {name: Ledger(account, day) for name, account in book.accounts.items()}
    faults = [
        fault_of(name, problem)
        for name, ledger in ledgers.items()
        for problem in ledger.problems
        if problem.rule in _UNSOUND
    ]
    if faults:
        raise book.refusal(faults)
    return ledgers


def held_since(ledgers: dict[str, Ledger]) -> dict[str, date]:
    """Each symbol held, with the day of its first transaction."""
    firsts: dict[str, date] = {}
    for ledger in ledgers.values():
        for symbol in ledger.held:
            first = ledger.share_history[symbol][0][1].date
            firsts[symbol] = min(first, firsts.get(symbol, first))
    return firsts
