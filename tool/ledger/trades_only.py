"""An account whose exports list only trades has no deposits or dividends, though it surely had some."""

from datetime import date

from tool.book.models.account import Account
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import Ledger


def missing_cash(name: str, account: Account, day: date) -> Doubt | None:
    if not (since := account.trades_only_since) or since > day:
        return None
    return Doubt(
        f"{name} has only its trades since {since}, so its cash, income and returns are not known",
        "import its other transactions, as a plain CSV if the broker exports none, and delete "
        f"`trades_only_since` from holdings/accounts/{name}.yaml",
    )


def doubt_income(ledger: Ledger, through: date) -> None:
    """Once a month, so that each year and each span of returns has the doubt."""
    account = ledger.account
    if not (doubt := missing_cash(ledger.name, account, through)) or not (day := account.trades_only_since):
        return
    last = max(day, account.complete_through or day, *(row.date for row in account.transactions))
    last = min(last, through, account.closed or last)
    while (day.year, day.month) < (last.year, last.month):
        ledger.doubt(day, doubt, "income", "returns")
        day = date(day.year + day.month // 12, day.month % 12 + 1, 1)
    for each in sorted({day, last}):
        ledger.doubt(each, doubt, "income", "returns")
