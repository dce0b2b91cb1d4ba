"""A plan for a spreadsheet: a row for each lot, with the figures of a whole trade on its first row alone."""

import csv
import io

from tool.book.models.trade_plan import TradePlan
from tool.core.figures import plain
from tool.core.text import spreadsheet_text
from tool.trades.wording import trade_notes

_COLUMNS = (
    "day",
    "account",
    "side",
    "symbol",
    "shares",
    "lot",
    "price",
    "amount",
    "gain",
    "tax",
    "why",
    "notes",
)


def plan_csv(plan: TradePlan) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, lineterminator="\n")
    writer.writeheader()
    for trade in plan.trades:
        every_row = {
            "day": trade.day,
            "account": spreadsheet_text(trade.account),
            "side": trade.side,
            "symbol": spreadsheet_text(trade.symbol),
            "price": plain(trade.price),
        }
        whole = {
            "amount": trade.amount,
            "gain": "unknown" if trade.gain is None else trade.gain,
            "tax": "unknown" if trade.tax is None else trade.tax,
            "why": spreadsheet_text(trade.why),
            "notes": " ".join(trade_notes(trade)),
        }
        lots = [{"lot": each.lot, "shares": plain(each.shares)} for each in trade.lots]
        first, *others = lots or [{"shares": plain(trade.shares)}]
        writer.writerows([every_row | first | whole, *(every_row | each for each in others)])
    return text.getvalue()
