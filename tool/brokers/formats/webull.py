"""Webull's order history. It has orders alone: no fees, deposits, dividends, splits or transfers."""

from datetime import datetime, time

from tool.brokers.export import Export, Row
from tool.brokers.history_rows import Entry, Skip, vocabulary
from tool.brokers.history_table import Layout
from tool.brokers.securities import Asset
from tool.brokers.statement import Action, Activity, Statement
from tool.brokers.titles import time_in
from tool.core import clock
from tool.core.calendar import trading_day_after
from tool.core.contracts import SHARES_EACH
from tool.core.figures import cents

_HEADER = ("Symbol", "Side", "Status", "Filled", "Avg Price", "Filled Time")
_SIDES = vocabulary({Action.BUY: "Buy", Action.SELL: "Sell", Action.SHORT_SALE: "Short, Sell Short, Cover"})
_OVERNIGHT_SESSION = 20


def read(export: Export) -> list[Statement] | None:
    if not (sheet := export.sheet(*_HEADER)):
        return None
    statement, fills = Statement("webull", "Webull orders", has_only_trades=True), []
    for row in sheet.data_under(*_HEADER):
        # An order that was cancelled or has expired may have filled in part.
        if row.number("Filled") or row.text("Status").lower() == "filled":
            fills.append(row)
        else:
            row.check_width()
            statement.skip(row.source, "an order that did not fill")
    # The file is in the order of placing, which a limit order does not keep.
    _LAYOUT.read(sorted(fills, key=_filled_at, reverse=True), statement)
    return [statement]


def _filled_at(row: Row) -> datetime:
    return datetime.combine(row.date("Filled Time"), time_in(row.text("Filled Time")) or time.min)


def _interpret(entry: Entry) -> Activity | Skip:
    row = entry.row
    is_open = row.text("Status").lower().startswith(("partial", "working", "pending"))
    if is_open and entry.date >= clock.today():
        return Skip("an order that is still filling")
    if _filled_at(row).hour >= _OVERNIGHT_SESSION and row.text("Filled Time").endswith(("EST", "EDT")):
        entry.date = min(trading_day_after(entry.date), clock.today())
    if price := row.text("Avg Price").lstrip("@"):
        entry.price = row.as_number(price, "Avg Price")
    if not entry.price or not entry.shares:
        raise row.refusal("this order filled, but lacks its Filled or its Avg Price; fill it in")
    worth = cents(entry.shares * entry.price * (SHARES_EACH if entry.asset is Asset.OPTION else 1))
    entry.amount = -worth if entry.word.lower() in ("buy", "cover") else worth
    return entry.read_as(entry.listed)


_LAYOUT = Layout(
    words=_SIDES,
    posted=("Filled Time",),
    word=("Side",),
    description=("Name",),
    shares=("Filled",),
    price=(),
    interpret=_interpret,
)
