"""A cancelled trade stays in the account as a row of no effect, so that an older export cannot bring it back."""

from collections import Counter

from tool.book.models.account import Trade
from tool.brokers.drafts import draft, is_imported
from tool.brokers.merging import Rows
from tool.brokers.statement import Action, Activity, NotUnderstood
from tool.core.figures import cents, plain
from tool.ledger.lots import ZERO

CANCELS = {Action.CANCELLED_BUY: "buy", Action.CANCELLED_SELL: "sell"}
_DAYS_LATER = 45


def apply_cancels(rows: Rows, activities: list[Activity]) -> int:
    """Returns how many had not been applied before."""
    done = Counter(entry.row.note for entry in rows.entries if entry.row.type == "adjustment")
    applied = 0
    for cancel in (each for each in activities if each.action in CANCELS):
        side, shares = CANCELS[cancel.action], abs(cancel.shares or ZERO)
        note = f"a {side} of {plain(shares)} {cancel.symbol}, cancelled on {cancel.date}"
        if done[note]:
            done[note] -= 1
            continue
        trades = [
            (
                cancel.amount is not None and cents(row.net_amount) != abs(cents(cancel.amount)),
                cancel.date - row.date,
                place,
            )
            for place, row in enumerate(rows.rows)
            if type(row) is Trade
            and is_imported(row)
            and (row.type, row.symbol, row.shares) == (side, cancel.symbol, shares)
            and 0 <= (cancel.date - row.date).days <= _DAYS_LATER
        ]
        if not trades:
            raise NotUnderstood(
                cancel.source,
                f"this cancels a {side} that is not in the export or the account; download from an earlier day",
            )
        entry = rows.entries[min(trades)[2]]
        entry.becomes(
            draft(cancel.source, entry.row.date, "adjustment", amount="0", note=note, id=entry.row.id)
        )
        applied += 1
    return applied
