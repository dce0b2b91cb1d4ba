"""The days that an import's files cover, and so how far the account is known."""

from datetime import date, timedelta

from tool.book.models.account import Account, Transaction
from tool.brokers.drafts import is_imported
from tool.brokers.matching import Span
from tool.brokers.snapshot_times import known_through
from tool.brokers.statement import last_whole_day
from tool.core import clock
from tool.core.calendar import trading_day_after


class Coverage:
    def __init__(self) -> None:
        self.histories: list[Span] = []
        # A broker's histories again, by whether they list more than trades. A typed one is neither.
        self.trades_only: list[Span] = []
        self.whole: list[Span] = []
        # The days of the positions that start the account.
        self.snapshot_days: list[date] = []

    def complete_through(self, before: Account, rows: list[Transaction]) -> tuple[date | None, Span | None]:
        """Advance it only over days that join up with what was complete. Return it with the gap that stopped it."""
        through = before.complete_through
        openings = [row.date for row in rows if row.type == "opening"]
        if through is None:
            # Whatever was typed before the first export is the investor's to vouch for.
            starts = [first - timedelta(1) for first, _ in self.histories]
            through = known_through(rows, max(openings)) if openings else min(starts, default=None)
        elif self.snapshot_days:
            through = max(through, known_through(rows, max(self.snapshot_days)))
        gap = None
        for first, last in sorted(self.histories):
            if through and first > trading_day_after(through):
                gap = through, first
                break
            through = max(through or last, last)
        return through and min(through, last_whole_day(clock.now())), gap

    def trades_only_since(self, before: Account) -> date | None:
        """From which day the account's exports have listed only its trades."""
        known = before.complete_through or date.min
        starts = [before.trades_only_since] if before.trades_only_since else []
        # Release 0.1.0 wrote neither this key nor `name`, so there its absence is not the investor's word.
        is_unmarked = not before.name and any(is_imported(row) for row in before.transactions)
        for first, last in self.trades_only:
            is_earlier = before.trades_only_since and first < before.trades_only_since
            if (is_earlier or is_unmarked) and not _has_cash_rows(before):
                starts.append(first)
            elif last > known:
                starts.append(max(first, known + timedelta(1)))
        if not starts:
            return None
        since, end = min(starts), max([known, *(last for _, last in self.trades_only)])
        for first, last in sorted(self.whole):
            if first <= since <= last:
                if last >= end:
                    return None
                since = last + timedelta(1)
        return since


def _has_cash_rows(account: Account) -> bool:
    return any(row.type in ("deposit", "dividend", "interest") for row in account.transactions)
