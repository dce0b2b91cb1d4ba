"""The order in which the rows of all the accounts happened."""

from collections.abc import Iterable
from datetime import date, timedelta
from operator import itemgetter

from tool.book.models.account import (
    Account,
    Count,
    Split,
    Trade,
    Transaction,
    Transfer,
)
from tool.core.doubts import Doubt
from tool.ledger import snapshots, split_day, time_of_day
from tool.ledger.account_ledger import Ledger
from tool.ledger.market_splits import MarketSplit, SplitPrices
from tool.ledger.options import Expiry
from tool.ledger.time_of_day import Later
from tool.ledger.transfers import Leg

# A day's rows happen as listed, but no account trades the new shares of a split until every account has had it.
_PHASES = 6
_BEFORE_SPLIT, _SPLIT, _AFTER_SPLIT, _TRADING, _OPENING, _BALANCE = range(_PHASES)

Event = tuple[int, Ledger, int, Transaction | Later | MarketSplit | Expiry]


class Timeline:
    def __init__(self, splits: list[MarketSplit], through: date, prices: SplitPrices) -> None:
        self._splits, self._through, self._prices = splits, through, prices
        self._events: list[Event] = []
        self.legs: list[Leg] = []
        # By account.
        self.openings: dict[str, dict[date, snapshots.Numbered]] = {}
        self.unshown: dict[str, time_of_day.Unshown] = {}
        # By account and row.
        self.market_split = {(name, index): split for split in splits for name, index in split.listed.items()}
        self.unsure_splits: dict[tuple[str, int], Doubt] = {}
        # The row that ends a sale's order, by account, day, symbol and order.
        self.last_fills: dict[tuple[str, date, str, str], int] = {}

    def add(self, ledger: Ledger, *, has_plan: bool) -> list[Transaction]:
        """Place an account's rows. Return them as they count toward its openings."""
        rows, through = ledger.account.transactions, self._through
        last_split = {row.date: index for index, row in enumerate(rows) if type(row) is Split}
        openings = self.openings[ledger.name] = {}
        events: list[Event] = []
        for index, row in enumerate(rows):
            day, phase = row.date, _TRADING
            if type(row) is Trade:
                if row.order and row.type == "sell":
                    self.last_fills[ledger.name, day, row.symbol, row.order] = index
            elif type(row) is Count:
                phase = _OPENING if row.type == "opening" else _BALANCE
                if row.type == "opening":
                    openings.setdefault(day, []).append((index, row))
            elif row.type in ("realized", "plan_lot", "plan_sale"):
                continue
            elif type(row) is Transfer and day <= through:
                self.legs.append(Leg(ledger, index, row))
            if last_split and phase == _TRADING and index <= last_split.get(day, -1):
                phase = _SPLIT if index == last_split[day] else _BEFORE_SPLIT
            if type(row) is Split and (first_listed := self.market_split[ledger.name, index].date) != day:
                day, phase, row = first_listed, _SPLIT, row.model_copy(update={"date": first_listed})
            if day <= through:
                events.append((day.toordinal() * _PHASES + phase, ledger, index, row))
        ledger.is_empty = not events
        events, rows = self._in_true_order(ledger, events) if last_split or openings else (events, rows)
        if has_plan:
            # A plan may date a vest back to the day of a sale that is listed before it. The sort by day is stable.
            events.sort(key=lambda event: not (type(event[3]) is Trade and event[3].type == "vest"))
        self._events += events
        return rows

    def _in_true_order(self, ledger: Ledger, events: list[Event]) -> tuple[list[Event], list[Transaction]]:
        """Move trades in new shares after their split, and rows after the opening that lacks them."""
        rows, new_shares = ledger.account.transactions, set[int]()
        for index, row in enumerate(rows):
            if type(row) is Split:
                trades, doubt = split_day.in_new_shares(rows, index, row, self._prices)
                new_shares.update(trades)
                if doubt:
                    self.unsure_splits[ledger.name, index] = doubt
        unshown = self.unshown[ledger.name] = time_of_day.unshown(rows, self.openings[ledger.name])
        later = {index: day for index, day in unshown.rows.items() if day <= self._through}
        if not new_shares and not unshown.rows:
            return events, rows
        for at, (_, _, index, _) in enumerate(events):
            row = rows[index]
            if day := later.get(index):
                events[at] = day.toordinal() * _PHASES + _BALANCE, ledger, index, Later(day, row)
            elif index in new_shares:
                events[at] = row.date.toordinal() * _PHASES + _TRADING, ledger, index, row
        events.sort(key=lambda event: type(event[3]) is Count)
        played = sorted(range(len(rows)), key=new_shares.__contains__)
        return events, [
            rows[index].model_copy(update={"date": unshown.rows[index] + timedelta(1)})
            if index in unshown.rows
            else rows[index]
            for index in played
        ]

    def in_order(self, expiries: Iterable[tuple[Ledger, int, Expiry]]) -> list[Event]:
        """The accounts' rows, with what happens to them unlisted: the market's splits, and options that run out."""
        nobody = Ledger("", Account.model_construct(kind="taxable"))
        due = (split for split in self._splits if split.date <= self._through)
        events, self._events = self._events, []
        events += [(split.date.toordinal() * _PHASES + _AFTER_SPLIT, nobody, 0, split) for split in due]
        events += [
            (last.date.toordinal() * _PHASES + _BALANCE, holder, index, last)
            for holder, index, last in expiries
        ]
        events.sort(key=itemgetter(0))
        return events
