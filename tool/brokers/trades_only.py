"""From which day an account's exports have listed only its trades."""

from datetime import date, timedelta

from tool.book.models.account import Account

Span = tuple[date, date]


def trades_only_since(before: Account, trades: list[Span], whole: list[Span]) -> date | None:
    """`trades` are the days of this import's files of trades alone, and `whole` those of its other files."""
    known = before.complete_through or date.min
    starts = [before.trades_only_since] if before.trades_only_since else []
    for first, last in trades:
        if before.trades_only_since and first < before.trades_only_since and not _has_cash_rows(before):
            starts.append(first)
        elif last > known:
            starts.append(max(first, known + timedelta(1)))
    if not starts:
        return None
    since, end = min(starts), max([known, *(last for _, last in trades)])
    for first, last in sorted(whole):
        if first <= since <= last:
            if last >= end:
                return None
            since = last + timedelta(1)
    return since


def _has_cash_rows(account: Account) -> bool:
    return any(row.type in ("deposit", "dividend", "interest") for row in account.transactions)
