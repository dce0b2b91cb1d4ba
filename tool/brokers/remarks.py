"""What is worth telling of an account once its exports are merged."""

from collections.abc import Iterator

from tool.book.models.account import CashRow, Trade
from tool.brokers.drafts import is_imported
from tool.brokers.matching import Span
from tool.brokers.merging import Rows
from tool.core.names import some_of
from tool.ledger.account_ledger import Ledger


def mismatches(ledger: Ledger) -> list[str]:
    """Where the broker's holdings are not what the rows come to."""
    return [problem.message for problem in ledger.problems if problem.rule == "balance-mismatch"]


def remarks(ledger: Ledger, rows: Rows, covered: list[Span]) -> Iterator[str]:
    if differences := mismatches(ledger):
        yield (
            f"The export and the ledger disagree: {'; '.join(differences[:3])}. Look for a missing or an extra "
            "row, or import the positions again with --opening to start from them."
        )
    unmatched = [
        f"{row.type} {row.symbol or 'of cash'} on {row.date}"
        for entry in rows.entries
        if type(row := entry.row) in (Trade, CashRow)
        and not entry.draft
        and not is_imported(row)
        and any(first <= row.date <= last for first, last in covered)
    ]
    if unmatched and any(is_imported(each.row) for each in rows.drafts):
        yield f"Typed by hand, and not in the export for those days: {some_of(unmatched)}."
    unknown = [
        lots.symbol
        for lots in ledger.held.values()
        if any(lot.basis is None or not lot.acquired for lot in lots.open)
    ]
    if unknown and ledger.is_taxable:
        yield (
            f"The basis or purchase date of some {some_of(unknown)} is not "
            "known. Import the account's lots to supply it."
        )
