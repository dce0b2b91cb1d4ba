"""Cash by account, settled and not."""

from tool.core.figures import cents
from tool.ledger import cash
from tool.ledger.completeness import completeness_in
from tool.ledger.household import Household
from tool.ledger.lots import ZERO
from tool.portfolio.tax.sale_preview import Row


def cash_view(household: Household) -> Row:
    day, accounts, pending = household.through, list[Row](), list[cash.Pending]()
    for name, ledger in household.ledgers.items():
        if not ledger.starts_on:
            waiting = cash.pending(ledger, day)
            whole, unsettled = cents(ledger.cash), cents(sum((each.amount for each in waiting), ZERO))
            figures = {"total": whole, "settled": whole - unsettled, "unsettled": unsettled}
            about = {
                "kind": ledger.account.kind,
                "complete_through": completeness_in(household, name).through,
            }
            accounts.append({"account": name, **figures, **about})
            pending += waiting
    return {
        "date": day,
        **{
            key: cents(sum((row[key] for row in accounts), ZERO)) for key in ("total", "settled", "unsettled")
        },
        "pending": [each._asdict() for each in sorted(pending, key=lambda each: each.settles)],
        "accounts": accounts,
        "left_out": [name for name, ledger in household.ledgers.items() if ledger.starts_on],
    }
