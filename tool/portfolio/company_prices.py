"""One company's closes under all of its tickers, with its splits and its doubts. `Prices` asks, and no one else."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from tool.book.price_steps import may_have_flaws, may_leap
from tool.book.prices import UNKNOWN_CURRENCY, WATCHED, Bar, PriceHistory
from tool.core.doubts import Doubt
from tool.ledger.account_ledger import Change
from tool.portfolio import price_events
from tool.portfolio.price_events import Doubted, Marked, company_changes
from tool.portfolio.price_records import PriceRecords
from tool.portfolio.splits import count_shares, share_splits, unmarked_splits

if TYPE_CHECKING:
    from tool.book.price_checks import Flaw

_DAY = timedelta(1)


class CompanyPrices:
    def __init__(self, records: PriceRecords, symbol: str) -> None:
        self._records, self._symbol = records, symbol
        self._tenures = records.identity.tenures(symbol)
        self._path = records.book.price_path(symbol)
        self._checked_from = date.max
        self._flaws: list[Doubted] = []
        self._may_leap: dict[tuple[date, date], bool] = {}

    @cached_property
    def filed(self) -> PriceHistory:
        """A source files the whole past under the new ticker. A typed file starts at the rename."""
        records, (latest, *earlier) = self._records, self._tenures
        own = records.file(self._symbol)
        if latest.first == date.min:
            return own
        rows = own.rows
        if self._was_anothers(self._symbol, latest.first) and records.is_typed(self._symbol):
            rows = own.between(latest.first, date.max)
        for ticker, first, end in earlier:
            file = records.file(ticker)
            is_anothers = file.earliest(end + timedelta(10)) and not records.is_typed(ticker)
            if (is_anothers and ticker != self._symbol) or (rows and file.currency != own.currency):
                continue
            covered = PriceHistory(rows).earliest(first)
            own = own if rows else file
            rows = sorted([*file.between(first, min(end, covered.date if covered else end) - _DAY), *rows])
        return own.with_rows(rows)

    def _was_anothers(self, ticker: str, before: date) -> bool:
        records = self._records
        if any(rename.old == ticker and rename.day <= before for rename in records.identity.renames):
            return True
        firsts = (ledger.changes.get(ticker) for ledger in records.household.ledgers.values())
        return any(changes and changes[0].date < before - timedelta(30) for changes in firsts)

    @cached_property
    def changes(self) -> dict[str, list[Change]]:
        found = {}
        for name, ledger in self._records.household.ledgers.items():
            changes = company_changes(ledger, self._symbol)
            if changes and not changes[-1].left and changes[-1].date < self._tenures[0].first:
                changes = []
            # An account that sold before a rename has no row for it.
            for ticker, first, end in () if changes else reversed(self._tenures[1:]):
                changes += [each for each in ledger.changes.get(ticker, ()) if first <= each.date < end]
            if changes:
                found[name] = changes
        return found

    @cached_property
    def unmarked(self) -> dict[date, Decimal]:
        return unmarked_splits([each for changes in self.changes.values() for each in changes], self.filed)

    @cached_property
    def splits(self) -> dict[date, Decimal]:
        return share_splits(self.filed.splits, self.changes.values()) | self.unmarked

    @cached_property
    def marked(self) -> Marked:
        records, marked = self._records, Marked(self._symbol, self.filed, self._path)
        trades = [each.trade for changes in self.changes.values() for each in changes if each.trade]
        for day, ratio in self.unmarked.items():
            marked.split(day, ratio, trades)
        for name, changes in self.changes.items():
            for row, held in price_events.spinoffs(records.household.ledgers[name], changes):
                marked.spinoff(row, held, records.file)
            tickers = {each.ticker for each in self._tenures}
            rows = [row for ticker in tickers for row in records.capital_gains.get((name, ticker), ())]
            for day, each in price_events.distributions(rows, changes):
                marked.distribution(name, day, each)
        return marked

    @cached_property
    def _is_typed(self) -> bool:
        records = self._records
        return records.is_typed(self._symbol) or len(self.filed.rows) != len(records.file(self._symbol).rows)

    def doubted(self, first: date, last: date) -> list[Doubted]:
        if standing := self.filed.latest(first):
            first = standing.date
        if first < self._checked_from:
            self._checked_from, self._flaws = first, list(self._find_flaws(first))
        found = [each for each in (*self._flaws, *self.marked.doubts) if each.touches(first, last)]
        return sorted(found, key=lambda each: each.last)

    def _find_flaws(self, since: date) -> Iterator[Doubted]:
        if not may_have_flaws(self.marked.history, since):
            return
        from tool.book.price_checks import flaws_since

        known = self._records.securities.get(self._symbol)
        confirmed = (known and known.confirmed) or ()
        for flaw in flaws_since(self.marked.history, since, confirmed, is_typed=self._is_typed):
            doubt = Doubt(f"the price file of {self._symbol} {flaw.why}", self._remedy(flaw))
            first, last = flaw.days[0], flaw.days[-1]
            if flaw.kind == "leap" and not self._is_typed:
                # Of a source's leap, the days are all those from it on.
                first, last = first - _DAY, first
            yield Doubted(first, last, doubt, flaw.kind)

    def _remedy(self, flaw: "Flaw") -> str:
        if not self._is_typed:
            return f"run `tool prices repair {self._symbol}`"
        if flaw.kind in ("split", "unit"):
            return f"give the closes as traded in {self._path}"
        mend = "list the split in the account" if flaw.kind == "leap" else "correct it or list the split"
        return f"{mend}; if the move was real, give that day a `split` of 1 in {self._path}"

    def flaw_of_close(self, on: date, day: date) -> Doubt | None:
        """Of the close of `on`, as the price of the shares that are held on `day`, or of any if none are."""
        if self.filed.currency == UNKNOWN_CURRENCY:
            cause = f"{self._symbol} is of a foreign exchange, and its price file names no currency"
            return Doubt(cause, f"add a `currency` column to {self._path}")
        if own := self.doubted(on, on):
            return own[-1].doubt
        return self._spun_off_since(on, day) or self._unlisted_split(on, day)

    def _spun_off_since(self, on: date, day: date) -> Doubt | None:
        for name, changes in self.changes.items():
            for row, _ in price_events.spinoffs(self._records.household.ledgers[name], changes):
                if on < row.date <= day and not self._has_fallen(on, row.date):
                    cause = (
                        f"the last close of {self._symbol} is from before it spun off {row.to} on {row.date}"
                    )
                    return Doubt(cause, f"run `tool review gather`, or add a close to {self._path}")
        return None

    def _has_fallen(self, on: date, listed: date) -> bool:
        """An account may get the new shares some days after the price fell."""
        return any(listed - timedelta(10) <= day <= on for day in self.marked.history.splits)

    def _unlisted_split(self, on: date, day: date) -> Doubt | None:
        """A sign of one since the shares were last counted: by selling out, or by a broker's statement."""
        open_changes = [_since_counted(changes, day) for changes in self.changes.values()]
        since = min((changes[0].date for changes in open_changes if changes), default=on - WATCHED)
        if (since, on) not in self._may_leap:
            self._may_leap[since, on] = may_leap(self.filed, since, on)
        if self._may_leap[since, on]:
            for each in reversed(self.doubted(min(since, on), on)):
                if each.kind == "leap":
                    return each.doubt
        if self.filed.currency != "USD":
            return None
        firsts = [changes[0].trade for changes in open_changes if changes and changes[0].trade]
        adjusted = self.marked.adjusted_for_unlisted(firsts, self.filed.splits | self.unmarked)
        return adjusted if adjusted and self._is_typed else None

    def price_of_listed_share(self, changes: list[Change], bar: Bar, day: date) -> Decimal | None:
        changes = [each for each in changes if each.date <= day]
        if not changes or not changes[-1].left:
            return None
        count = count_shares(changes, self._symbol, self.filed, self.unmarked, bar.date, day)
        return None if count.doubt or count.shares <= 0 else bar.close * count.shares / changes[-1].left


def _since_counted(changes: list[Change], day: date) -> list[Change]:
    found: list[Change] = []
    for change in changes:
        if change.date > day:
            break
        if not change.left:
            found = []
        elif change.confirmed and not change.ratio:
            found = [change]
        else:
            found.append(change)
    return found
