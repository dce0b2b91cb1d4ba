"""Cash that a broker moved under a word that nobody has explained."""

from tool.book.models.account import CashRow
from tool.book.models.treatments import how_to_treat, treatment_of
from tool.core.doubts import Doubt
from tool.core.names import quoted
from tool.ledger.account_ledger import Ledger


def doubt_if_unexplained(ledger: Ledger, row: CashRow) -> None:
    if row.type != "adjustment" or not row.amount:
        return
    if treatment_of(row.word, ledger.account.treat) == "adjustment":
        return
    cause = f"{ledger.name} has cash under the broker's word {quoted(row.word)}, whose meaning is not known"
    doubt = Doubt(cause, how_to_treat(row.word, ledger.name))
    ledger.doubt(row.date, doubt, "income", "returns")
    # What a holding pays may be a fund's gain or a return of capital. An option or a bond is named by the note.
    if row.amount > 0 if row.symbol else row.note:
        ledger.doubt(row.date, doubt, "gains", symbol=row.symbol)
