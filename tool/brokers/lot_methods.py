"""A mutual fund's lot method, told from the basis that its broker states."""

from tool.book.models.account import Account, Count, LotMethod, Realized, Transaction, is_mutual_fund
from tool.ledger.account_ledger import SAME_COUNT
from tool.ledger.household import Household
from tool.ledger.lots import shares_in, total
from tool.ledger.stated_basis import slack


def evident_methods(account: Account) -> dict[str, LotMethod]:
    """For each fund whose last stated basis fits one of average cost and the account's method, and not the other."""
    stated: dict[str, list[Count | Realized]] = {}
    history: dict[str, list[Transaction]] = {}
    for row in account.transactions if account.kind == "taxable" else ():
        if row.symbol and is_mutual_fund(row.symbol) and row.symbol not in account.lot_methods:
            if not isinstance(row, Count | Realized):
                history.setdefault(row.symbol, []).append(row)
            elif row.basis is not None:
                stated.setdefault(row.symbol, []).append(row)
    found: dict[str, LotMethod] = {}
    for symbol in sorted(stated.keys() & history.keys()):
        last = max(stated[symbol], key=lambda row: row.date)
        rows = [row for row in stated[symbol] if (row.date, row.type) == (last.date, last.type)]
        methods: set[LotMethod] = {"average", account.method_of(symbol)}
        fitting = [method for method in methods if _fits(method, symbol, history[symbol], rows)]
        if len(fitting) == 1 < len(methods):
            found[symbol] = fitting[0]
    return found


def _fits(method: LotMethod, symbol: str, history: list[Transaction], stated: list[Count | Realized]) -> bool:
    day = stated[0].date
    account = Account.model_construct(kind="taxable", lot_methods={symbol: method}, transactions=history)
    household = Household({"": account}, day)
    if type(stated[0]) is Realized:
        lots = [sale.lot for sale in household.sales if sale.sold == day]
    else:
        lots = household.ledgers[""].lots_of(symbol).open
    shares, basis = total(row.shares for row in stated), total(row.basis for row in stated)
    ours = total(lot.basis for lot in lots)
    if shares is None or basis is None or ours is None or abs(shares_in(lots) - shares) > SAME_COUNT:
        return False
    return abs(ours - basis) <= slack(shares, basis)
