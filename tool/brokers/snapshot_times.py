"""Keeping the time of day at which positions were taken, for `ledger/time_of_day.py`."""

from datetime import date, datetime, time, timedelta

from tool.book.models.account import Count, Transaction
from tool.brokers.drafts import Draft, is_imported, typed_draft
from tool.brokers.merging import Rows
from tool.brokers.statement import Snapshot, last_whole_day
from tool.core.calendar import CLOSING_BELL
from tool.core.figures import cents
from tool.ledger.counts import Counted


def with_posting_day(drafts: list[Draft], posted: date | None) -> list[Draft]:
    return [each.changed(posted=posted) if posted and posted > each.row.date else each for each in drafts]


def follows_an_opening(rows: list[Transaction], snapshot: Snapshot, day: date) -> bool:
    """Whether the account starts from positions that were taken earlier on the same day."""
    taken = (snapshot.taken or datetime.combine(day, time.max)).replace(second=0, microsecond=0)
    earlier = (each for symbol, each in _opening_times(rows, day) if symbol is None)
    return snapshot.is_whole_account and any(each.time() < CLOSING_BELL and each < taken for each in earlier)


def keep_time(rows: Rows, snapshot: Snapshot, day: date, listed: list[Transaction]) -> None:
    """On the day's rows that give this snapshot's figures. Of two snapshots that agree, the later says more.

    `listed` are the transactions of the same file.
    """
    if snapshot.taken is None:
        return
    taken = snapshot.taken.replace(second=0, microsecond=0)
    is_over = last_whole_day(taken) == taken.date()
    counts = [row for row in rows.rows if type(row) is Count and row.date == day and is_imported(row)]
    for entry in rows.entries:
        row = entry.row
        if type(row) is not Count or not any(row is count for count in counts):
            continue
        if (taken <= row.taken if row.taken else is_over) or not _gives(snapshot, row, counts):
            continue
        shown = [
            each.id
            for each in listed
            if each.date <= day
            and (each.posted or each.date) >= taken.date()
            and Counted(row.symbol).is_moved_by(each)
        ]
        fields = entry.fields | {"shows": shown} if shown else entry.fields
        entry.becomes(typed_draft(entry.source, fields | {"taken": f"{taken:%Y-%m-%d %H:%M}"}))


def _gives(snapshot: Snapshot, row: Count, counts: list[Count]) -> bool:
    if not row.symbol:
        return snapshot.is_whole_account and row.amount == (snapshot.cash and cents(snapshot.cash))
    held = [each.shares for each in snapshot.held if each.symbol == row.symbol]
    lots = [count for count in counts if count.type == "opening"] if row.type == "opening" else [row]
    return bool(held or snapshot.is_whole_account) and Counted(row.symbol).stated(lots) == sum(held)


def known_through(rows: list[Transaction], day: date) -> date:
    """The last day that is whole in the opening of `day`."""
    is_early = any(taken < datetime.combine(day, CLOSING_BELL) for _, taken in _opening_times(rows, day))
    return day - timedelta(is_early)


def _opening_times(rows: list[Transaction], day: date) -> list[tuple[str | None, datetime]]:
    openings = (row for row in rows if type(row) is Count and (row.type, row.date) == ("opening", day))
    return [(row.symbol, row.taken) for row in openings if row.taken]
