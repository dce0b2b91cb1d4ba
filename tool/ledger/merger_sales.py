"""A merger for cash and stock that an account holds as a sale for the cash, and new shares from nowhere.

Bought for $5,000, and paid $2,000 and shares worth $6,000: the sale shows a loss of $3,000 where there is a gain.
Release 0.1.0 imported such mergers so.
"""

from collections.abc import Collection

from tool.book.models.account import Transfer
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import Ledger
from tool.ledger.lots import cast_doubt
from tool.ledger.sales import Sale

# Brokers post the two rows some days apart.
_DAYS_APART = 5


def doubt_merger_sales(ledger: Ledger, sales: list[Sale], paired: Collection[tuple[str, int]]) -> None:
    """An imported sale of a whole holding at no price, beside imported shares that no account sent."""
    arrivals = [
        row
        for index, row in enumerate(ledger.account.transactions)
        if type(row) is Transfer
        and row.type == "transfer_in"
        and row.id
        and not row.received_as
        and (ledger.name, index) not in paired
    ]
    for change in (each for changes in ledger.changes.values() for each in changes) if arrivals else ():
        sold = change.trade
        if change.left or not sold or not sold.id or sold.price is not None:
            continue
        near = [row for row in arrivals if abs((row.date - sold.date).days) <= _DAYS_APART]
        if not (new := next((row.symbol for row in near if row.symbol != sold.symbol), None)):
            continue
        doubt = Doubt(
            f"the sale of {sold.symbol} in {ledger.name} on {sold.date} may be only the cash of a merger into {new}",
            "if so, delete any `basis` and `acquired` of that transfer_in and import the export again, or make the "
            "two rows one `merger`; if its amount is all that you got, give the sale its `price`",
        )
        ledger.doubt(sold.date, doubt, "gains", "returns")
        for sale in sales:
            if sale.row == change.row and sale.lot.holder.account == ledger.name:
                cast_doubt(doubt, [sale])
