"""What sync asks of a broker, and the steps that the brokers' readers share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple, Protocol

from tool.brokers.export import Row, Sheet
from tool.brokers.history_rows import History, Skip
from tool.brokers.markup import ticker, without_account_numbers
from tool.brokers.statement import Activity, NotUnderstood, Snapshot, Source, Statement
from tool.core import clock
from tool.core.figures import plain
from tool.core.text import one_line
from tool.net.terms import Unavailable

# What can stand in a path, whatever the broker sends as an account's key.
KEY_PATTERN = r"^[A-Za-z0-9_-]+$"


class Unread(NamedTuple):
    date: date
    text: str
    reason: str
    # Set if the row moves shares.
    symbol: str | None = None


@dataclass
class Remote(Statement):
    """An account at the broker. `key` stands for it in paths."""

    key: str = ""
    unread: list[Unread] = field(default_factory=list)
    # Rows that the broker counted, but did not send.
    withheld: int = 0


class Reader(Protocol):
    def accounts(self) -> list[Remote]: ...

    def read_history(self, account: Remote, since: date) -> None:
        """From that day, or as far back as the broker goes, through today."""

    def holdings(self, account: Remote, *, with_lots: bool) -> Snapshot:
        """As they are now. Lots may cost a request for each position."""


def as_row(cells: dict[str, str | Decimal | date | None]) -> Row:
    """Its text is fit to be shown."""
    texts = [
        plain(each) if isinstance(each, Decimal) else one_line(str(each or "")) for each in cells.values()
    ]
    shown = (
        without_account_numbers(text) if isinstance(cell, str) else text
        for cell, text in zip(cells.values(), texts, strict=True)
        if cell and not isinstance(cell, date)
    )
    return Sheet().row_of(Source(0, " ".join(shown)[:160]), dict(zip(cells, texts, strict=True)))


def add_rows(account: Remote, rows: Iterable[tuple[date, Row, Callable[[Row], Activity | Skip]]]) -> None:
    """Oldest first. A row that is not understood does not stop the rest, as nobody can delete it from a reply."""
    history = History(is_usually_newest_first=False)
    for day, row, translate in rows:
        try:
            outcome = Skip("dated after today") if day > clock.today() else translate(row)
            history.add(account, row.source, day, outcome)
        except NotUnderstood as error:
            symbol = ticker(row.text("Symbol")) if row.text("Quantity") not in ("", "0") else None
            account.unread.append(Unread(day, row.source.text, reason_of(error), symbol))
    history.finish()


def hold_back_trades(account: Remote, complete_through: date, opened: date) -> None:
    """Shares moved by an unread row may be a split, across which no count or cost can be carried.

    The ledger is sure of its opening, and of its complete days. Trades on the far side of the row join it as unread.
    """
    for row in [each for each in account.unread if each.symbol and each.date > complete_through]:
        first, last = (
            (complete_through + timedelta(1), row.date) if row.date <= opened else (row.date, date.max)
        )
        reason = f"it depends on the {row.symbol} row of {row.date}"
        kept = []
        for each in account.activities:
            if each.symbol == row.symbol and each.shares and first <= each.date <= last:
                account.unread.append(Unread(each.date, each.source.text, reason))
            else:
                kept.append(each)
        account.activities = kept


def reason_of(error: NotUnderstood) -> str:
    """Without the remedy that follows it, which is for a file."""
    return without_account_numbers(error.reason.partition("; ")[0])


def require_own(account: Remote, number: str, name: str) -> None:
    if number and number != account.number:
        raise Unavailable(f"{name} answered with another account's data")
